import { Failure } from '../domain/failure.ts';
import type { Provider, ProviderSecrets } from '../domain/model.ts';
import type { Diagnosis } from './diagnose.ts';

const QUOTED_CHARACTERS = 300;
/** Shorter values are placeholders, and hiding them would shred the message. */
const SHORTEST_SECRET = 4;

export class KeyRefused extends Failure {}

function quote(words: string, { apiKey = '', headers = {} }: ProviderSecrets, address: URL): string {
  const secrets = [apiKey, ...Object.values(headers), ...address.searchParams.values()].flatMap((value) =>
    value.split(/\s+/),
  );
  const safe = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, '[hidden]'), words)
    .replace(/\s+/g, ' ')
    .trim();
  return safe && ` It said: ${safe.length > QUOTED_CHARACTERS ? `${safe.slice(0, QUOTED_CHARACTERS)}…` : safe}`;
}

/** The cause, what to do about it, and then the server's own words. */
export function explain(
  diagnosis: Diagnosis,
  provider: Provider,
  secrets: ProviderSecrets,
  model = 'The model',
): Failure {
  const { trouble, status, words, retryAfterMs, silentMinutes } = diagnosis;
  const { name } = provider;
  const url = new URL(provider.baseUrl);
  const address = url.origin + url.pathname;
  const wait = retryAfterMs ? `in ${Math.ceil(retryAfterMs / 1000)} s` : 'in a moment';
  const advice = {
    down: `The model provider ${name} could not be reached at ${address}. Check that it is running, and that the address in Settings is right.`,
    slow: `The model provider ${name} sent nothing for ${silentMinutes} minutes. It may be overloaded, or ${model} too large for its machine. Try again, or choose a smaller model.`,
    cut_short: `The model's reply from ${name} was cut short. Check the connection and the server's log, then try again.`,
    wrong_address: `There is no model API at ${address}. Check the address in Settings: most end in /v1.`,
    redirected: `The model provider ${name} redirected the request, and the copilot follows no redirect with your key. Put the final address in Settings.`,
    wrong_key: secrets.apiKey
      ? `The model provider ${name} did not accept the API key. Check the key in Settings.`
      : `The model provider ${name} needs an API key. Add one in Settings.`,
    forbidden: `The model provider ${name} denied access (403). Check that the key may use this model, and that the server takes requests from browser extensions.`,
    no_credit: `Your account with the model provider ${name} has no credit left. Add credit or raise its budget, then try again.`,
    rate_limited: `The model provider ${name} is limiting requests (429). Try again ${wait}.`,
    unknown_model: `${name} has no model named ${model}. Choose another in Settings, or load it on the server.`,
    no_tools: `${model} on ${name} takes no tools, which the copilot needs. Choose another model in Settings, or turn on tool calling on the server.`,
    context_overflow: `The conversation does not fit in the context of ${model}. Start a new conversation, or give the model a larger context.`,
    output_limit_too_high: `The output limit is higher than ${model} allows. Lower it in Settings.`,
    server_error: `The model provider ${name} had an error of its own (${status}). Try again ${wait}.`,
    refused: `The model provider ${name} refused the request (${status}). Check the model's settings, or choose another model.`,
    failed: `The model provider ${name} failed while it was replying. Try again.`,
  }[trouble];
  // A server that refuses a key tends to quote part of it.
  if (trouble === 'wrong_key') return new KeyRefused('model', advice);
  return new Failure(trouble === 'context_overflow' ? trouble : 'model', advice + quote(words, secrets, url));
}
