import { actOf } from '../domain/card.ts';
import { termsOf } from '../domain/effect.ts';
import type { EventBody } from '../domain/events.ts';
import type { Problem } from '../domain/failure.ts';
import type { Journal, OpenCall, RunState } from '../domain/journal.ts';
import type { Model } from '../domain/model.ts';
import { withReceipt } from '../domain/receipt.ts';
import type { Ending } from '../domain/run.ts';
import type { Seal } from '../domain/secrets.ts';
import type { ToolResult } from '../domain/tool.ts';

/** The result of a call that must not be tried: it has left already, or the person said no. */
export function foregoneResult({ sent, accepted, asked }: OpenCall): ToolResult | undefined {
  if (accepted) {
    const detail = 'It was accepted, but the run ended before it was read back.';
    return withReceipt(accepted.result, { outcome: 'sent', sentence: accepted.sentence, detail });
  }
  if (sent !== undefined) {
    const output = 'This was sent, but its outcome is unknown. Read the current state; do not send it again.';
    return { status: 'unknown', title: sent, output };
  }
  if (asked?.decision?.kind !== 'reject') return undefined;
  const output = termsOf(asked.item.effect).rejectionEndsRun
    ? 'The person rejected this. Nothing was sent.'
    : 'The person dismissed this, and nothing changed. Do not propose it again.';
  return { status: 'rejected', title: actOf(asked.item), output };
}

/** Every open call gets a result, so the next request is well-formed and nothing is left spinning. */
export function closeOpenCalls({ openCalls }: RunState): EventBody[] {
  return openCalls.map((open) => {
    const title = open.asked ? actOf(open.asked.item) : `Stopped before ${open.call.name.replaceAll('_', ' ')}`;
    const result = foregoneResult(open) ?? { status: 'cancelled', title, output: 'Cancelled before it ran.' };
    return { type: 'tool_step', call: open.call, result, durationMs: 0 };
  });
}

export function endRun(journal: Journal, ending: Ending, problem?: Problem): Promise<void> {
  return journal.append(...closeOpenCalls(journal.state), { type: 'run_ended', ending, problem });
}

export const STEPS_BETWEEN_PAUSES = 40;
export const STEPS_PER_MESSAGE = 400;
const SAME_FAILURES = 4;
const RESTARTS_WITHOUT_PROGRESS = 10;

export type NextStep =
  | { kind: 'wait' | 'model' | 'tools' }
  | { kind: 'end'; ending: Ending; problem?: Problem }
  /** The steps of long work: events that follow from the state alone, and model calls outside the conversation. */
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
  const hasModel = state.run?.settings.provider !== undefined;
  if (state.openCalls.length === 0) {
    // With no model to tell of it, a first step that failed is the run's failure.
    if (!hasModel && state.firstStep?.reason) return endWith('failed', state.firstStep.reason);
    if (state.answered || !hasModel) return { kind: 'end', ending: 'finished' };
  }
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
