import type { JsonObject } from '../../domain/json.ts';
import type { Draft } from '../draft.ts';
import { errorInStream } from '../stream.ts';
import { toUsage, type WireUsage } from '../usage.ts';
import type { Outcome, ReplyReader } from '../wire-format.ts';
import { type CallDelta, CallDeltas } from './call-deltas.ts';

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

const CUT_BY: Record<string, Outcome['cutBy']> = { length: 'length', content_filter: 'filter' };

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

export class ChatReader implements ReplyReader {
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
      cutBy: CUT_BY[this.#finishReason],
      usage: toUsage(this.#usage, this.#reusedTokens),
      message: this.#message,
      fromOllama: this.#fromOllama,
    };
  }
}
