import { getIntrospectionQuery } from 'graphql';
import type { Access, Outcome } from '../../../domain/effect.ts';
import type { Installation } from '../../../domain/installation.ts';
import { objectAt } from '../../../domain/json.ts';
import { catalogOf, type GraphqlCatalog, parseSchema } from '../../../graphql/catalog.ts';
import { catalogOfPage } from '../../../graphql/page-operations.ts';
import { namesGraphql } from '../../../graphql/rules.ts';
import { database } from '../../../store/database.ts';
import { requireToken } from '../credentials.ts';
import { textOf } from '../exchange.ts';
import { isWebPage } from '../find-document.ts';
import type { Site } from '../site.ts';
import { look, requireServed, sendRequest } from '../transport.ts';

/** A console's GraphQL endpoint, and what it offers. */
export interface GraphqlSource extends GraphqlCatalog {
  endpoint: string;
}

/** What a search came to, as it is cached. With no endpoint, the console has no GraphQL. */
interface Finding {
  /** The addresses that were tried. */
  tried: string;
  staleAt: number;
  endpoint?: string;
  /** Absent where the console does not answer introspection. */
  introspection?: string;
  /** When a sign-in or an outage was in the way. */
  unsureAt?: number;
}

/** Where the page has sent GraphQL, and its named operations. */
interface SeenOnPage {
  endpoints: string[];
  documents: string[];
}

const USUAL_PATHS = ['/graphql', '/api/graphql', '/v1/graphql', '/api/v1/graphql'];
const FRESH_MS = { found: 30 * 60_000, none: 24 * 60 * 60_000, unsure: 5 * 60_000 };
const AFTER_SIGN_IN_MS = 5000;
const TIMEOUT_MS = 20_000;
const PROBE = '{__typename}';
/** Some servers refuse the usual query for its depth. The shallow one still spells `[Thing!]!`. */
const TYPE_DEPTHS = [9, 4];

const findings = new Map<string, Finding>();
const searching = new Map<string, Promise<Finding>>();
const sources = new WeakMap<Finding, { documents: string; source: GraphqlSource }>();

const rowOf = ({ id }: Installation): string => `graphql:${id}`;

/** Sends a document as the console's other calls are sent: with the person's credentials and the CSRF token. */
export function post(
  site: Site,
  endpoint: string,
  payload: object,
  access: Access,
  signal: AbortSignal,
): Promise<Outcome> {
  const { installation } = site;
  const isWithin = endpoint.startsWith(`${installation.id}/`);
  const base = isWithin ? installation.id : new URL(endpoint).origin;
  const request = {
    method: 'POST',
    target: endpoint.slice(base.length),
    outsideApi: isWithin,
    headers: { accept: 'application/json', 'content-type': 'application/json' },
    body: JSON.stringify(payload),
  };
  const from = isWithin ? site : { ...site, installation: { ...installation, apiBase: base } };
  return sendRequest(from, request, access, signal);
}

async function ask(site: Site, endpoint: string, query: string): Promise<unknown> {
  const { httpStatus = 0, data } = await post(site, endpoint, { query }, 'read', AbortSignal.timeout(TIMEOUT_MS));
  if (httpStatus === 429 || httpStatus > 501) throw new Error(`HTTP ${httpStatus}`);
  return objectAt(data).data;
}

/** Whether a POST is worth sending to an address that is only a guess. Many servers refuse a GET, but not with 404. */
async function mayBeThere(site: Site, url: string): Promise<boolean> {
  await requireToken(site);
  const headers = { accept: 'application/json' };
  const answer = requireServed(site, await look(site, `${url}?query=${encodeURIComponent(PROBE)}`, { headers }));
  if (!answer.ok) return ![404, 410].includes(answer.status);
  // A server that answers any address with a success might take a POST to any address too.
  return !isWebPage(answer) && /"(__typename|errors)"/.test(textOf(answer));
}

async function introspect(site: Site, endpoint: string): Promise<string | undefined> {
  for (const typeDepth of TYPE_DEPTHS) {
    const data = await ask(site, endpoint, getIntrospectionQuery({ typeDepth }));
    if (objectAt(data).__schema) return JSON.stringify(data);
  }
  return undefined;
}

/** The addresses that the profile or the page names, and those that are only guessed. A profile leaves no guessing. */
function addressesOf(
  { installation, profile }: Site,
  { endpoints }: SeenOnPage,
): Record<'named' | 'guessed', string[]> {
  const { id, apiBase = id } = installation;
  const named = [...new Set([...(profile?.graphql ? [id + profile.graphql.path] : []), ...endpoints.toSorted()])];
  const usual = profile ? [] : [...USUAL_PATHS.map((path) => id + path), `${apiBase}/graphql`];
  return { named, guessed: [...new Set(usual)].filter((url) => !named.includes(url)) };
}

async function search(site: Site, seen: SeenOnPage, known?: Finding): Promise<Finding> {
  const { named, guessed } = addressesOf(site, seen);
  const tried = [named, guessed].join();
  let isUnsure = false;
  const doubt = (): false => {
    isUnsure = true;
    return false;
  };
  const speaks = async (url: string): Promise<boolean> =>
    (named.includes(url) || (await mayBeThere(site, url))) &&
    typeof objectAt(await ask(site, url, PROBE)).__typename === 'string';
  const candidates = [...named.filter(namesGraphql), ...guessed];
  const answers = await Promise.all(candidates.map((url) => speaks(url).catch(doubt)));
  const speaking = candidates.find((_, index) => answers[index]);
  const introspection = speaking && (await introspect(site, speaking).catch(doubt));
  if (speaking && introspection)
    return { tried, staleAt: Date.now() + FRESH_MS.found, endpoint: speaking, introspection };
  if (isUnsure && known?.introspection) return { ...known, tried, staleAt: Date.now() + FRESH_MS.unsure };
  // An address that is named and does not answer may only be waiting for a token.
  isUnsure ||= !speaking && named.some(namesGraphql);
  return {
    tried,
    staleAt: Date.now() + FRESH_MS[isUnsure ? 'unsure' : 'none'],
    endpoint: seen.endpoints[0],
    unsureAt: isUnsure ? Date.now() : undefined,
  };
}

/** Callers that overlap share one search. */
function refresh(site: Site, seen: SeenOnPage, known?: Finding): Promise<Finding> {
  const id = rowOf(site.installation);
  const keep = async (found: Finding): Promise<Finding> => {
    const built = known && known.introspection === found.introspection && sources.get(known);
    if (built && known.endpoint === found.endpoint) sources.set(found, built);
    findings.set(id, found);
    // A full disk costs only speed here.
    await database.cache.put({ id, value: found }).catch(() => undefined);
    return found;
  };
  const pending =
    searching.get(id) ??
    search(site, seen, known)
      .then(keep)
      .finally(() => searching.delete(id));
  searching.set(id, pending);
  return pending;
}

function catalogFrom({ introspection }: Finding, { documents }: SeenOnPage): GraphqlCatalog {
  try {
    return introspection ? catalogOf(parseSchema(introspection)) : catalogOfPage(documents);
  } catch {
    // A server may leave out of its schema what this person cannot see, and break it.
    return catalogOfPage(documents);
  }
}

/** Answers from the cache at once, and checks an old entry in the background. Gives nothing where there is no GraphQL. */
export async function openGraphql(site: Site, seen: SeenOnPage): Promise<GraphqlSource | undefined> {
  const { named, guessed } = addressesOf(site, seen);
  if (named.length + guessed.length === 0) return undefined;
  const id = rowOf(site.installation);
  const known = findings.get(id) ?? ((await database.cache.get(id))?.value as Finding | undefined);
  if (known) findings.set(id, known);
  const { documentUrl, documentFile } = site.installation;
  const mayDependOnIt = named.length > 0 || !(documentUrl || documentFile);
  // There a sign-in must show at once.
  const isAwaited = mayDependOnIt && Date.now() - (known?.unsureAt ?? Date.now()) > AFTER_SIGN_IN_MS;
  const found = known?.tried === [named, guessed].join() && !isAwaited ? known : await refresh(site, seen, known);
  if (found.staleAt < Date.now()) refresh(site, seen, found).catch(() => undefined);
  if (!found.endpoint) return undefined;
  const documents = found.introspection ? '' : seen.documents.join();
  const built = sources.get(found);
  const source =
    built?.documents === documents ? built.source : { ...catalogFrom(found, seen), endpoint: found.endpoint };
  sources.set(found, { documents, source });
  return source;
}

/** Has the schema read again when it is next opened. */
export function doubtSchema(installation: Installation): void {
  const known = findings.get(rowOf(installation));
  if (known) known.staleAt = 0;
}

export async function forgetSchema(installation: Installation): Promise<void> {
  findings.delete(rowOf(installation));
  await database.cache.delete(rowOf(installation));
}
