import { Failure } from '../domain/failure.ts';
import type { ModelReply, ModelRequest, Provider } from '../domain/model.ts';
import { type Carry, carryOf } from './carry.ts';
import type { Draft } from './draft.ts';
import { estimateUsage } from './usage.ts';
import type { Outcome } from './wire-format.ts';

const ID_CHARACTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** Nine letters and digits: the only shape that Mistral's models take, and one that all others do. */
function newCallId(): string {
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
  if (cutBy !== 'length') return;
  if (usage && contextTokens && usage.totalTokens >= contextTokens * 0.99) {
    throw new Failure(
      'context_overflow',
      `The context of ${model} filled up before the reply ended. Start a new conversation, or give the model a larger context.`,
    );
  }
  throw new Failure(
    'model',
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
  const carry: Carry = { ...origin, calls: [], message: outcome.message, items: outcome.items };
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
