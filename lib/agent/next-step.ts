import type { Problem } from '../domain/failure.ts';
import type { RunState } from '../domain/journal.ts';
import type { Ending } from '../domain/run.ts';

export const STEPS_BETWEEN_PAUSES = 40;
export const STEPS_PER_MESSAGE = 400;

export type NextStep = { kind: 'wait' | 'model' | 'tools' } | { kind: 'end'; ending: Ending; problem?: Problem };

function stoppedAfter(steps: number): NextStep {
  const message = `Stopped after ${steps} steps. Send a new message to continue.`;
  return { kind: 'end', ending: 'round_limit', problem: { cause: 'refused', message } };
}

export function nextStep(state: RunState): NextStep {
  if (state.phase !== 'going' || state.openCard) return { kind: 'wait' };
  if (state.rejected) return { kind: 'end', ending: 'cancelled' };
  if (state.answered && state.openCalls.length === 0) return { kind: 'end', ending: 'finished' };
  const holdsAnswer = state.openCalls.some(({ asked }) => asked);
  if (state.steps >= STEPS_PER_MESSAGE && !holdsAnswer) return stoppedAfter(STEPS_PER_MESSAGE);
  if (state.stepsSincePause >= STEPS_BETWEEN_PAUSES && !holdsAnswer) return stoppedAfter(STEPS_BETWEEN_PAUSES);
  return { kind: state.openCalls.length > 0 ? 'tools' : 'model' };
}
