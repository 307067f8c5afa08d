import { Failure } from '../domain/failure.ts';
import {
  type LiveReply,
  type Model,
  type ModelRequest,
  type Provider,
  type ProviderSecrets,
  type ServedModel,
  UnusableReply,
} from '../domain/model.ts';
import { sleep } from '../domain/retry.ts';
import { chatFormat } from './chat.ts';
import { besideApi, createClient, hostOf, speaksMessages } from './client.ts';
import { type Diagnosis, diagnose, explain, type Trouble } from './diagnose.ts';
import { Draft } from './draft.ts';
import { finishReply, refuseCutReply, refuseSilentCut } from './finish-reply.ts';
import { toTurns } from './history.ts';
import { messagesFormat } from './messages.ts';
import { ollamaFormat } from './ollama.ts';
import { lasting, learnQuirk, type Quirk, type Quirks } from './quirks.ts';
import { responsesFormat } from './responses.ts';
import { askOllama } from './served-model.ts';
import { streamEvents } from './stream.ts';
import { estimateUsage } from './usage.ts';
import { carryOf, type WireFormat } from './wire-format.ts';

const MOST_RETRIES = 3;
const LONGEST_WAIT_MS = 60_000;

const PASSING: Partial<Record<Trouble, { firstWaitMs: number; reason: string }>> = {
  down: { firstWaitMs: 500, reason: 'could not be reached' },
  cut_short: { firstWaitMs: 500, reason: 'dropped the connection' },
  server_error: { firstWaitMs: 500, reason: 'had an error' },
  rate_limited: { firstWaitMs: 2000, reason: 'is limiting requests' },
};

/** When to make retry number `attempt`, if the trouble may pass soon enough to wait for. */
function planRetry({ trouble, retryAfterMs }: Diagnosis, attempt: number, name: string): LiveReply['retry'] {
  const passing = PASSING[trouble];
  if (!passing || attempt > MOST_RETRIES) return undefined;
  const waitMs = retryAfterMs ?? passing.firstWaitMs * 2 ** (attempt - 1);
  return waitMs > LONGEST_WAIT_MS
    ? undefined
    : { at: Date.now() + waitMs, attempt, reason: `The model provider ${name} ${passing.reason}.` };
}

/** The troubles that a differently written request may avoid. */
const AVOIDABLE: Trouble[] = ['refused', 'server_error', 'wrong_address', 'no_tools', 'failed'];

const remembered = new Map<string, readonly string[]>();

function recallQuirks(source: string, { messages }: ModelRequest): Set<Quirk> {
  const lastReply = messages.findLast((message) => carryOf(message, source));
  const names = remembered.get(source) ?? (lastReply && carryOf(lastReply, source)?.quirks);
  return new Set(lasting(names ?? []));
}

function formatFor(provider: Provider, quirks: Quirks): WireFormat {
  if (speaksMessages(provider)) return messagesFormat;
  if (provider.api !== 'auto') return provider.api === 'chat' ? chatFormat : responsesFormat;
  if (quirks.has('no_responses_api')) return chatFormat;
  return /(^|\.)api\.openai\.com$/.test(hostOf(provider)) || quirks.has('responses_api') ? responsesFormat : chatFormat;
}

export function createModel(
  provider: Provider,
  secrets: ProviderSecrets,
  model: string,
  described?: ServedModel,
): Model {
  let served = described;
  const client = createClient(provider, secrets);
  const { origin, pathname } = new URL(provider.baseUrl);
  const source = `${origin}${pathname} ${provider.api} ${model}`;
  return async (request, signal, onProgress) => {
    const quirks = recallQuirks(source, request);
    for (let retries = 0; ; ) {
      const format =
        served?.server === 'ollama'
          ? ollamaFormat(besideApi(client, '/api/chat'), served.contextTokens)
          : formatFor(provider, quirks);
      const body = { model, ...format.body(request, toTurns(request.messages, source, quirks), quirks) };
      const draft = new Draft(request.tools, onProgress);
      const reader = format.reader(draft);
      try {
        await streamEvents(client, format.path, body, reader, signal);
      } catch (error) {
        signal.throwIfAborted();
        const diagnosis = diagnose(error);
        const avoidable = AVOIDABLE.includes(diagnosis.trouble) && !draft.started;
        const quirk =
          avoidable && learnQuirk(`${diagnosis.status} ${diagnosis.words}`, format.api, body, provider, quirks);
        if (quirk) {
          quirks.add(quirk);
          continue;
        }
        const retry = planRetry(diagnosis, ++retries, provider.name);
        if (!retry) throw explain(diagnosis, provider, secrets, model);
        onProgress({ text: '', reasoning: '', retry });
        await sleep(retry.at - Date.now(), signal);
        onProgress({ text: '', reasoning: '' });
        continue;
      }
      // Only now, so that a wrong guess is forgotten.
      remembered.set(source, [...quirks]);
      draft.end();
      const outcome = reader.outcome();
      try {
        await refuseSilentCut(client, model, request, outcome);
        refuseCutReply(outcome, { ...provider, contextTokens: served?.contextTokens ?? provider.contextTokens }, model);
        return finishReply(request, draft, outcome, { source, quirks: [...quirks] });
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        // An Ollama that was too slow to be recognised has now shown itself, and can be asked for more room.
        if (
          error.cause === 'context_overflow' &&
          outcome.fromOllama &&
          format.api === 'chat' &&
          provider.api === 'auto'
        ) {
          served = await askOllama(client, model, provider.contextTokens);
          if (served) continue;
        }
        const toolCalls = [...outcome.calls, ...draft.calls].map((call) => ({ ...call, id: '' }));
        const written = { text: draft.text, reasoning: draft.reasoning, toolCalls };
        throw new UnusableReply(error, outcome.usage ?? estimateUsage(request, written));
      }
    }
  };
}
