import { browser } from 'wxt/browser';
import { objectAt } from '../../../catalog/document/fields.ts';
import type { ConsoleSession } from '../session.ts';

const USUAL_NAMES = `session sessionid session_id sid connect.sid token _token access_token auth_token jwt JSESSIONID
  PHPSESSID laravel_session`.split(/\s+/);
/** Shorter values would also be found in innocent text. */
const MIN_LENGTH = 16;

/** By origin: the names of the cookies that our own requests have carried. */
const sentNames = new Map<string, Set<string>>();

/** Firefox lists a host's cookies itself, so only Chromium needs this. */
export function watchSentCookies(): void {
  browser.webRequest.onSendHeaders.addListener(
    ({ url, requestHeaders }) => {
      const header = requestHeaders?.find(({ name }) => name.toLowerCase() === 'cookie')?.value;
      const names = header?.split('; ').map((pair) => pair.split('=')[0] ?? '');
      if (names) sentNames.set(new URL(url).origin, new Set([...(sentNames.get(new URL(url).origin) ?? []), ...names]));
    },
    { urls: ['http://*/*', 'https://*/*'], tabId: -1, types: ['xmlhttprequest'] },
    ['requestHeaders', 'extraHeaders'],
  );
}

/**
 * Chromium lists a host's cookies only to an extension that may reach its default port, and we ask for just the
 * console's own. It does give a cookie by name, so we try those that were sent, are declared or are usual.
 */
export async function sessionCookies({ installation, catalog }: ConsoleSession): Promise<string[]> {
  const schemes = Object.values(objectAt(objectAt(catalog.document.components).securitySchemes)).map(objectAt);
  const declared = schemes.filter((scheme) => scheme.in === 'cookie').map(({ name }) => String(name));
  const url = `${installation.apiBase ?? installation.id}/`;
  const known = [...declared, ...USUAL_NAMES];
  const names = new Set([...known, ...(sentNames.get(new URL(url).origin) ?? [])]);
  const cookies = await Promise.all([...names].map((name) => browser.cookies.get({ url, name })));
  // Another cookie that the page itself can read may hold an ordinary id.
  return cookies.flatMap((cookie) =>
    cookie && (cookie.httpOnly || known.includes(cookie.name)) && cookie.value.length >= MIN_LENGTH ? cookie.value : [],
  );
}
