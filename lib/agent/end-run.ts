import { actOf } from '../domain/card.ts';
import type { EventBody } from '../domain/events.ts';
import type { Problem } from '../domain/failure.ts';
import type { Journal, OpenCall, RunState } from '../domain/journal.ts';
import { withReceipt } from '../domain/receipt.ts';
import type { Ending } from '../domain/run.ts';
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
  const output = asked.item.effect.proposal
    ? 'The person dismissed this, and nothing changed. Do not propose it again.'
    : 'The person rejected this. Nothing was sent.';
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
