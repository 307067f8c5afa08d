import type OpenAI from 'openai';
import { Failure } from '../domain/failure.ts';
import type { ModelRequest } from '../domain/model.ts';
import { z } from '../domain/zod.ts';
import { estimateInput } from './usage.ts';
import type { Outcome } from './wire-format.ts';

const SMALLEST_CONTEXT = 2048;
/** Tokenizers differ, but not by this much. */
const SURELY_CUT = 0.6;

const loadedSchema = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number() })) });

async function ollamaContext(client: OpenAI, model: string, signal: AbortSignal): Promise<number | undefined> {
  const url = new URL('../api/ps', `${client.baseURL}/`).href;
  const answer = await client.get(url, { signal, timeout: 2000 }).catch(() => undefined);
  const loaded = loadedSchema.safeParse(answer).data?.models;
  return loaded?.find(({ name }) => name === model || name === `${model}:latest`)?.context_length;
}

/** The server's count of the request before is a better start than an estimate, unless the history has since shrunk. */
function tokensSent(request: ModelRequest): number {
  const estimate = estimateInput(request);
  const at = request.messages.findLastIndex(({ role }) => role === 'assistant');
  const last = request.messages[at];
  if (last?.role !== 'assistant' || !last.usage) return estimate;
  const added = estimateInput({ instructions: '', tools: [], messages: request.messages.slice(at) });
  return Math.min(estimate, last.usage.inputTokens + added);
}

/** Ollama drops the oldest messages of a request that does not fit, the question first, and answers all the same. */
export async function refuseSilentCut(
  client: OpenAI,
  model: string,
  request: ModelRequest,
  { usage, fromOllama }: Outcome,
  signal: AbortSignal,
): Promise<void> {
  const read = usage?.inputTokens;
  // Behind a gateway, the only sign is a count that stops at a context's size.
  if (!read || !(fromOllama || (read >= SMALLEST_CONTEXT && Number.isInteger(Math.log2(read))))) return;
  const sent = tokensSent(request);
  if (sent <= Math.max(read, SMALLEST_CONTEXT)) return;
  const context = fromOllama ? await ollamaContext(client, model, signal) : undefined;
  if (context ? sent <= context : read > sent * SURELY_CUT) return;
  throw new Failure(
    'context_overflow',
    `${model} read only ${read} of about ${sent} tokens: its server cut the conversation to fit a small context, so the reply was set aside. In Ollama, raise Context length in its settings, or start it with OLLAMA_CONTEXT_LENGTH=16384 or more.`,
  );
}
