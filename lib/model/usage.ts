import type { ModelMessage, ModelReply, ModelRequest, Usage } from '../domain/model.ts';
import { estimateTokens } from '../domain/tokens.ts';

interface InputDetails {
  cached_tokens?: number;
  cache_write_tokens?: number;
}

/** The names of Chat Completions, of Responses, and of the gateways that add their own. */
export interface WireUsage {
  prompt_tokens?: number;
  input_tokens?: number;
  completion_tokens?: number;
  output_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: InputDetails | null;
  input_tokens_details?: InputDetails | null;
  prompt_cache_hit_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation_input_tokens?: number;
}

const TOKENS_AROUND_A_MESSAGE = 4;

const count = (...values: unknown[]): number =>
  values.find((value): value is number => typeof value === 'number' && value > 0) ?? 0;

/** `reusedTokens` is llama.cpp's own counter. A report of zeros is no report. */
export function toUsage(usage: WireUsage | null | undefined, reusedTokens?: number): Usage | undefined {
  const inputTokens = count(usage?.prompt_tokens, usage?.input_tokens);
  if (!usage || inputTokens === 0) return undefined;
  const details = usage.prompt_tokens_details ?? usage.input_tokens_details;
  // Gemini counts thinking in the total alone.
  const outputTokens = Math.max(
    count(usage.completion_tokens, usage.output_tokens),
    count(usage.total_tokens) - inputTokens,
  );
  return {
    inputTokens,
    outputTokens,
    cacheReadTokens: count(
      details?.cached_tokens,
      usage.cache_read_input_tokens,
      usage.prompt_cache_hit_tokens,
      reusedTokens,
    ),
    cacheWriteTokens: count(details?.cache_write_tokens, usage.cache_creation_input_tokens),
    totalTokens: inputTokens + outputTokens,
    estimated: false,
  };
}

function estimateMessage({ text, toolCalls = [] }: Pick<ModelReply, 'text'> & Partial<ModelReply>): number {
  return TOKENS_AROUND_A_MESSAGE + estimateTokens(text + toolCalls.map((call) => call.name + call.arguments).join(''));
}

// Each request repeats the one before it.
const estimates = new WeakMap<ModelMessage, number>();
let head = { text: '', tokens: 0 };

export function estimateInput({ instructions, tools, messages }: ModelRequest): number {
  const text = instructions + JSON.stringify(tools.map(({ hints: _, ...declared }) => declared));
  if (text !== head.text) head = { text, tokens: estimateTokens(text) };
  let sum = head.tokens;
  for (const message of messages) {
    const estimate = estimates.get(message) ?? estimateMessage(message);
    estimates.set(message, estimate);
    sum += estimate;
  }
  return sum;
}

export function estimateUsage(request: ModelRequest, reply: ModelReply): Usage {
  const inputTokens = estimateInput(request);
  const outputTokens = estimateMessage(reply) + estimateTokens(reply.reasoning);
  return {
    inputTokens,
    outputTokens,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    totalTokens: inputTokens + outputTokens,
    estimated: true,
  };
}
