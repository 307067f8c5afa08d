import type { JsonObject } from '../domain/json.ts';
import type { Draft } from './draft.ts';
import type { Turn } from './history.ts';
import { effortFor, type Quirks } from './quirks.ts';
import { argumentsText, parseJsonObject, type WrittenCall } from './text-calls.ts';
import { toUsage } from './usage.ts';
import { cutBy, functionTools, type Outcome, type ReplyReader, type WireFormat } from './wire-format.ts';

interface Line {
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function?: { name?: string; arguments?: unknown } }[] | null;
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

class OllamaReader implements ReplyReader {
  readonly #draft: Draft;
  readonly #calls: WrittenCall[] = [];
  #thinking = '';
  #last?: Line;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  get started(): boolean {
    return this.#draft.started;
  }

  get ended(): boolean {
    return this.#last !== undefined;
  }

  read(line: Line): void {
    const { content, thinking, tool_calls: calls } = line.message ?? {};
    if (thinking) {
      this.#thinking += thinking;
      this.#draft.addReasoning(thinking);
    }
    if (content) this.#draft.addContent(content);
    for (const { id, function: call } of calls ?? [])
      this.#calls.push({ id, name: call?.name ?? '', arguments: argumentsText(call?.arguments) });
    if (line.done) this.#last = line;
  }

  outcome(): Outcome {
    return {
      calls: this.#calls,
      cutBy: cutBy(this.#last?.done_reason),
      usage: toUsage({ prompt_tokens: this.#last?.prompt_eval_count, completion_tokens: this.#last?.eval_count }),
      message: this.#thinking ? { reasoning: this.#thinking } : undefined,
      // Older versions ignore `truncate`.
      fromOllama: true,
    };
  }
}

function toMessages(turn: Turn, quirks: Quirks): JsonObject[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.text }];
  const { text, calls, carry } = turn;
  const toolCalls = calls.map(({ id, name, arguments: given }) => ({
    id,
    function: { name, arguments: parseJsonObject(given) },
  }));
  return [
    {
      role: 'assistant',
      content: text,
      thinking: quirks.has('no_reasoning_sent_back') ? undefined : carry?.message?.reasoning,
      tool_calls: toolCalls.length > 0 ? toolCalls : undefined,
    },
    ...calls.map(({ id, name, result }) => ({ role: 'tool', tool_call_id: id, tool_name: name, content: result })),
  ];
}

/** Ollama's own API: the only one through which a context can be asked for. Each new size loads the model again. */
export const ollamaFormat = (address: string, contextTokens?: number): WireFormat => ({
  api: 'ollama',
  path: address,
  body({ instructions, tools, maxOutputTokens, thinking, replySchema }, turns, quirks) {
    const effort = effortFor(thinking, quirks);
    return {
      stream: true,
      // By default it drops what does not fit, before the reply and during it, and says nothing.
      truncate: false,
      shift: false,
      options: { num_ctx: contextTokens, num_predict: maxOutputTokens },
      think: effort === 'none' ? false : effort,
      format: quirks.has('no_reply_schema') ? undefined : replySchema,
      tools: functionTools(tools),
      messages: [
        ...(instructions ? [{ role: 'system', content: instructions }] : []),
        ...turns.flatMap((turn) => toMessages(turn, quirks)),
      ],
    };
  },
  reader: (draft) => new OllamaReader(draft),
});
