import { type Browser, browser } from 'wxt/browser';
import { matchPattern } from '../../settings/site-access.ts';
import { type Answer, exchange } from '../console/exchange.ts';

const TIMEOUT_MS = 20_000;
const MAX_PAGE_BYTES = 5 * 1024 * 1024;
const NOTICE_PATIENCE_MS = 1000;

export interface Visit extends Answer {
  /** Where a redirect leads. */
  location?: string;
  /** The address that answered. */
  ip?: string;
}

type Notice = Pick<Visit, 'location' | 'ip'>;
type Details = Browser.webRequest.OnResponseStartedDetails & { redirectUrl?: string };

/** One GET with no cookies, which follows no redirect. `fetch` hides where one leads, so `webRequest` is asked. */
export async function visit(url: URL, signal: AbortSignal): Promise<Visit> {
  const { promise: noticed, resolve } = Promise.withResolvers<Notice>();
  const listener = ({ url: asked, tabId, redirectUrl, ip }: Details): void => {
    if (asked === url.href && tabId < 0) resolve({ location: redirectUrl, ip });
  };
  const events = [browser.webRequest.onBeforeRedirect, browser.webRequest.onResponseStarted];
  for (const event of events) event.addListener(listener, { urls: [matchPattern(url.href)] });
  try {
    // An answer from the browser shows that it has the listeners.
    await browser.runtime.getPlatformInfo();
    const answer = await exchange(url.href, {
      credentials: 'omit',
      headers: { Accept: 'text/html, text/*;q=0.9, application/json;q=0.9, */*;q=0.1' },
      signal,
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_PAGE_BYTES,
    });
    setTimeout(() => resolve({}), NOTICE_PATIENCE_MS);
    return { ...answer, ...(await noticed) };
  } finally {
    for (const event of events) event.removeListener(listener);
  }
}
