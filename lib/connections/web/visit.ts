import { exchangeWatched, type WatchedAnswer } from '../console/redirects.ts';

const TIMEOUT_MS = 20_000;
const MAX_PAGE_BYTES = 5 * 1024 * 1024;

export type Visit = WatchedAnswer;

/** One GET with no cookies, which follows no redirect. */
export function visit(url: URL, signal: AbortSignal): Promise<Visit> {
  return exchangeWatched(url.href, {
    credentials: 'omit',
    headers: { Accept: 'text/html, text/*;q=0.9, application/json;q=0.9, */*;q=0.1' },
    signal,
    timeoutMs: TIMEOUT_MS,
    maxBytes: MAX_PAGE_BYTES,
  });
}
