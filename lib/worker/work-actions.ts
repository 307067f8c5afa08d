import type { EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import type { WorkAction } from '../domain/panel-messages.ts';
import { isPursued } from '../domain/work/work.ts';
import { resumeGoal } from '../long-work/goals.ts';
import { notice } from '../long-work/module.ts';
import { answerWait, changeQueued, openQuestion } from '../long-work/send.ts';
import type { Team } from '../long-work/team.ts';
import { readSettings } from '../settings/settings.ts';
import { readConversation } from '../store/reads.ts';
import type { Binding } from './console-tab.ts';
import { outletFor } from './outlet.ts';
import { stopRun } from './runs/scheduler.ts';
import { changeAsOwner, startRun } from './runs/start-run.ts';
import { withAddedFiles } from './workspace/added-files.ts';

/** The model hears of it only between runs: within one, a notice could part a call from its result. */
function drop({ lead: { journal } }: Team, event: EventBody, told: string): Promise<void> {
  return journal.append(event, ...(journal.state.phase === 'ended' ? [notice(told)] : []));
}

/** A run that is still planning is stopped first, or leaving plan mode would let it loose. */
async function dropPlan(binding: Binding, conversationId: string, planning = false): Promise<void> {
  if (planning && (await readSettings()).planFirst) {
    throw new Failure('refused', 'Plan first is on in Settings › Agent harness, so every task needs a plan.');
  }
  if (planning) await stopRun(conversationId);
  await changeAsOwner(binding, conversationId, async (team) => {
    if (team.work.planning || team.work.plan) await drop(team, { type: 'plan_dropped' }, 'The plan is closed.');
  });
}

export async function actOnWork(binding: Binding, conversationId: string, action: WorkAction): Promise<void> {
  const work = (await readConversation(conversationId))?.work;
  const change = (make: (team: Team) => Promise<void>) => changeAsOwner(binding, conversationId, make);
  switch (action.kind) {
    case 'answer':
      return changeAsOwner(binding, conversationId, async (team, { owner }, { session }) => {
        const outlet = outletFor(conversationId, session);
        const conceal = await outlet.concealer(openQuestion(team)?.wait);
        const answer = conceal(await outlet.redact(action.answer));
        await withAddedFiles(owner, conversationId, ({ addedFiles }) =>
          answerWait(team, action.callId, answer, addedFiles),
        );
      });
    case 'change_queued':
      return changeAsOwner(binding, conversationId, async (team, _place, { session }) =>
        changeQueued(team, action.id, await outletFor(conversationId, session).redact(action.change)),
      );
    case 'drop_plan':
      return dropPlan(binding, conversationId, work?.planning);
    case 'pause_goal':
      return isPursued(work?.goal) ? stopRun(conversationId, 'paused') : undefined;
    case 'resume_goal':
      return startRun(binding, conversationId, (_pointer, team) => resumeGoal(team));
    case 'drop_goal':
      if (isPursued(work?.goal)) await stopRun(conversationId);
      return change(async (team) => {
        if (team.work.goal) await drop(team, { type: 'goal_changed', status: 'dropped' }, 'The goal is closed.');
      });
  }
}
