import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import type { Installation, SignIn, StorageSignIn } from '../../domain/installation.ts';
import { jsonIn, objectAt, textAt } from '../../domain/json.ts';
import type { Page } from '../../domain/page-messages.ts';
import type { Catalog } from '../../openapi/operation.ts';
import { deleteKey, readKey, saveKey } from '../../settings/keys.ts';
import { JWT, pick } from './pick.ts';
import { askBriefly, mayReach, type Site } from './site.ts';

const TOKEN_NAME = /token|jwt|bearer|auth|api.?key|session/i;
const OTHER_PURPOSE = /refresh|csrf|xsrf|expir/i;
const TOKEN_SHAPE = /^(bearer )?[\w.~+/=|-]{16,}$/i;
const MAX_DEPTH = 4;

function* textsIn(value: unknown, path: string[]): Generator<{ path: string[]; text: string }> {
  if (typeof value === 'string') yield { path, text: value };
  if (typeof value !== 'object' || value === null || Array.isArray(value) || path.length === MAX_DEPTH) return;
  for (const [name, inner] of Object.entries(value)) yield* textsIn(inner, [...path, name]);
}

/** The places in the page's storage that seem to hold a sign-in token, likeliest first. No value leaves this file. */
export async function findStoredTokens(page: Page): Promise<StorageSignIn[]> {
  const { entries } = await page.ask('list_storage', {});
  const found = entries.flatMap(({ area, key, value }) =>
    [...textsIn(jsonIn(value) ?? value, [])].flatMap(({ path, text }) => {
      const name = path.at(-1) ?? key;
      const isJwt = JWT.test(text);
      if (OTHER_PURPOSE.test(name) || !(isJwt || (TOKEN_NAME.test(name) && TOKEN_SHAPE.test(text)))) return [];
      const field = path.map((step) => (/^[a-z_]\w*$/i.test(step) ? step : JSON.stringify(step))).join('.');
      const signIn: StorageSignIn = { kind: 'storage', area, key, ...(field && { field }) };
      return { signIn, rank: Number(isJwt) + 2 * Number(/access/i.test(name)) };
    }),
  );
  return found.sort((a, b) => b.rank - a.rank).map(({ signIn }) => signIn);
}

const HEADER_VALUE = /^[\x20-\x7e]+$/;

const tokenId = ({ id }: Installation): string => `console-token:${id}`;
/** For a token that was pasted before the API's address was known. */
const earlyTokenId = ({ id }: Installation): string => `console-early-token:${id}`;
const apiAddress = ({ id, apiBase }: Installation): string => apiBase ?? id;

export function signInOf({ installation, profile }: Site): SignIn {
  return installation.signIn ?? profile?.signIn ?? { kind: 'cookie' };
}

/** The person's sign-in, sent where this document says that a token goes. No header means `Authorization: Bearer`. */
export function withDeclaredHeader(signIn: SignIn | undefined, { document }: Catalog): SignIn | undefined {
  if (!signIn || signIn.kind === 'cookie') return signIn;
  const schemes = Object.values(objectAt(objectAt(document.components).securitySchemes)).map(objectAt);
  const takesBearer = schemes.some(({ type, scheme }) =>
    /^(bearer|oauth2|openIdConnect)$/i.test(textAt(scheme ?? type)),
  );
  const header = textAt(schemes.find((scheme) => scheme.type === 'apiKey' && scheme.in === 'header')?.name);
  return { ...signIn, header: !takesBearer && /^[\w-]+$/.test(header) ? header : undefined };
}

export async function readCookie(url: string, name: string): Promise<string | undefined> {
  return (await browser.cookies.get({ url, name }))?.value;
}

export async function savePastedToken(installation: Installation, token: string): Promise<void> {
  if (token && !HEADER_VALUE.test(token))
    throw new Failure('bad_input', 'A token is one line of plain ASCII. Copy it again.');
  const ids = [tokenId(installation), earlyTokenId(installation)];
  const id = token && (installation.apiBase ? tokenId : earlyTokenId)(installation);
  if (id) await saveKey(id, apiAddress(installation), token);
  await Promise.all(ids.filter((other) => other !== id).map(deleteKey));
}

async function readPastedToken(installation: Installation): Promise<string | undefined> {
  const early = (await readKey(earlyTokenId(installation), installation.id)) as string | undefined;
  // It is bound to the first API that is found. One on another origin gets no request without the person's consent.
  if (early && installation.apiBase && (await mayReach(installation, installation.apiBase))) {
    await savePastedToken(installation, early);
  }
  return early ?? ((await readKey(tokenId(installation), apiAddress(installation))) as string | undefined);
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
