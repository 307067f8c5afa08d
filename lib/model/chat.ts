import type { JsonObject } from '../domain/json.ts';
import type { Draft } from './draft.ts';
import type { AssistantTurn, Turn } from './history.ts';
import { effortFor, type Quirks } from './quirks.ts';
import { errorInStream } from './stream.ts';
import { argumentsText, parseJsonObject, type WrittenCall } from './text-calls.ts';
import { toUsage, type WireUsage } from './usage.ts';
import { cutBy, functionTools, type Outcome, type ReplyReader, type WireFormat } from './wire-format.ts';

export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
  extra_content?: unknown;
}

type OpenCall = WrittenCall & { index: CallDelta['index'] };

/** Servers omit, share and repeat both `index` and `id`, so the sign of a new call is a name where none is due. */
function startsAnother(open: OpenCall, { id, function: part }: CallDelta): boolean {
  if (!part?.name || !open.name) return false;
  if (part.name !== open.name || (id && open.id && id !== open.id)) return true;
  if (!open.arguments) return !id;
  return open.arguments.trimEnd().endsWith('}') && parseJsonObject(open.arguments) !== undefined;
}

/** Some servers close a call by sending it again, which must not run it twice. */
function repeats(call: OpenCall, before?: OpenCall): boolean {
  if (!call.id || call.id !== before?.id || call.index !== before.index || call.name !== before.name) return false;
  return !call.arguments || call.arguments === before.arguments;
}

/** Joins streamed fragments into whole calls. */
class CallDeltas {
  readonly #calls: OpenCall[] = [];

  get calls(): WrittenCall[] {
    return this.#calls.filter((call, at) => (call.name || call.arguments) && !repeats(call, this.#calls[at - 1]));
  }

  add(delta: CallDelta): void {
    const { index, id, function: part } = delta;
    const candidates = this.#calls.filter((call) => typeof index !== 'number' || call.index === index);
    let call = candidates.findLast((candidate) => id && candidate.id === id) ?? candidates.at(-1);
    if (!call || startsAnother(call, delta)) {
      call = { index, name: '', arguments: '' };
      this.#calls.push(call);
    }
    call.id ||= id ?? undefined;
    call.name ||= part?.name ?? '';
    call.arguments += argumentsText(part?.arguments);
    call.extraContent ??= delta.extra_content ?? undefined;
  }
}

interface Delta {
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  /** OpenRouter's signed reasoning. */
  reasoning_details?: JsonObject[] | null;
  /** LiteLLM's. */
  thinking_blocks?: JsonObject[] | null;
  /** Gemini's. */
  extra_content?: unknown;
  tool_calls?: CallDelta[] | null;
}

interface Chunk {
  /** `message` is from a server that answers in one piece. */
  choices?: { delta?: Delta | null; message?: Delta; finish_reason?: string | null; error?: unknown }[] | null;
  usage?: WireUsage | null;
  timings?: { cache_n?: number };
  system_fingerprint?: string | null;
}

/** A block arrives in pieces and ends with its signature, which holds only for the whole. */
function addBlock(blocks: JsonObject[], piece: JsonObject): void {
  const open = blocks.at(-1);
  if (!open || open.signature || open.data || open.type !== piece.type || open.index !== piece.index) {
    blocks.push(piece);
    return;
  }
  for (const [key, value] of Object.entries(piece)) {
    if (value) open[key] = ['text', 'summary', 'thinking'].includes(key) ? `${open[key] ?? ''}${value}` : value;
  }
}

class ChatReader implements ReplyReader {
  readonly #draft: Draft;
  readonly #calls = new CallDeltas();
  readonly #message: Omit<Delta, 'content' | 'refusal' | 'tool_calls'> = {};
  #finishReason = '';
  #usage?: WireUsage;
  #reusedTokens?: number;
  #fromOllama = false;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  get started(): boolean {
    return this.#draft.started;
  }

  get ended(): boolean {
    return this.#finishReason !== '';
  }

  read(chunk: Chunk): void {
    this.#usage = chunk.usage ?? this.#usage;
    this.#reusedTokens = chunk.timings?.cache_n ?? this.#reusedTokens;
    this.#fromOllama ||= chunk.system_fingerprint === 'fp_ollama';
    const choice = chunk.choices?.[0];
    if (!choice) return;
    if (choice.error || choice.finish_reason === 'error') throw errorInStream(choice.error ?? 'It gave no reason.');
    if (choice.delta) this.#readDelta(choice.delta);
    else if (choice.message && !this.started) this.#readDelta(choice.message);
    this.#finishReason ||= choice.finish_reason ?? '';
  }

  #readDelta(delta: Delta): void {
    // A server that sends both fields sends the same text in each.
    const field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    const reasoning = delta[field];
    if (reasoning && typeof reasoning === 'string') {
      this.#message[field] = (this.#message[field] ?? '') + reasoning;
      this.#draft.addReasoning(reasoning);
    }
    for (const name of ['reasoning_details', 'thinking_blocks'] as const) {
      for (const piece of delta[name] ?? []) {
        this.#message[name] ??= [];
        addBlock(this.#message[name], piece);
      }
    }
    if (delta.extra_content) this.#message.extra_content = delta.extra_content;
    const content = delta.content || delta.refusal;
    if (content)
      this.#draft.addContent(typeof content === 'string' ? content : content.map(({ text }) => text).join(''));
    for (const call of delta.tool_calls ?? []) this.#calls.add(call);
  }

  outcome(): Outcome {
    return {
      calls: this.#calls.calls,
      cutBy: cutBy(this.#finishReason),
      usage: toUsage(this.#usage, this.#reusedTokens),
      message: this.#message,
      fromOllama: this.#fromOllama,
    };
  }
}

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
  const results = turn.calls.map(({ id, result }) => ({
    role: 'tool',
    tool_call_id: id,
    content: result,
  }));
  return [assistantMessage(turn, quirks), ...results];
}

export const chatFormat: WireFormat = {
  api: 'chat',
  path: '/chat/completions',
  body: ({ instructions, tools, maxOutputTokens, thinking, replySchema }, turns, quirks) => ({
    stream: true,
    stream_options: quirks.has('no_stream_options') ? undefined : { include_usage: true },
    // The older name comes first: servers that want the newer one say so, but those that lack it ignore it.
    [quirks.has('max_completion_tokens') ? 'max_completion_tokens' : 'max_tokens']: maxOutputTokens,
    reasoning_effort: effortFor(thinking, quirks),
    // llama.cpp and vLLM leave thinking to the model's template.
    chat_template_kwargs:
      thinking === 'none' && !quirks.has('no_template_arguments') ? { enable_thinking: false } : undefined,
    response_format:
      replySchema && !quirks.has('no_reply_schema')
        ? { type: 'json_schema', json_schema: { name: 'reply', schema: replySchema } }
        : undefined,
    tools: functionTools(tools),
    messages: [
      ...(instructions ? [{ role: 'system', content: instructions }] : []),
      ...turns.flatMap((turn) => toMessages(turn, quirks)),
    ],
  }),
  reader: (draft) => new ChatReader(draft),
};
