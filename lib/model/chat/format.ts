import type { JsonObject } from '../../domain/json.ts';
import type { AssistantTurn, Turn } from '../history.ts';
import { effortFor, type Quirks } from '../quirks.ts';
import type { WireFormat } from '../wire-format.ts';
import { ChatReader } from './reader.ts';

/** What Gemini takes in place of a signature on a call that another model made. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

function assistantMessage({ text, calls, carry }: AssistantTurn, quirks: Quirks): JsonObject {
  const sentBack = quirks.has('no_reasoning_sent_back') ? undefined : carry;
  const toolCalls = calls.map((call, index) => ({
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: call.arguments },
    extra_content:
      sentBack?.calls[index]?.extraContent ??
      (quirks.has('signature_on_every_call') && index === 0 ? UNSIGNED : undefined),
  }));
  return {
    role: 'assistant',
    content: text,
    ...(quirks.has('reasoning_on_every_reply') && { reasoning_content: ' ' }),
    ...sentBack?.message,
    tool_calls: toolCalls.length > 0 ? toolCalls : undefined,
  };
}

function toMessages(turn: Turn, quirks: Quirks): JsonObject[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.text }];
  const results = turn.calls.map(({ id, result }) => ({ role: 'tool', tool_call_id: id, content: result }));
  return [assistantMessage(turn, quirks), ...results];
}

export const chatFormat: WireFormat = {
  path: '/chat/completions',
  body: ({ instructions, tools, maxOutputTokens, thinking }, turns, quirks) => ({
    stream: true,
    stream_options: quirks.has('no_stream_options') ? undefined : { include_usage: true },
    // The older name comes first: servers that want the newer one say so, but those that lack it ignore it.
    [quirks.has('max_completion_tokens') ? 'max_completion_tokens' : 'max_tokens']: maxOutputTokens,
    reasoning_effort: effortFor(thinking, quirks),
    // llama.cpp and vLLM leave thinking to the model's template.
    chat_template_kwargs:
      thinking === 'none' && !quirks.has('no_template_arguments') ? { enable_thinking: false } : undefined,
    tools:
      tools.length > 0
        ? tools.map(({ name, description, parameters }) => ({
            type: 'function',
            function: { name, description, parameters },
          }))
        : undefined,
    messages: [
      ...(instructions ? [{ role: 'system', content: instructions }] : []),
      ...turns.flatMap((turn) => toMessages(turn, quirks)),
    ],
  }),
  reader: (draft) => new ChatReader(draft),
};
