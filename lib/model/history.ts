import type { ModelMessage, ToolCall } from '../domain/model.ts';
import type { Quirks } from './quirks.ts';
import { parseJsonObject } from './text-calls.ts';
import { type Carry, carryOf } from './wire-format.ts';

export interface AnsweredCall extends ToolCall {
  result: string;
}
export interface AssistantTurn {
  role: 'assistant';
  text: string;
  calls: AnsweredCall[];
  carry?: Carry;
}
export type Turn = { role: 'user'; text: string } | AssistantTurn;

const NO_RESULT = 'The run ended before this call had a result.';
const NO_REPLY: AssistantTurn = { role: 'assistant', text: '(no reply)', calls: [] };

/** Servers check the calls in a history, so one bad call would otherwise spoil every later request. */
function acceptable({ name, arguments: text }: ToolCall): Omit<ToolCall, 'id'> {
  return {
    name: name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
    arguments: parseJsonObject(text) ? text : '{}',
  };
}

const isPlainReply = (turn?: Turn): boolean => turn?.role === 'assistant' && turn.calls.length === 0;

/** The conversation in a shape that strict servers take: every call has its result, and it never ends on a reply. */
export function toTurns(messages: readonly ModelMessage[], source: string, quirks: Quirks): Turn[] {
  const results = new Map(messages.flatMap((message) => (message.role === 'tool' ? [[message.callId, message]] : [])));
  const turns: Turn[] = [];
  for (const message of messages) {
    if (message.role === 'user') {
      if (quirks.has('alternating_roles') && turns.length > 0 && !isPlainReply(turns.at(-1))) turns.push(NO_REPLY);
      turns.push(message);
    } else if (message.role === 'assistant' && (message.text.trim() || message.toolCalls.length > 0)) {
      // A reply that no message follows was stopped and then tried again.
      if (isPlainReply(turns.at(-1))) turns.pop();
      const carry = carryOf(message, source);
      const calls = message.toolCalls.map((call, index) => ({
        id: carry?.calls[index]?.id ?? call.id,
        ...acceptable(call),
        result: results.get(call.id)?.text ?? NO_RESULT,
      }));
      turns.push({ role: 'assistant', text: message.text, calls, carry });
    }
  }
  if (isPlainReply(turns.at(-1))) turns.pop();
  return turns;
}
