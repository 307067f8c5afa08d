import { type Browser, browser } from 'wxt/browser';
import { objectAt } from '../../domain/json.ts';
import { decodeText } from '../../domain/secret-slots.ts';
import type { Catalog } from '../../openapi/operation.ts';
import { matchPattern } from '../../settings/site-access.ts';
import type { Site } from './site.ts';

/** Redacting a shorter value wherever it stands, such as "dark" or "en", would spoil results. */
const MIN_LENGTH = 8;
const SIGNS_IN = /sess|auth|token|[cx]srf|sid$|jwt|login|key|secret/i;
/** A page keeps its place and its settings in cookies too, and their values are the console's ids and names. */
const PREFERENCE =
  /project|workspace|org|tenant|team|user(?:_?(?:id|name))?$|last|recent|selected|current|active|theme|mode|lang|locale|tz|zone|view|sort|tab|sidebar|redirect|return/i;
const NAME_OR_ID =
  /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d{1,10}|\p{L}{1,13}|[\p{L}\d]{0,15}(?:[-_/%@. ][\p{L}\d]{0,15}){1,20})$/iu;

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
    for (const pair of header.split('; ')) if (pair.length >= MIN_LENGTH) names.add(pair.split('=')[0] ?? '');
  };
  const ownRequests = { urls: [matchPattern(origin)], tabId: -1 };
  browser.webRequest.onSendHeaders.addListener(note, ownRequests, ['requestHeaders', 'extraHeaders']);
  // An answer from the browser shows that it has the listener.
  await browser.runtime.getPlatformInfo();
}

/** The values of the console's cookies, but for those in which its page keeps a setting or the id of what is open. */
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
  const isPreference = ({ name, value, httpOnly }: Browser.cookies.Cookie): boolean =>
    !httpOnly && !named.includes(name) && !SIGNS_IN.test(name) && PREFERENCE.test(name) && NAME_OR_ID.test(value);
  const values = found.flat().flatMap((cookie) => {
    if (!cookie?.value || isPreference(cookie)) return [];
    const { name, value, httpOnly } = cookie;
    return value.length < MIN_LENGTH && (httpOnly || SIGNS_IN.test(name)) ? `${name}=${value}` : value;
  });
  // The server may log a value as it read it: unquoted and decoded.
  const spellings = values.flatMap((value) => [value, decodeText(value.replaceAll('"', ''))]);
  return [...new Set(spellings.filter(({ length }) => length >= MIN_LENGTH))];
}
