import type { JsonObject } from '../../domain/json.ts';
import type { AssistantTurn, Turn } from '../history.ts';
import { effortFor, type Quirks } from '../quirks.ts';
import type { WireFormat } from '../wire-format.ts';
import { ResponsesReader } from './reader.ts';

/** Reasoning is valid only among the items that it came with, so those go back in their order. */
function assistantItems({ text, calls, carry }: AssistantTurn, quirks: Quirks): JsonObject[] {
  const callItems = calls.map((call) => ({
    type: 'function_call',
    call_id: call.id,
    name: call.name,
    arguments: call.arguments,
  }));
  if (!carry?.items || quirks.has('no_reasoning_sent_back')) {
    return [...(text ? [{ role: 'assistant', content: text }] : []), ...callItems];
  }
  return carry.items.map((item) => (item.type === 'function_call' ? { ...item, ...callItems.shift() } : item));
}

function toItems(turn: Turn, quirks: Quirks): JsonObject[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.text }];
  const results = turn.calls.map(({ id, result }) => ({ type: 'function_call_output', call_id: id, output: result }));
  return [...assistantItems(turn, quirks), ...results];
}

export const responsesFormat: WireFormat = {
  path: '/responses',
  body({ instructions, tools, maxOutputTokens, thinking }, turns, quirks) {
    const effort = effortFor(thinking, quirks);
    const summary = effort === 'none' || quirks.has('no_reasoning_summary') ? undefined : 'auto';
    return {
      stream: true,
      store: false,
      include: quirks.has('no_reasoning_sent_back') ? undefined : ['reasoning.encrypted_content'],
      max_output_tokens: maxOutputTokens,
      reasoning: effort && { effort, summary },
      // Strict is the default here, and would make every optional argument required.
      tools:
        tools.length > 0
          ? tools.map(({ name, description, parameters }) => ({
              type: 'function',
              name,
              description,
              parameters,
              strict: false,
            }))
          : undefined,
      instructions,
      input: turns.flatMap((turn) => toItems(turn, quirks)),
    };
  },
  reader: (draft) => new ResponsesReader(draft),
};
