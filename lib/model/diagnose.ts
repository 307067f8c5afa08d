import OpenAI, { type APIError } from 'openai';
import { Failure } from '../domain/failure.ts';
import type { Provider, ProviderSecrets } from '../domain/model.ts';
import { retryAfterMs } from '../domain/retry.ts';
import { CutShort, NotAModelApi, Silence } from './stream.ts';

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

export type Trouble =
  | 'down'
  | 'slow'
  | 'cut_short'
  | 'wrong_address'
  | 'redirected'
  | 'wrong_key'
  | 'forbidden'
  | 'no_credit'
  | 'rate_limited'
  | 'unknown_model'
  | 'no_tools'
  | 'context_overflow'
  | 'output_limit_too_high'
  | 'server_error'
  | 'refused'
  | 'failed';

export interface Diagnosis {
  trouble: Trouble;
  status?: number;
  /** The server's own words, which may hold the key. */
  words: string;
  retryAfterMs?: number;
  silentMinutes?: number;
}

/** Servers agree on little: a missing tool parser is a 400, 404 or 500, and a wrong key can be a 400. */
const SIGNS: [Trouble, RegExp][] = [
  [
    'no_credit',
    /insufficient.(quota|credit|balance|funds)|credit balance|more credits|budget.{0,200}exceeded|exceeded.{0,200}budget/i,
  ],
  [
    'context_overflow',
    /context.length.exceeded|exceed.{0,44}context|context.(length|size|window|limit).{0,60}(exceed|only|is \d)|maximum (context|model) length|greater than the context|prompt is too long|input is too long|input token count.{0,200}exceeds/i,
  ],
  ['output_limit_too_high', /max_(\w{1,30}_)?tokens.{0,60}(too large|less than|at most|maximum allowed|valid range)/i],
  [
    'no_tools',
    /not support (tool|function)|support tool use|enable-auto-tool-choice|requires --jinja|(tools?|tool (use|calling)|function calling)\W* (is|are) not (supported|enabled)|(parameter|argument supplied): \W?tools\b/i,
  ],
  ['wrong_key', /(invalid|incorrect|valid).api.key|api.key.(not valid|invalid|expired)/i],
  [
    'unknown_model',
    /model.?not.?found|DeploymentNotFound|(invalid|unknown|no such) model|not a valid model|no models? loaded|\bmodels?\b.{0,100}(not found|not exist)|not_found_error model:/i,
  ],
];

const BY_STATUS: Record<number, Trouble> = {
  401: 'wrong_key',
  402: 'no_credit',
  403: 'forbidden',
  404: 'wrong_address',
  405: 'wrong_address',
  408: 'server_error',
  413: 'context_overflow',
  429: 'rate_limited',
};

interface ErrorBody {
  message?: unknown;
  detail?: unknown;
  code?: unknown;
  error?: ErrorBody;
  /** OpenRouter passes on its upstream's words here. */
  metadata?: { raw?: unknown };
}

/** Gemini wraps its error in a list. */
const bodyOf = ({ error }: APIError): ErrorBody | undefined => (Array.isArray(error) ? error[0]?.error : error);

function wordsOf(body: ErrorBody | undefined, message: string): string {
  const text = message.replace(/^\d{3} (status code \(no body\))?/, '');
  // A proxy's HTML page says nothing that its status does not.
  const words =
    body?.metadata?.raw ?? body?.message ?? body?.detail ?? body ?? (text.trimStart().startsWith('<') ? '' : text);
  return typeof words === 'string' ? words : JSON.stringify(words);
}

const STATUS_NAMES: [number, RegExp][] = [
  [429, /rate.?limit|too.many.requests|resource.exhausted|throttl/i],
  [503, /overloaded|unavailable|at capacity|bad gateway|timed.?out|timeout/i],
  [500, /server_error|api_error|internal.(server.)?error/i],
];

/** An error inside a stream came with a 200, and gives its real status as a number or by name. */
function statusWithin(body: ErrorBody | undefined, text: string): number | undefined {
  const code = Number(body?.code);
  return code >= 400 && code < 600 ? code : STATUS_NAMES.find(([, name]) => name.test(text))?.[0];
}

const UNIT_MS: Record<string, number> = { ms: 1, milli: 1, s: 1000, m: 60_000, h: 3_600_000 };
const WAIT =
  /(?:retryDelay|(?:retry|try again) (?:in|after))\W{1,6}((?:\d{1,6}(?:\.\d{1,9})? ?(?:ms|milli|[smh])){1,3})/i;

/** A wait that an error's body names: `"retryDelay": "34s"`, "try again in 1m2.5s" or "retry after 20 seconds". */
function waitWithin(text: string): number | undefined {
  const parts = WAIT.exec(text)?.[1]
    ?.toLowerCase()
    .matchAll(/([\d.]{1,16}) ?([a-z]{1,5})/g);
  return (
    parts && Math.ceil([...parts].reduce((ms, [, amount, unit = '']) => ms + Number(amount) * (UNIT_MS[unit] ?? 0), 0))
  );
}

function byStatus(status?: number): Trouble {
  if (!status) return 'failed';
  if (status < 400) return 'redirected';
  return BY_STATUS[status] ?? (status >= 500 ? 'server_error' : 'refused');
}

/** What went wrong with a request. An error that is not about the request is thrown again. */
export function diagnose(error: unknown): Diagnosis {
  if (error instanceof Silence) return { trouble: 'slow', words: '', silentMinutes: error.minutes };
  if (error instanceof CutShort) return { trouble: 'cut_short', words: '' };
  if (error instanceof NotAModelApi) return { trouble: 'wrong_address', words: '' };
  if (error instanceof OpenAI.APIConnectionError) return { trouble: 'down', words: '' };
  if (!(error instanceof OpenAI.APIError)) throw error;
  const body = bodyOf(error);
  const words = wordsOf(body, error.message);
  const whole = JSON.stringify(body ?? words).slice(0, 8000);
  const status = error.status ?? statusWithin(body, whole);
  const evidence = `${error.code} ${error.type} ${words.slice(0, 2000)}`;
  const trouble = SIGNS.find(([, sign]) => sign.test(evidence))?.[0] ?? byStatus(status);
  return { trouble, status, words, retryAfterMs: retryAfterMs(error.headers) ?? waitWithin(whole) };
}
