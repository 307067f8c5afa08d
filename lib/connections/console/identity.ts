import { type JSONValue, search } from '@jmespath-community/jmespath';
import { Failure } from '../../domain/failure.ts';
import { type Identity, ownerKey } from '../../domain/installation.ts';
import { isJsonObject, jsonIn } from '../../domain/json.ts';
import type { Catalog } from '../../openapi/operation.ts';
import type { IdentitySource } from '../../profiles/schema/attachment.ts';
import { database } from '../../store/database.ts';
import { readCookie, requireToken } from './credentials.ts';
import { type Answer, textOf } from './exchange.ts';
import { fetchDocument } from './find-document.ts';
import { jwtClaims, pick } from './pick.ts';
import { addressOf, askBriefly, type Site } from './site.ts';
import { look, requireServed, signedOut } from './transport.ts';

const LOCAL = 'local';
const WHO_AM_I = /\/(me|who-?am-?i|userinfo|current[-_]?user|users?\/(current|self)|user)\/?$/i;
const PERSON = '(user || data || @) | username || login || preferred_username || email || sub || id';
/** Best first. An id comes late, since the person reads this. */
const PERSON_FIELDS = [/^(user_?name|login)$/i, /^e_?mail(_?address)?$/i, /^(sub|id|user_?id|uid)$/i, /^(name|user)$/i];
const HOLDS_PERSON =
  /^(data|result|me|self|viewer|account|profile|identity|principal|attributes|(current_?)?user(_?info)?)$/i;
const MAX_NESTING = 3;
const ACCEPT_JSON = { headers: { accept: 'application/json' } };

/** Who an answer of a less usual shape names. What it wraps wins, since a field beside that may be a session's. */
function personWithin(data: unknown, depth = 0): string | undefined {
  if (!isJsonObject(data) || depth > MAX_NESTING) return undefined;
  const fields = Object.entries(data);
  const inner = fields.map(([name, value]) => (HOLDS_PERSON.test(name) ? personWithin(value, depth + 1) : undefined));
  const own = PERSON_FIELDS.map(
    (names) => fields.find(([name, value]) => names.test(name) && /string|number/.test(typeof value))?.[1],
  );
  return [...inner, ...own].find(Boolean)?.toString();
}

/** Conversations that were held with nobody known to be signed in would vanish if a guess then named somebody. */
async function guessPerson({ installation }: Site, data: unknown): Promise<string | undefined> {
  const unnamed = ownerKey({ installationId: installation.id, project: '', person: LOCAL });
  return (await database.conversations.where({ ownerKey: unnamed }).first()) ? undefined : personWithin(data);
}

function cannotTell({ installation }: Site, { status }: Answer): Failure {
  return new Failure('unreachable', `${installation.name} answered HTTP ${status} when asked who is signed in.`);
}

/** A pasted token outlives the page's sign-in, and may be somebody else's. */
async function requireSameOnPage(site: Site, element: NonNullable<IdentitySource['page']>, person: string) {
  const shown = await askBriefly(site, (page) => page.ask('read_element', element));
  const { name } = site.installation;
  if (!shown) return;
  if (!shown.value) throw new Failure('signed_out', `Sign in again to ${name}.`);
  if (shown.value.toLowerCase() !== person.toLowerCase()) {
    const mismatch = `${shown.value} is signed in to ${name}, but the saved token is another person's`;
    throw new Failure('person_changed', `${mismatch}. Paste your own in this console's settings.`);
  }
}

async function identifyByProfile(site: Site, source: IdentitySource, token: string | undefined): Promise<Identity> {
  const url = addressOf(site, source.path);
  const answer = requireServed(site, await look(site, url, ACCEPT_JSON));
  if (!answer.ok) throw cannotTell(site, answer);
  if (!source.person) return { person: LOCAL };
  const body = jsonIn(textOf(answer));
  const jwt = jwtClaims(token ?? (source.jwtCookie && (await readCookie(url, source.jwtCookie)))) ?? null;
  const data = (isJsonObject(body) ? { jwt, ...body } : (body ?? null)) as JSONValue;
  const person = pick(data, source.person);
  if (!person) throw signedOut(site);
  if (source.page) await requireSameOnPage(site, source.page, person);
  const grants = source.grants && search(data, source.grants);
  return { person, role: pick(data, source.role), grants: Array.isArray(grants) ? grants.map(String) : undefined };
}

async function identifyByConvention(site: Site, catalog: Catalog, token: string | undefined): Promise<Identity> {
  const { id, apiBase = id, documentUrl } = site.installation;
  const whoAmI = catalog.operations.find(
    ({ method, access, path, parameters }) =>
      method === 'GET' && access === 'read' && WHO_AM_I.test(path) && !parameters.some(({ required }) => required),
  );
  const bearer = pick(jwtClaims(token), PERSON) ?? LOCAL;
  if (whoAmI) {
    const answer = requireServed(site, await look(site, (whoAmI.outsideApi ? id : apiBase) + whoAmI.path, ACCEPT_JSON));
    if (answer.status >= 500 || answer.status === 429) throw cannotTell(site, answer);
    const data = answer.ok ? jsonIn(textOf(answer)) : undefined;
    // A learned route may turn up at any time, so what it says counts as a guess.
    const known = (whoAmI.learned ? undefined : pick(data, PERSON)) ?? bearer;
    return { person: (known === LOCAL && (await guessPerson(site, data))) || known };
  }
  // This shows that the console is up, and that a sign-in proxy still lets us through.
  const answer = await look(site, documentUrl ?? `${id}/`, { method: 'HEAD' });
  // Only the end of a redirect tells a sign-in page from a document that has moved.
  if (documentUrl) await (answer.status === 0 ? fetchDocument(site, documentUrl) : requireServed(site, answer));
  else if (answer.status === 401) throw signedOut(site);
  return { person: bearer };
}

export async function identify(site: Site, catalog: Catalog): Promise<Identity> {
  const token = await requireToken(site);
  const source = site.profile?.identity;
  return source ? identifyByProfile(site, source, token) : identifyByConvention(site, catalog, token);
}
