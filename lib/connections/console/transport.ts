import type { HttpRequest } from '../../catalog/request.ts';
import { parseBody } from '../../catalog/results/parse-body.ts';
import type { Access, Outcome } from '../../domain/effect.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { readToken, requireToken, tokenHeaders } from './credentials.ts';
import { csrfHeaders, forgetCsrfToken } from './csrf.ts';
import { type Answer, type ExchangeOptions, exchange, exchangePatiently } from './exchange.ts';
import { nextInHeaders } from './next-in-headers.ts';
import { leadsToSignIn, saysSignedOut, signedOut } from './signed-out.ts';
import { addressOf, requireConsent, type Site } from './site.ts';

const LOOK_TIMEOUT_MS = 15_000;
const GATEWAY_FAULTS = [502, 503, 504];

/** For each installation, the last GET that worked. */
const witnesses = new Map<string, string>();

/** A GET of our own, such as for the document, with whatever credentials there are. */
export async function look(site: Site, url: string, options: ExchangeOptions = {}): Promise<Answer> {
  await requireConsent(site.installation, url);
  const headers = { ...options.headers, ...tokenHeaders(site, url, await readToken(site)) };
  return exchangePatiently(url, { timeoutMs: LOOK_TIMEOUT_MS, ...options, headers });
}

/** For an address that neither redirects nor fails of itself: any such answer is about the sign-in or the console. */
export function requireServed(site: Site, answer: Answer): Answer {
  if (saysSignedOut(site, answer) || leadsToSignIn(answer)) throw signedOut(site);
  if (GATEWAY_FAULTS.includes(answer.status)) {
    throw new Failure('unreachable', `${site.installation.name} is not available: it answers HTTP ${answer.status}.`);
  }
  return answer;
}

/** A browser hides where a redirect leads, so we ask an address that is known not to redirect while signed in. */
async function signInHasEnded(site: Site, isRead: boolean): Promise<boolean> {
  const { installation, profile } = site;
  const known = profile?.identity ? addressOf(site, profile.identity.path) : witnesses.get(installation.id);
  // A write may redirect because it worked, so it needs evidence. A read loses nothing by waiting for a sign-in.
  const witness = known ?? (isRead ? undefined : installation.documentUrl);
  if (!witness) return isRead;
  const answer = await look(site, witness).catch(() => undefined);
  return answer !== undefined && (saysSignedOut(site, answer) || leadsToSignIn(answer));
}

function outcomeOf(answer: Answer, url: string, isRead: boolean): Outcome {
  const { status: httpStatus, headers } = answer;
  if (httpStatus === 0) {
    return {
      status: isRead ? 'failed' : 'unknown',
      data: 'The console answered with a redirect, which was not followed.',
    };
  }
  const data = parseBody(answer.bytes, headers.get('content-type') ?? '');
  // A gateway that gave up waiting does not know what the console went on to do.
  const failure = !isRead && (httpStatus === 502 || httpStatus === 504) ? 'unknown' : 'failed';
  const count = headers.get('x-total-count') ?? headers.get('x-total') ?? '';
  const next = nextInHeaders(headers);
  const named = answer.ok && headers.get('location');
  const location = named && URL.parse(named, url)?.href;
  return {
    status: answer.ok ? 'done' : failure,
    httpStatus,
    data,
    ...(/^\d+$/.test(count) && { total: Number(count) }),
    ...(next !== undefined && { next }),
    ...(location && { location }),
  };
}

function addressWithin(apiBase: string, target: string): string {
  const url = URL.parse(apiBase + target)?.href ?? '';
  if (url.startsWith(new URL(`${apiBase}/`).href)) return url;
  throw new Failure('refused', "That address is outside the console's API.");
}

/** Throws only when the request surely had no effect. */
export async function sendRequest(
  site: Site,
  { target, ...request }: HttpRequest,
  access: Access,
  signal: AbortSignal,
): Promise<Outcome> {
  const { id, apiBase = id } = site.installation;
  const isRead = access === 'read';
  const url = addressWithin(apiBase, target);
  await requireConsent(site.installation, url);
  const token = await requireToken(site);
  const csrf = request.method === 'GET' ? {} : await csrfHeaders(site, url, token);
  const options = { ...request, headers: { ...request.headers, ...csrf, ...tokenHeaders(site, url, token) }, signal };
  signal.throwIfAborted();
  let answer: Answer;
  try {
    answer = await (isRead ? exchangePatiently : exchange)(url, options);
  } catch (error) {
    if (isRead) throw error;
    return {
      status: 'unknown',
      data: signal.aborted ? 'Stopped before the console answered.' : toProblem(error).message,
    };
  }
  if (answer.status === 401 || answer.status === 403) forgetCsrfToken(site);
  if (saysSignedOut(site, answer) || (leadsToSignIn(answer) && (await signInHasEnded(site, isRead)))) {
    throw signedOut(site);
  }
  if (isRead && request.method === 'GET' && answer.ok && !leadsToSignIn(answer)) witnesses.set(id, url);
  return outcomeOf(answer, url, isRead);
}
