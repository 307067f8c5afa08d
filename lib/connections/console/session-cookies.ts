import { type Browser, browser } from 'wxt/browser';
import { objectAt } from '../../catalog/document/fields.ts';
import type { Catalog } from '../../catalog/operation.ts';
import { matchPattern } from '../../settings/site-access.ts';
import type { Site } from './site.ts';

const USUAL_NAMES = `session sessionid session_id sid connect.sid token _token access_token auth_token jwt JSESSIONID
  PHPSESSID laravel_session`.split(/\s+/);
/** Shorter cookies are preferences, and redacting "dark" or "en" by value would spoil results. */
const MIN_LENGTH = 16;

/** By origin: the names of the cookies that our own requests have carried. */
const sentNames = new Map<string, Set<string>>();

const apiUrl = ({ installation }: Site): URL => new URL(`${installation.apiBase ?? installation.id}/`);

/**
 * Chromium lists a cookie only to an extension that may reach its whole domain on the default port, and we ask for just
 * the console's origin. It does give a cookie by name, so we note the names that are sent.
 */
export async function watchCookies(site: Site): Promise<void> {
  const { origin } = apiUrl(site);
  if (import.meta.env.FIREFOX || sentNames.has(origin)) return;
  const names = new Set<string>();
  sentNames.set(origin, names);
  const note = ({ requestHeaders }: Browser.webRequest.OnSendHeadersDetails): void => {
    const header = requestHeaders?.find(({ name }) => name.toLowerCase() === 'cookie')?.value ?? '';
    for (const pair of header.split('; ')) if (pair.length > MIN_LENGTH) names.add(pair.split('=')[0] ?? '');
  };
  const ownRequests = { urls: [matchPattern(origin)], tabId: -1 };
  browser.webRequest.onSendHeaders.addListener(note, ownRequests, ['requestHeaders', 'extraHeaders']);
  // An answer from the browser shows that it has the listener.
  await browser.runtime.getPlatformInfo();
}

/** A cookie that the page's scripts can read may hold an ordinary id, so it counts only under a sign-in's name. */
export async function sessionCookies(site: Site, { document }: Catalog): Promise<string[]> {
  const { href: url, origin } = apiUrl(site);
  const schemes = Object.values(objectAt(objectAt(document.components).securitySchemes)).map(objectAt);
  const declared = schemes.filter((scheme) => scheme.in === 'cookie').map(({ name }) => String(name));
  const named = [...declared, ...[site.profile?.identity?.jwtCookie ?? []].flat()];
  const asked = [...new Set([...named, ...(sentNames.get(origin) ?? [])])];
  const found = await Promise.all([
    browser.cookies.getAll({ url }),
    ...asked.map((name) => browser.cookies.get({ url, name })),
  ]);
  const signInNames = [...named, ...USUAL_NAMES];
  const secrets = found.flat().filter((cookie) => cookie && (cookie.httpOnly || signInNames.includes(cookie.name)));
  return [...new Set(secrets.flatMap((cookie) => (cookie && cookie.value.length >= MIN_LENGTH ? cookie.value : [])))];
}
