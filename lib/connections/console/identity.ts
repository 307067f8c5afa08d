import { type JSONValue, search } from '@jmespath-community/jmespath';
import { Failure } from '../../domain/failure.ts';
import type { Identity } from '../../domain/installation.ts';
import { isJsonObject } from '../../domain/json.ts';
import type { Catalog } from '../../openapi/operation.ts';
import type { IdentitySource } from '../../profiles/schema/attachment.ts';
import { readCookie, requireToken } from './credentials.ts';
import { type Answer, textOf } from './exchange.ts';
import { jsonIn, jwtClaims, pick } from './pick.ts';
import { addressOf, askBriefly, type Site } from './site.ts';
import { look, requireServed, signedOut } from './transport.ts';

const LOCAL = 'local';
const WHO_AM_I = /\/(me|who-?am-?i|userinfo|current[-_]?user|users?\/(current|self)|user)\/?$/i;
const PERSON = '(user || data || @) | username || login || preferred_username || email || sub || id';
const ACCEPT_JSON = { headers: { accept: 'application/json' } };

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
  const { id, apiBase, documentUrl } = site.installation;
  const whoAmI = catalog.operations.find(
    ({ method, access, path, parameters }) =>
      method === 'GET' && access === 'read' && WHO_AM_I.test(path) && !parameters.some(({ required }) => required),
  );
  const bearer = pick(jwtClaims(token), PERSON) ?? LOCAL;
  if (whoAmI) {
    const answer = requireServed(site, await look(site, apiBase + whoAmI.path, ACCEPT_JSON));
    if (answer.status >= 500 || answer.status === 429) throw cannotTell(site, answer);
    return { person: (answer.ok && pick(jsonIn(textOf(answer)), PERSON)) || bearer };
  }
  // This shows that the console is up, and that a sign-in proxy still lets us through.
  const answer = await look(site, documentUrl ?? `${id}/`, { method: 'HEAD' });
  if (documentUrl) requireServed(site, answer);
  return { person: bearer };
}

export async function identify(site: Site, catalog: Catalog): Promise<Identity> {
  const token = await requireToken(site);
  const source = site.profile?.identity;
  return source ? identifyByProfile(site, source, token) : identifyByConvention(site, catalog, token);
}
