import type OpenAI from 'openai';
import { Failure } from '../domain/failure.ts';
import type { ModelReply, ModelRequest, Provider } from '../domain/model.ts';
import type { Draft } from './draft.ts';
import { loadedContext } from './served-model.ts';
import { estimateInput, estimateUsage } from './usage.ts';
import { type Carry, carryOf, type Outcome } from './wire-format.ts';

const SMALLEST_CONTEXT = 2048;
/** Tokenizers differ, but not by this much. */
const SURELY_CUT = 0.6;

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
): Promise<void> {
  const read = usage?.inputTokens;
  // Behind a gateway, the only sign is a count that stops at a context's size.
  if (!read || !(fromOllama || (read >= SMALLEST_CONTEXT && Number.isInteger(Math.log2(read))))) return;
  const sent = tokensSent(request);
  if (sent <= Math.max(read, SMALLEST_CONTEXT)) return;
  const context = fromOllama ? await loadedContext(client, model) : undefined;
  if (context ? sent <= context : read > sent * SURELY_CUT) return;
  throw new Failure(
    'context_overflow',
    `${model} read only ${read} of about ${sent} tokens: its server cut the conversation to fit a small context, so the reply was set aside. If Ollama is reached through a gateway or Chat Completions, start it with OLLAMA_CONTEXT_LENGTH=16384 or more.`,
  );
}

const ID_CHARACTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** Nine letters and digits: the only shape that Mistral's models take, and one that all others do. */
export function newCallId(): string {
  return Array.from(
    crypto.getRandomValues(new Uint8Array(9)),
    (byte) => ID_CHARACTERS[byte % ID_CHARACTERS.length],
  ).join('');
}

/** Half a reply would pass for a whole one, and half a call must never run. */
export function refuseCutReply({ cutBy, usage }: Outcome, { name, contextTokens }: Provider, model: string): void {
  if (cutBy === 'filter')
    throw new Failure(
      'model',
      `The content filter of ${name} stopped the reply. Reword the message, or choose another model.`,
    );
  if (cutBy === 'server')
    throw new Failure(
      'model',
      `The reply was cut: ${name} stopped it before its end. Try again, or see the server's log.`,
    );
  if (!cutBy) return;
  if (cutBy === 'context' || (usage && contextTokens && usage.totalTokens >= contextTokens * 0.99)) {
    throw new Failure(
      'context_overflow',
      `The context of ${model} filled up before the reply ended. Start a new conversation, or give the model a larger context.`,
    );
  }
  throw new Failure(
    'output_limit',
    `The reply was cut at the output limit of ${model}. Raise the limit or lower thinking in Settings, or ask for less. On a local server, a small context does the same.`,
  );
}

/** Calls get ids of our own. The server's go back to it alone, and only if it has not used them before. */
export function finishReply(
  request: ModelRequest,
  draft: Draft,
  outcome: Outcome,
  origin: Pick<Carry, 'source' | 'quirks'>,
): ModelReply {
  // A server that parses calls may leave their text in the content too.
  const written = outcome.calls.length > 0 ? outcome.calls : draft.calls;
  const { text, reasoning } = draft;
  if (!text && written.length === 0) {
    throw new Failure(
      'model',
      `The model ${reasoning ? 'thought, but ' : ''}sent an empty reply. Try again, or choose another model.`,
    );
  }
  const used = new Set(
    request.messages.flatMap((message) => carryOf(message, origin.source)?.calls.map(({ id }) => id) ?? []),
  );
  const { message, items, blocks } = outcome;
  const carry: Carry = { ...origin, calls: [], message, items, blocks };
  const toolCalls = written.map((call) => {
    const id = newCallId();
    const serverId = typeof call.id === 'string' && call.id && !used.has(call.id) ? call.id : id;
    used.add(serverId);
    carry.calls.push({ id: serverId, extraContent: call.extraContent });
    return { id, name: call.name, arguments: call.arguments.trim() || '{}' };
  });
  const reply = { text, reasoning, toolCalls, carry };
  return { ...reply, usage: outcome.usage ?? estimateUsage(request, reply) };
}
