import type { EventBody } from '../domain/events.ts';
import type { Problem } from '../domain/failure.ts';
import type { OpenCall, RunState } from '../domain/journal.ts';
import type { Model } from '../domain/model.ts';
import type { Ending } from '../domain/run.ts';
import type { Seal } from '../domain/secrets.ts';

export const STEPS_BETWEEN_PAUSES = 40;
export const STEPS_PER_MESSAGE = 400;
const SAME_FAILURES = 4;
const RESTARTS_WITHOUT_PROGRESS = 10;

export type NextStep =
  | { kind: 'wait' | 'model' | 'tools' }
  | { kind: 'end'; ending: Ending; problem?: Problem }
  /** The harness's steps: events that follow from the state alone, and model calls outside the conversation. */
  | { kind: 'record'; events: EventBody[] }
  | {
      kind: 'consult';
      consult(model: Model, signal: AbortSignal, now: () => number, seal: Seal): Promise<EventBody[]>;
    };

export function endWith(ending: Ending, message: string): NextStep {
  return { kind: 'end', ending, problem: { cause: 'refused', message } };
}

export function stoppedAfter(steps: number): NextStep {
  return endWith('round_limit', `Stopped after ${steps} steps. Send a new message to continue.`);
}

export function isWaiting({ wait, answer }: OpenCall): boolean {
  return wait !== undefined && answer === undefined;
}

/** Only sub-agents work side by side. Any other wait holds up the calls after it. */
function isHeldUp({ openCalls }: RunState): boolean {
  const waiting = openCalls.filter(isWaiting);
  return (
    waiting.some(({ wait }) => wait?.kind !== 'sub_agent') ||
    (waiting.length > 0 && waiting.length === openCalls.length)
  );
}

export function nextStep(state: RunState): NextStep {
  if (state.phase !== 'going' || state.openCard || isHeldUp(state)) return { kind: 'wait' };
  if (state.rejected) return { kind: 'end', ending: 'cancelled' };
  if (state.answered && state.openCalls.length === 0) return { kind: 'end', ending: 'finished' };
  if (state.restarts >= RESTARTS_WITHOUT_PROGRESS) {
    return endWith('interrupted', 'The browser kept interrupting this step. Send a new message to continue.');
  }
  if ((state.failing?.times ?? 0) >= SAME_FAILURES) {
    return endWith(
      'failed',
      `The model made the same failing call ${SAME_FAILURES} times. Try other words or another model.`,
    );
  }
  const holdsAnswer = state.openCalls.some(({ asked }) => asked);
  if (state.steps >= STEPS_PER_MESSAGE && !holdsAnswer) return stoppedAfter(STEPS_PER_MESSAGE);
  if (state.stepsSincePause >= STEPS_BETWEEN_PAUSES && !holdsAnswer) return stoppedAfter(STEPS_BETWEEN_PAUSES);
  return { kind: state.openCalls.length > 0 ? 'tools' : 'model' };
}
