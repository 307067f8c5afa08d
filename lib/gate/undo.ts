import type { ConversationEvent, EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';

/** The event that opens the Undo of a call. The call that it makes comes from the store, never from the panel. */
export function undoRequest(events: readonly ConversationEvent[], callId: string): EventBody {
  const resultOf = (id: string) =>
    events.flatMap((event) => (event.type === 'tool_step' && event.call.id === id ? event.result : []))[0];
  const inverse = resultOf(callId)?.receipt?.inverse;
  if (!inverse) throw new Failure('refused', 'This change has no Undo.');
  const mayHaveRun = (id: string): boolean => ['done', 'unknown', undefined].includes(resultOf(id)?.status);
  if (events.some((event) => event.type === 'undo_requested' && event.undoes === callId && mayHaveRun(event.call.id))) {
    throw new Failure('refused', 'Undo has already been asked for this change.');
  }
  const call = { id: `undo_${crypto.randomUUID()}`, name: inverse.tool, arguments: inverse.arguments };
  return { type: 'undo_requested', call, undoes: callId, basis: inverse.basis };
}
