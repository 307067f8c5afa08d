import { type Browser, browser } from 'wxt/browser';
import { matchPattern } from '../../settings/site-access.ts';
import { type Answer, type ExchangeOptions, exchange } from './exchange.ts';

const NOTICE_PATIENCE_MS = 1000;

export interface WatchedAnswer extends Answer {
  /** Where a redirect leads. */
  location?: string;
  /** The address that answered. */
  ip?: string;
}

type Notice = Pick<WatchedAnswer, 'location' | 'ip'>;
type Details = Browser.webRequest.OnResponseStartedDetails & { redirectUrl?: string };

/** One request, which follows no redirect. `fetch` hides where one leads, so `webRequest` is asked. */
export async function exchangeWatched(url: string, options: ExchangeOptions): Promise<WatchedAnswer> {
  const { promise: noticed, resolve } = Promise.withResolvers<Notice>();
  const listener = ({ url: asked, tabId, redirectUrl, ip }: Details): void => {
    if (asked === url && tabId < 0) resolve({ location: redirectUrl, ip });
  };
  const events = [browser.webRequest.onBeforeRedirect, browser.webRequest.onResponseStarted];
  for (const event of events) event.addListener(listener, { urls: [matchPattern(url)] });
  try {
    // An answer from the browser shows that it has the listeners.
    await browser.runtime.getPlatformInfo();
    const answer = await exchange(url, options);
    setTimeout(() => resolve({}), NOTICE_PATIENCE_MS);
    return { ...answer, ...(await noticed) };
  } finally {
    for (const event of events) event.removeListener(listener);
  }
}

/** Where a read was redirected. Watching every request would slow them all, so one that redirects is asked again. */
export async function redirectTarget(url: string, answer: Answer, options: ExchangeOptions): Promise<URL | undefined> {
  const location = answer.headers.get('location') ?? (await exchangeWatched(url, options)).location;
  return location === undefined ? undefined : (URL.parse(location, url) ?? undefined);
}

/**
 * The address to read instead, when a redirect only adds or removes a final slash. It keeps our own scheme, port and
 * query, since a server behind a proxy that adds TLS names itself by http.
 */
export function withOtherEnding(url: string, target: URL): string | undefined {
  const own = new URL(url);
  const other = own.pathname.endsWith('/') ? own.pathname.slice(0, -1) : `${own.pathname}/`;
  const isSameHost = target.host === own.host || (target.hostname === own.hostname && target.port === '');
  // Servers write the target with their own choice of escapes.
  const plain = (path: string): string => path.replace(/%(?!2f|25)[2-7][\da-f]/gi, decodeURIComponent);
  return isSameHost && plain(target.pathname) === plain(other) ? own.origin + other + own.search : undefined;
}
