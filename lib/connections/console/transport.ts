import { parseBody } from '../../catalog/results/parse-body.ts';
import type { Access, Outcome } from '../../domain/effect.ts';
import { Failure, GATEWAY_FAULTS, toProblem } from '../../domain/failure.ts';
import type { HttpRequest } from '../../openapi/request.ts';
import { changeInstallation } from '../../settings/installations.ts';
import { readToken, requireToken, signInOf, tokenHeaders } from './credentials.ts';
import { csrfHeaders, forgetCsrfToken } from './csrf.ts';
import { type Answer, type ExchangeOptions, exchange, exchangePatiently, isHtml } from './exchange.ts';
import { forgetSigning, signingHeaders } from './learned/signing.ts';
import { redirectTarget, withOtherEnding } from './redirects.ts';
import { addressOf, basesFor, mayReach, requireConsent, type Site } from './site.ts';

const LINK = /<([^<>]*)>([^<]*)/g;
const RELATIONS = /;\s*rel\s*=\s*("[^"]*"|[^\s;,]+)/i;
const NEXT_HEADER = /^(x-)?(pagination-)?(next-(page|offset|cursor|(page-)?token)|continuation-token)$/;

/** What a response's headers say of the page after it. */
export function nextInHeaders(headers: Headers): Outcome['next'] {
  const links = [...(headers.get('link') ?? '').matchAll(LINK)].map(([, address = '', attributes = '']) => ({
    address,
    attributes,
    relations: RELATIONS.exec(attributes)?.[1] ?? '',
  }));
  const link = links.find(({ relations }) => /(^|[" ])next([" ]|$)/i.test(relations));
  // Sentry always links a next page, and says there whether it holds anything.
  if (link) return /results="false"/.test(link.attributes) ? false : { link: link.address };
  const [name, value] = [...headers].find(([one]) => NEXT_HEADER.test(one)) ?? [];
  if (name) return value ? { [/(page|offset)$/.exec(name)?.[0] ?? 'cursor']: value } : false;
  // Links to earlier pages alone mark the last one.
  return links.some(({ relations }) => /\bprev(ious)?\b/i.test(relations)) ? false : undefined;
}

const INSPECTED_BYTES = 200_000;
const LOGIN_PAGE =
  /<input[^>]{0,300}type=["']?password|<title[^>]{0,100}>[^<]{0,100}\b(sign|log)[ -]?(in|on)\b|name=["']?SAMLRequest/i;
/** FastAPI and Django REST framework say these with a 403. */
const NOBODY_THERE = /"(Not authenticated|Authentication credentials were not provided\.)"/;

const beginning = ({ bytes }: Answer): string => new TextDecoder().decode(bytes.subarray(0, INSPECTED_BYTES));

/** The console says outright that nobody is signed in. */
function saysSignedOut({ profile }: Site, answer: Answer): boolean {
  if (answer.status === 401 || (answer.status === 403 && NOBODY_THERE.test(beginning(answer)))) return true;
  return (profile?.signedOut ?? []).some(
    ({ status, text }) => status === answer.status && beginning(answer).includes(text),
  );
}

/** What a sign-in proxy answers, but also what a few operations do of themselves. */
function leadsToSignIn(answer: Answer): boolean {
  return answer.status === 0 || (isHtml(answer) && LOGIN_PAGE.test(beginning(answer)));
}

export function signedOut(site: Site): Failure {
  const { name } = site.installation;
  const { kind } = signInOf(site);
  if (kind === 'token') {
    return new Failure('signed_out', `${name} refused the token. Sign in again, or paste a new one in its settings.`);
  }
  const isGuess = kind === 'cookie' && !site.profile;
  const hint = isGuess ? " If you are signed in, it may need a token: choose one in this console's settings." : '';
  return new Failure('signed_out', `Sign in again to ${name}.${hint}`);
}

const LOOK_TIMEOUT_MS = 15_000;
const PAGE_START_BYTES = 2000;

/** For each installation, the last GET that worked. */
const witnesses = new Map<string, string>();

/** A GET of our own, such as for the document, with whatever credentials there are. */
export async function look(site: Site, url: string, options: ExchangeOptions = {}): Promise<Answer> {
  await requireConsent(site.installation, url);
  const [signed, token] = await Promise.all([signingHeaders(site, url), readToken(site)]);
  const headers = { ...options.headers, ...signed, ...tokenHeaders(site, url, token) };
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

/** Many servers answer any address that they do not know with their app. */
function isAppPage(answer: Answer): boolean {
  const start = new TextDecoder().decode(answer.bytes.subarray(0, PAGE_START_BYTES));
  const isLabelled = isHtml(answer) || !answer.headers.has('content-type');
  return isLabelled && start.trimStart().startsWith('<') && /<(!doctype html|html|head|body|script)\b/i.test(start);
}

function outcomeOf(answer: Answer, { mayBePage, wantedHeaders = [] }: HttpRequest, isRead: boolean): Outcome {
  const { status: httpStatus, headers } = answer;
  const doubt = isRead ? 'failed' : 'unknown';
  if (httpStatus === 0) return { status: doubt, data: 'The console answered with a redirect, which was not followed.' };
  if (answer.ok && !mayBePage && isAppPage(answer)) {
    const cause = 'This version may lack the operation, or the API address in its settings may be wrong.';
    return { status: doubt, httpStatus, data: `The console answered with a web page, not with data. ${cause}` };
  }
  const data = parseBody(answer.bytes, headers.get('content-type') ?? '');
  // A gateway that gave up waiting does not know what the console went on to do.
  const failure = !isRead && (httpStatus === 502 || httpStatus === 504) ? 'unknown' : 'failed';
  const count = headers.get('x-total-count') ?? headers.get('x-total') ?? '';
  const next = nextInHeaders(headers);
  const named = answer.ok && headers.get('location');
  const location = named && URL.parse(named, answer.url)?.href;
  const reported = answer.ok ? [...headers].filter(([name]) => wantedHeaders.includes(name)) : [];
  return {
    status: answer.ok ? 'done' : failure,
    httpStatus,
    data,
    ...(/^\d+$/.test(count) && { total: Number(count) }),
    ...(next !== undefined && { next }),
    ...(location && { location }),
    ...(reported.length > 0 && { headers: Object.fromEntries(reported) }),
  };
}

function addressWithin(apiBase: string, target: string): string {
  const url = URL.parse(apiBase + target)?.href ?? '';
  if (url.startsWith(new URL(`${apiBase}/`).href)) return url;
  throw new Failure('refused', "That address is outside the console's API.");
}

async function reachableBase({ installation }: Site, request: HttpRequest): Promise<string> {
  const bases = basesFor(installation, request);
  for (const base of bases) if (await mayReach(installation, base)) return base;
  const [first] = bases;
  if (!first) throw new Failure('refused', "This operation's server is not a web address.");
  if (request.servers) {
    const { origin } = new URL(first);
    const { id, wantedOrigins = [] } = installation;
    await changeInstallation(id, { wantedOrigins: [...new Set([...wantedOrigins, origin])] });
    throw new Failure(
      'refused',
      `This operation is served by ${origin}. The person can allow that address in this console's settings.`,
    );
  }
  await requireConsent(installation, first);
  return first;
}

/** The request's headers, under those of the sign-in. A credential goes only to the console and its API. */
async function headersFor(site: Site, url: string, { method, headers }: HttpRequest): Promise<Record<string, string>> {
  const { id, apiBase = id } = site.installation;
  const token = await requireToken(site);
  const isOwn = [id, apiBase].some((address) => new URL(address).origin === new URL(url).origin);
  const csrf = method === 'GET' || !isOwn ? {} : await csrfHeaders(site, url, token);
  const signed = await signingHeaders(site, url);
  // What the page sends outranks a convention, and a profile outranks both.
  const proofs = site.profile?.csrf ? [signed, csrf] : [csrf, signed];
  const entries = [headers, ...proofs, tokenHeaders(site, url, token)].flatMap((some) => Object.entries(some));
  // `fetch` would join two spellings of one name.
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value]));
}

/** Follows one kind of redirect: to the same path with or without a final slash, where that is the same operation. */
async function read(url: string, options: ExchangeOptions, { slashMatters }: HttpRequest): Promise<Answer> {
  const answer = await exchangePatiently(url, options);
  const target = answer.status === 0 && !slashMatters && (await redirectTarget(url, answer, options));
  const same = target && withOtherEnding(url, target);
  return same ? exchangePatiently(same, options) : answer;
}

const FORGERY_CHECK = /[cx]srf|forgery|authenticity/i;
const FAULT = /missing|invalid|fail|mismatch|not match|expired|incorrect|required|verify|not (set|found|valid)/i;

/** Consoles refuse a request that lacks their anti-forgery header as they refuse a person who lacks the right. */
function isTakenForForged(answer: Answer): boolean {
  if (![400, 403, 419, 422].includes(answer.status)) return false;
  const shown = beginning(answer).replace(/<script[\s\S]*?(<\/script>|$)|<[^<>]*>/gi, '\n');
  return shown.split('\n').some((line) => FORGERY_CHECK.test(line) && FAULT.test(line));
}

/** Throws only when the request surely had no effect. */
export async function sendRequest(
  site: Site,
  request: HttpRequest,
  access: Access,
  signal: AbortSignal,
): Promise<Outcome> {
  const { method, target, body } = request;
  const isRead = access === 'read';
  const url = addressWithin(await reachableBase(site, request), target);
  const options = { method, body, headers: await headersFor(site, url, request), signal };
  signal.throwIfAborted();
  let answer: Answer;
  try {
    answer = await (isRead ? read(url, options, request) : exchange(url, options));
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
  if (method !== 'GET' && !site.profile?.csrf && isTakenForForged(answer)) {
    await forgetSigning(site.installation, FORGERY_CHECK);
    const lack = `${site.installation.name} wants its page's anti-forgery header, which has not been seen or has expired`;
    const cure = 'Reload the page, or save anything in the console, and ask again.';
    throw new Failure('refused', `${lack}. Nothing has changed, and this says nothing of the person's rights. ${cure}`);
  }
  if (isRead && method === 'GET' && answer.ok && !leadsToSignIn(answer) && !request.servers)
    witnesses.set(site.installation.id, answer.url);
  return outcomeOf(answer, request, isRead);
}
