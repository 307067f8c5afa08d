import { isWaiting } from '../agent/next-step.ts';
import { type HarnessModule, record } from './module.ts';
import { steerFor } from './queue.ts';
import type { Member } from './team.ts';

export function timerOf({ journal }: Member): { callId: string; until: number } | undefined {
  const open = journal.state.openCalls.find((call) => isWaiting(call) && call.wait?.kind === 'timer');
  return open?.wait?.kind === 'timer' ? { callId: open.call.id, until: open.wait.until } : undefined;
}

/** A timer ends at its time, or sooner when the person steers. */
export const timers: HarnessModule = (_step, member, now) => {
  const timer = timerOf(member);
  if (!timer || member.journal.state.phase !== 'going') return undefined;
  const ended = { type: 'wait_ended', callId: timer.callId, answer: {} } as const;
  if (steerFor(member)) return record(ended);
  return now >= timer.until ? record(ended, { type: 'left_unattended', cause: 'timer' }) : undefined;
};
