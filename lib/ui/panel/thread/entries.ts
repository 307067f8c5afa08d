import type { Card } from '../../../domain/card.ts';
import type { ConversationEvent, EventOf } from '../../../domain/events.ts';
import type { Problem } from '../../../domain/failure.ts';
import type { ToolCall } from '../../../domain/model.ts';
import type { Ending } from '../../../domain/run.ts';

export type WorkItem =
  | { kind: 'reasoning'; text: string }
  | { kind: 'step'; step: EventOf<'tool_step'> }
  | { kind: 'running'; call: ToolCall; title?: string };

/** What a run shows, from top to bottom. A new kind is a case in `entriesOf` and one in `RunView`. */
export type Entry =
  | { kind: 'message'; message: EventOf<'message'> }
  | { kind: 'work'; items: WorkItem[] }
  | { kind: 'reply'; text: string; seq: number; isAnswer: boolean }
  | { kind: 'card'; card: Card; calls: ToolCall[] }
  | { kind: 'receipt'; step: EventOf<'tool_step'> }
  | { kind: 'published'; step: EventOf<'tool_step'> }
  | { kind: 'paused'; problem: Problem }
  | { kind: 'ending'; ending: Ending; problem?: Problem; rejected: boolean };

export function withWork(entries: readonly Entry[], item: WorkItem): Entry[] {
  const last = entries.at(-1);
  if (last?.kind !== 'work') return [...entries, { kind: 'work', items: [item] }];
  return [...entries.slice(0, -1), { kind: 'work', items: [...last.items, item] }];
}

/** One run's events as entries. A call that has a card or a receipt is not repeated on the rail. */
export function entriesOf(events: readonly ConversationEvent[]): Entry[] {
  let entries: Entry[] = [];
  let card: Card | undefined;
  let pause: Problem | undefined;
  const openCalls = new Map<string, ToolCall>();
  const writeTitles = new Map<string, string>();
  for (const event of events) {
    switch (event.type) {
      case 'message':
        entries.push({ kind: 'message', message: event });
        break;
      case 'model_step': {
        const { reasoning, text, toolCalls } = event.reply;
        if (reasoning.trim()) entries = withWork(entries, { kind: 'reasoning', text: reasoning });
        if (text.trim()) entries.push({ kind: 'reply', text, seq: event.seq, isAnswer: toolCalls.length === 0 });
        for (const call of toolCalls) openCalls.set(call.id, call);
        break;
      }
      case 'undo_requested':
        openCalls.set(event.call.id, event.call);
        break;
      case 'calls_requested':
        for (const call of event.calls) openCalls.set(call.id, call);
        break;
      case 'card_raised':
        card = event.card;
        for (const { callId, effect } of card.items) writeTitles.set(callId, effect.title);
        break;
      case 'card_answered':
        card = undefined;
        for (const [id, decision] of Object.entries(event.answer.decisions)) {
          const call = openCalls.get(id);
          if (call && decision.kind === 'edit') openCalls.set(id, { ...call, arguments: decision.arguments });
        }
        break;
      case 'write_sent':
        writeTitles.set(event.callId, event.title);
        break;
      case 'tool_step':
        openCalls.delete(event.call.id);
        if (event.result.receipt || writeTitles.has(event.call.id)) entries.push({ kind: 'receipt', step: event });
        else entries = withWork(entries, { kind: 'step', step: event });
        if (event.result.publication) entries.push({ kind: 'published', step: event });
        break;
      case 'run_paused':
        pause = event.problem;
        break;
      case 'run_resumed':
        pause = undefined;
        break;
      case 'run_ended': {
        const rejected = entries.some((entry) => entry.kind === 'receipt' && entry.step.result.status === 'rejected');
        return [...entries, { kind: 'ending', ending: event.ending, problem: event.problem, rejected }];
      }
    }
  }
  if (pause) return [...entries, { kind: 'paused', problem: pause }];
  if (card)
    return [...entries, { kind: 'card', card, calls: card.items.flatMap((item) => openCalls.get(item.callId) ?? []) }];
  for (const call of openCalls.values()) {
    entries = withWork(entries, { kind: 'running', call, title: writeTitles.get(call.id) });
  }
  return entries;
}
