import type { Inverse, Outcome, ReceiptOutcome } from './effect.ts';
import type { ConversationEvent } from './events.ts';
import { isJsonObject } from './json.ts';
import type { ToolResult } from './tool.ts';

const DETAIL_LENGTH = 200;

/** What a console said when it refused, without the JSON around it where the usual fields allow. */
export function complaintOf({ httpStatus, data }: Outcome): string {
  let said = data;
  while (isJsonObject(said) && (said.detail ?? said.message ?? said.error)) {
    said = said.detail ?? said.message ?? said.error;
  }
  const text = typeof said === 'string' ? said : (JSON.stringify(said) ?? '');
  return [httpStatus && `HTTP ${httpStatus}`, text.slice(0, DETAIL_LENGTH)].filter(Boolean).join(': ');
}

/** The person and the model are told an outcome in the same words. */
export const OUTCOME_WORDS: Record<ReceiptOutcome, string> = {
  done: 'Done',
  partly: 'Partly done',
  unchanged: 'Unchanged',
  refused: 'Refused',
  failed: 'Failed',
  unknown: 'Outcome unknown',
  rejected: 'Rejected',
  under_way: 'Under way',
  sent: 'Sent',
};

const ADVICE: Partial<Record<ReceiptOutcome, string>> = {
  partly: 'Tell the person what did not change.',
  unchanged: 'The console accepted the call, but the change is not there. Tell the person so.',
  under_way: 'It has not finished. Do not say that it has, and do not send it again.',
  sent: 'The result is not confirmed. Say that it was sent, not that it is done.',
};

/** What became of a write. With no receipt, it never left or its answer was lost. */
export function outcomeOf({ status, receipt }: ToolResult): ReceiptOutcome {
  return receipt?.outcome ?? (status === 'cancelled' ? 'rejected' : status);
}

/** Whether the person wanted a write that is not, or may not be, all there. */
export function fellShort(outcome: ReceiptOutcome): boolean {
  return ['partly', 'unchanged', 'refused', 'failed', 'unknown'].includes(outcome);
}

/** A result that leads with its receipt. A write that changed nothing is a failed step, whatever the console answered. */
export function withReceipt(
  result: ToolResult,
  receipt: NonNullable<ToolResult['receipt']>,
  notes: readonly string[] = [],
): ToolResult {
  const { outcome, sentence, detail } = receipt;
  const lines = [`Receipt: ${OUTCOME_WORDS[outcome]}: ${sentence}`, detail, ADVICE[outcome], ...notes, result.output];
  const status = outcome === 'unknown' ? outcome : fellShort(outcome) && outcome !== 'partly' ? 'failed' : 'done';
  return { ...result, status, output: lines.filter(Boolean).join('\n'), receipt };
}

/** The id of the watcher that waits for the end of a write, and then of its finding. */
export const endWatcherId = (conversationId: string, callId: string): string => `ends:${conversationId}:${callId}`;

export interface UndoLeft {
  /** The calls of the Undo that have not been asked for, or that surely did nothing. */
  calls: Inverse[];
  /** Every one of its calls has been done. */
  isUndone: boolean;
}

/** How far the Undo of each write that has one has come, by the write's call id. */
export function undoLeft(events: readonly ConversationEvent[]): Map<string, UndoLeft> {
  const results = new Map<string, ToolResult>();
  const tries = new Map<string, string>();
  for (const event of events) {
    if (event.type === 'tool_step') results.set(event.call.id, event.result);
    if (event.type === 'undo_requested') tries.set(event.undoes + event.call.arguments, event.call.id);
  }
  const left = new Map<string, UndoLeft>();
  for (const [callId, { receipt }] of results) {
    if (!receipt?.inverse) continue;
    const calls = [receipt.inverse].flat().map((inverse) => {
      const tried = tries.get(callId + inverse.arguments);
      const result = results.get(tried ?? '');
      const isSpent = tried !== undefined && (!result || result.status === 'done' || result.status === 'unknown');
      return { inverse, isSpent, isDone: result !== undefined && outcomeOf(result) === 'done' };
    });
    left.set(callId, {
      calls: calls.filter(({ isSpent }) => !isSpent).map(({ inverse }) => inverse),
      isUndone: calls.every(({ isDone }) => isDone),
    });
  }
  return left;
}
