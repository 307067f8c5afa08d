import OpenAI, { type APIError } from 'openai';
import { CutShort, NotAModelApi, Silence } from './stream.ts';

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
  error?: ErrorBody;
  /** OpenRouter passes on its upstream's words here. */
  metadata?: { raw?: unknown };
}

function wordsOf({ error, message }: APIError): string {
  // Gemini wraps its error in a list.
  const body: ErrorBody | undefined = Array.isArray(error) ? error[0]?.error : error;
  const text = message.replace(/^\d{3} (status code \(no body\))?/, '');
  // A proxy's HTML page says nothing that its status does not.
  const words =
    body?.metadata?.raw ?? body?.message ?? body?.detail ?? body ?? (text.trimStart().startsWith('<') ? '' : text);
  return typeof words === 'string' ? words : JSON.stringify(words);
}

function retryAfterMs(headers?: Headers): number | undefined {
  const exact = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  const after = headers?.get('retry-after') || 'absent';
  const ms = [exact, Number(after) * 1000, Date.parse(after) - Date.now()].find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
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
  const words = wordsOf(error);
  const evidence = `${error.code} ${error.type} ${words.slice(0, 2000)}`;
  const trouble = SIGNS.find(([, sign]) => sign.test(evidence))?.[0] ?? byStatus(error.status);
  return { trouble, status: error.status, words, retryAfterMs: retryAfterMs(error.headers) };
}
