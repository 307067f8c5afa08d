import type { Outcome } from '../../domain/effect.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { hasAccess } from '../../settings/site-access.ts';
import { isHtml } from '../console/exchange.ts';
import { exchangeWatched, type WatchedAnswer } from '../console/redirects.ts';
import type { ReadablePage, RunOffscreen } from '../offscreen-tasks.ts';
import { type AddressRules, checkAddress, checkAnswerer } from './address-rules.ts';

const TIMEOUT_MS = 20_000;
const MAX_PAGE_BYTES = 5 * 1024 * 1024;

export type Visit = WatchedAnswer;

/** One GET with no cookies, which follows no redirect. */
function visit(url: URL, signal: AbortSignal): Promise<Visit> {
  return exchangeWatched(url.href, {
    credentials: 'omit',
    headers: { Accept: 'text/html, text/*;q=0.9, application/json;q=0.9, */*;q=0.1' },
    signal,
    timeoutMs: TIMEOUT_MS,
    maxBytes: MAX_PAGE_BYTES,
  });
}

const MAX_REDIRECTS = 5;

export interface OpenedPage extends ReadablePage {
  url: string;
}

async function contentOf(answer: Visit, url: URL, offscreen: RunOffscreen, signal: AbortSignal): Promise<ReadablePage> {
  const type = answer.headers.get('content-type') ?? 'text/plain';
  if (!/^text\/|json|xml|yaml/i.test(type)) throw new Failure('refused', `This is not text but ${type.slice(0, 80)}.`);
  const text = new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]).decode(answer.bytes);
  return isHtml(answer) ? offscreen('read_html', { html: text, url: url.href }, signal) : { title: '', text };
}

function checkRedirect({ location }: Visit, from: URL, rules: AddressRules): URL {
  if (!location) throw new Failure('refused', `${from.host} answered with a redirect that could not be checked.`);
  try {
    return checkAddress(location, rules);
  } catch (error) {
    throw new Failure('refused', `The page redirects to an address that was not opened. ${toProblem(error).message}`);
  }
}

const isSameSite = (from: URL, to: URL): boolean =>
  to.origin === from.origin || (to.protocol === 'https:' && to.host === from.host);

/** Follows redirects within the site. One to another site becomes a new call, which passes the gate like any other. */
export async function openPage(
  address: string,
  rules: AddressRules,
  offscreen: RunOffscreen,
  signal: AbortSignal,
): Promise<Outcome> {
  let url = checkAddress(address, rules);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const answer = await visit(url, signal);
    checkAnswerer(url, answer.ip, rules);
    if (answer.ok) {
      const page: OpenedPage = { url: url.href, ...(await contentOf(answer, url, offscreen, signal)) };
      return { status: 'done', data: page };
    }
    if (answer.status !== 0) return { status: 'failed', data: `${url.host} answered HTTP ${answer.status}.` };
    const next = checkRedirect(answer, url, rules);
    if (!isSameSite(url, next) || !(await hasAccess(next.href))) {
      return { status: 'failed', data: `This page has moved to ${next.href} Open that address to read it.` };
    }
    url = next;
  }
  return { status: 'failed', data: `${url.host} redirected more than ${MAX_REDIRECTS} times.` };
}
