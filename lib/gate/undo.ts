import type { ConversationEvent, EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import { undoLeft } from '../domain/receipt.ts';

/** The events that open the Undo of a call. The calls that it makes come from the store, never from the panel. */
export function undoRequests(events: readonly ConversationEvent[], callId: string): EventBody[] {
  const left = undoLeft(events).get(callId);
  if (!left) throw new Failure('refused', 'This change has no Undo.');
  if (left.calls.length === 0) throw new Failure('refused', 'Undo has already been asked for this change.');
  return left.calls.map(({ tool, arguments: written, basis }) => ({
    type: 'undo_requested',
    call: { id: `undo_${crypto.randomUUID()}`, name: tool, arguments: written },
    undoes: callId,
    basis,
  }));
}
