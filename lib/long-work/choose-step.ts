import { endWith, isWaiting, type NextStep, nextStep } from '../agent/next-step.ts';
import { compaction } from './compaction.ts';
import { goals } from './goals.ts';
import { record, type WorkModule } from './module.ts';
import { queue, steerFor, steering } from './queue.ts';
import { reports, subAgentLife } from './sub-agents.ts';
import type { Member } from './team.ts';

export function timerOf({ journal }: Member): { callId: string; until: number } | undefined {
  const open = journal.state.openCalls.find((call) => isWaiting(call) && call.wait?.kind === 'timer');
  return open?.wait?.kind === 'timer' ? { callId: open.call.id, until: open.wait.until } : undefined;
}

/** A timer ends at its time, or sooner when the person steers. */
const timers: WorkModule = (_step, member, now) => {
  const timer = timerOf(member);
  if (!timer || member.journal.state.phase !== 'going') return undefined;
  const ended = { type: 'wait_ended', callId: timer.callId, answer: {} } as const;
  if (steerFor(member)) return record(ended);
  return now >= timer.until ? record(ended, { type: 'left_unattended', cause: 'timer' }) : undefined;
};

/** Holds a run that started by itself, with its sub-agents, to its tokens. */
const tokenLimit: WorkModule = (step, { team, journal }) => {
  const limit = journal.state.run?.duty?.tokenLimit ?? Infinity;
  if ((step.kind !== 'model' && step.kind !== 'consult') || team.tokensUsed < limit) return undefined;
  return endWith(
    'round_limit',
    `Stopped at its limit of ${limit.toLocaleString('en')} tokens. Send a message to continue.`,
  );
};

// Each sees what those before it chose.
const MODULES: WorkModule[] = [subAgentLife, timers, steering, reports, goals, compaction, tokenLimit, queue];

export function chooseStep(member: Member, now: number): NextStep {
  return MODULES.reduce((step, module) => module(step, member, now) ?? step, nextStep(member.journal.state));
}
