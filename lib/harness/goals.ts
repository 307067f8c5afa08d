import { closeOpenCalls } from '../agent/end-run.ts';
import { endWith, type NextStep } from '../agent/next-step.ts';
import type { EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import { counted } from '../domain/files/file.ts';
import type { HarnessSettings } from '../domain/work/settings.ts';
import { type Goal, isPursued } from '../domain/work/work.ts';
import { judgeGoal } from './judge.ts';
import { type HarnessModule, isFinishing, notice, record } from './module.ts';
import type { Member, Team } from './team.ts';

export function setGoal(objective: string, settings: HarnessSettings): EventBody {
  return { type: 'goal_set', objective, roundLimit: settings.goalRoundLimit, tokenBudget: settings.goalTokenBudget };
}

export function goalNotice(objective: string, { goalCheck }: HarnessSettings): string {
  const evidence = goalCheck === 'off' ? '' : ' Give the [step] numbers that prove each note as its evidence.';
  return `Goal: ${objective}\nWork until it is met. Record progress with update_goal, and set its status when the goal is complete or blocked.${evidence} To look again later, call wait.`;
}

export function resumeGoal({ work, settings }: Team): EventBody[] {
  if (work.goal?.status !== 'paused' && work.goal?.status !== 'blocked') {
    throw new Failure('refused', 'There is no paused goal to resume.');
  }
  return [{ type: 'goal_changed', status: 'active' }, notice(goalNotice(work.goal.objective, settings))];
}

function nextRound(goal: Goal, { team, journal }: Member): NextStep {
  if (goal.round >= goal.roundLimit) {
    return endWith(
      'round_limit',
      `The goal reached its limit of ${counted(goal.roundLimit, 'round')}. Resume it to go on.`,
    );
  }
  const text = `Round ${goal.round + 1} of ${goal.roundLimit}. ${goalNotice(goal.objective, team.settings)}`;
  return record(...closeOpenCalls(journal.state), { type: 'goal_round_started' }, notice(text));
}

/** While a goal is pursued, what would end the run starts the next round. */
export const goals: HarnessModule = (step, member) => {
  const { team, journal, assignment } = member;
  const { goal, planning } = team.work;
  if (!goal) return undefined;
  if (isPursued(goal) && step.kind === 'model' && goal.tokensUsed >= goal.tokenBudget) {
    return endWith(
      'round_limit',
      `The goal spent its budget of ${goal.tokenBudget.toLocaleString('en')} tokens. Resume it to go on.`,
    );
  }
  if (assignment) return undefined;
  if (goal.status === 'claimed' && step.kind === 'model') return judgeGoal(goal, team);
  const outOfSteps = step.kind === 'end' && step.ending === 'round_limit';
  if (isPursued(goal) && !planning && (isFinishing(step) || outOfSteps)) return nextRound(goal, member);
  const settledNow = goal.runId === journal.state.run?.id && (goal.status === 'complete' || goal.status === 'blocked');
  if (settledNow && (isFinishing(step) || outOfSteps))
    return { kind: 'end', ending: goal.status === 'complete' ? 'goal_complete' : 'goal_blocked' };
  return undefined;
};
