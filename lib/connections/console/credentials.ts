import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import type { Installation, SignIn, StorageSignIn } from '../../domain/installation.ts';
import { deleteKey, readKey, saveKey } from '../../settings/keys.ts';
import { jsonIn, pick } from './pick.ts';
import { askBriefly, type Site } from './site.ts';

const HEADER_VALUE = /^[\x20-\x7e]+$/;

const tokenId = ({ id }: Installation): string => `console-token:${id}`;
const apiAddress = ({ id, apiBase }: Installation): string => apiBase ?? id;

export function signInOf({ installation, profile }: Site): SignIn {
  return installation.signIn ?? profile?.signIn ?? { kind: 'cookie' };
}

export async function readCookie(url: string, name: string): Promise<string | undefined> {
  return (await browser.cookies.get({ url, name }))?.value;
}

export async function savePastedToken(installation: Installation, token: string): Promise<void> {
  if (token === '') return deleteKey(tokenId(installation));
  if (!HEADER_VALUE.test(token)) throw new Failure('bad_input', 'A token is one line of plain ASCII. Copy it again.');
  await saveKey(tokenId(installation), apiAddress(installation), token);
}

async function readPastedToken(installation: Installation): Promise<string | undefined> {
  return (await readKey(tokenId(installation), apiAddress(installation))) as string | undefined;
}

export async function hasPastedToken(installation: Installation): Promise<boolean> {
  return (await readPastedToken(installation)) !== undefined;
}

export function forgetPageToken(installation: Installation): Promise<void> {
  return browser.storage.session.remove(tokenId(installation));
}

/** The page is the truth, since apps renew their tokens. A copy serves while the tab is loading or gone. */
async function readPageToken(site: Site, { area, key, field }: StorageSignIn): Promise<string | undefined> {
  const id = tokenId(site.installation);
  const stored = await askBriefly(site, (page) => page.ask('read_storage', { area, key }));
  if (!stored) return (await browser.storage.session.get(id))[id] as string | undefined;
  const text = stored.value ?? '';
  const token = field ? pick(jsonIn(text), field) : text.replace(/^"(.*)"$/, '$1');
  if (!token || !HEADER_VALUE.test(token)) return forgetPageToken(site.installation).then(() => undefined);
  await browser.storage.session.set({ [id]: token });
  return token;
}

/** The token without the "Bearer" that people and apps often keep in front of it. */
export async function readToken(site: Site): Promise<string | undefined> {
  const signIn = signInOf(site);
  if (signIn.kind === 'cookie') return undefined;
  const token = await (signIn.kind === 'token' ? readPastedToken(site.installation) : readPageToken(site, signIn));
  return token?.replace(/^(bearer|token) +/i, '');
}

/** Some APIs answer a stranger with empty lists, so a missing token is never left for the console to notice. */
export async function requireToken(site: Site): Promise<string | undefined> {
  const signIn = signInOf(site);
  const token = await readToken(site);
  if (token || signIn.kind === 'cookie' || (signIn.kind === 'storage' && signIn.optional)) return token;
  const { name } = site.installation;
  if (signIn.kind === 'storage') throw new Failure('signed_out', `Sign in again to ${name}.`);
  const ask = `${name} needs a personal token. Paste one in this console's settings.`;
  throw new Failure('signed_out', signIn.help ? `${ask} ${signIn.help}` : ask);
}

export function tokenHeaders(site: Site, url: string, token: string | undefined): Record<string, string> {
  const signIn = signInOf(site);
  const isApi = new URL(url).origin === new URL(apiAddress(site.installation)).origin;
  if (signIn.kind === 'cookie' || !token || !isApi) return {};
  const { header = 'Authorization', scheme = /^authorization$/i.test(header) ? 'Bearer' : '' } = signIn;
  return { [header]: `${scheme} ${token}`.trim() };
}
