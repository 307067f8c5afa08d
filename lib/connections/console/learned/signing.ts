// The headers with which a page signs its calls. Their values stay in `storage.session`.
import { browser } from 'wxt/browser';
import { phraseOf } from '../../../catalog/words.ts';
import type { Installation } from '../../../domain/installation.ts';
import { decodeText } from '../../../domain/secret-slots.ts';
import { GENERATED, isSecretName } from '../../../domain/secrets.ts';
import { readCookie, signInOf } from '../credentials.ts';
import type { Site } from '../site.ts';
import type { PageRequest } from './shapes.ts';
import { type Learned, learnsFromPage, readLearned } from './store.ts';

type HeaderValues = Record<string, string>;

const SIGNS = /auth|[cx]srf|forgery|session|nonce|\brequested (with|by)\b/;
/** The browser's own, and those that describe, trace or route one request. */
const NEVER_SIGNS =
  /^(accept|content-|sec-|if-|proxy-|access-control-)|^(user-agent|origin|referer|cookie|host|range|priority|pragma|cache-control|connection|dnt|baggage|b3)$|trace|span|(request|correlation)-?id|idempoten|version|method|override|forwarded|rewrite|original|sudo|impersonat/;
const MAX_HEADERS = 8;
const MAX_VALUE_LENGTH = 8192;
/** A shorter value, such as `1`, may be in a cookie by chance, and would spoil results if it were redacted. */
const MIN_SECRET_LENGTH = 8;

const slotOf = ({ id }: Installation): string => `console-signing:${id}`;
const isNamedSo = (name: string): boolean => isSecretName(name) || SIGNS.test(phraseOf(name));

async function readValues(installation: Installation): Promise<HeaderValues> {
  const slot = slotOf(installation);
  return ((await browser.storage.session.get(slot))[slot] as HeaderValues | undefined) ?? {};
}

/** Forgets every value, or those of the headers with such a name. */
export async function forgetSigning(installation: Installation, names = /./): Promise<void> {
  const kept = Object.entries(await readValues(installation)).filter(([name]) => !names.test(name));
  const slot = slotOf(installation);
  await (kept.length > 0
    ? browser.storage.session.set({ [slot]: Object.fromEntries(kept) })
    : browser.storage.session.remove(slot));
}

/** Chromium lists no cookies for a permission that names a port. One that a page repeats is one that it can read. */
async function cookiesIn(tabId: number): Promise<[string, string][] | undefined> {
  const [frame] = await browser.scripting
    .executeScript({ target: { tabId }, func: () => document.cookie, injectImmediately: true })
    .catch(() => []);
  return frame?.result?.split('; ').map((pair) => [pair.split('=', 1)[0] ?? '', pair.slice(pair.indexOf('=') + 1)]);
}

/** By installation and header: the last value that was looked at, and found to sign nothing. */
const passedOver = new Map<string, string>();
/** Likewise: how many more times to look for its cookie, which may have changed or been out of reach during a load. */
const looksLeft = new Map<string, number>();
const MORE_LOOKS = 3;

/**
 * Keeps the newest value of each header that signs, and gives what may be stored of those that changed. A header
 * signs if its name says so, if it repeats a cookie, or if it holds the same random text twice running.
 */
export async function learnSigning(
  installation: Installation,
  requests: readonly PageRequest[],
): Promise<Learned['signing']> {
  const sent = requests.flatMap(({ headers, tabId }) =>
    Object.entries(headers)
      .filter(([name, value]) => !NEVER_SIGNS.test(name) && value !== '' && value.length <= MAX_VALUE_LENGTH)
      .map(([name, value]) => ({ name, value, tabId })),
  );
  if (sent.length === 0) return {};
  const [values, { signing }] = await Promise.all([readValues(installation), readLearned(installation)]);
  const found: Learned['signing'] = {};
  let changed = false;
  for (const [name, uses] of Map.groupBy(sent, (one) => one.name)) {
    const { value, tabId } = uses.at(-1) as (typeof sent)[number];
    const isKnown = Object.hasOwn(values, name);
    const key = `${installation.id} ${name}`;
    const looks = values[name] === value ? (looksLeft.get(key) ?? 0) : MORE_LOOKS + 1;
    if (looks === 0 || (!isKnown && Object.keys(values).length >= MAX_HEADERS)) continue;
    const previous = passedOver.get(key);
    const isSteady = (uses.at(-2)?.value ?? previous) === value && GENERATED.test(value) && !/id$/.test(name);
    const cookies = value.length >= MIN_SECRET_LENGTH && value !== previous ? await cookiesIn(tabId) : undefined;
    const [cookie] = cookies?.find(([, held]) => held === value || decodeText(held) === value) ?? [];
    // A page also repeats the cookie that holds its language or its open project.
    const repeatsSecret =
      cookie !== undefined &&
      (isNamedSo(cookie) || !/id$|lang|locale|zone|project|tenant|org|workspace|team/.test(name));
    if (isKnown || isNamedSo(name) || repeatsSecret || isSteady) {
      values[name] = value;
      found[name] = { cookie: cookie ?? signing[name]?.cookie };
      looksLeft.set(key, found[name].cookie ? 0 : looks - 1);
      changed = true;
    } else passedOver.set(key, value);
  }
  if (changed) await browser.storage.session.set({ [slotOf(installation)]: values });
  return found;
}

/** What the page would sign a request to `url` with. A cookie is read afresh, since consoles renew them. */
export async function signingHeaders(site: Site, url: string): Promise<HeaderValues> {
  const { installation } = site;
  if (!learnsFromPage(installation) || new URL(url).origin !== installation.origin) return {};
  const [{ signing }, values] = await Promise.all([readLearned(installation), readValues(installation)]);
  const signIn = signInOf(site);
  const chosen = signIn.kind === 'cookie' ? undefined : (signIn.header ?? 'authorization').toLowerCase();
  const headers = Object.entries(signing).map(async ([name, { cookie }]) => {
    const held = cookie && (await readCookie(url, cookie));
    const value = cookie ? held && (held === values[name] ? held : decodeText(held)) : values[name];
    return name !== chosen && value && /^[\x20-\x7e]+$/.test(value) ? [[name, value]] : [];
  });
  return Object.fromEntries((await Promise.all(headers)).flat());
}

/** For redaction: each value, and each without the word before it. */
export async function signingValues(site: Site): Promise<string[]> {
  const { installation } = site;
  if (!learnsFromPage(installation)) return [];
  const all = await Promise.all([readValues(installation), signingHeaders(site, `${installation.id}/`)]);
  return all
    .flatMap((headers) => Object.entries(headers))
    .filter(([name]) => !name.includes('requested-'))
    .map(([, value]) => value.replace(/^[a-z]+ +/i, ''))
    .filter(({ length }) => length >= MIN_SECRET_LENGTH);
}
