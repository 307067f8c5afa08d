import { blankInstallation, type Installation } from '../../domain/installation.ts';
import { jsonIn } from '../../domain/json.ts';
import type { Page } from '../../domain/page-messages.ts';
import type { Catalog } from '../../openapi/operation.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import { holds } from '../../profiles/template.ts';
import { managedFields } from '../../settings/installations.ts';
import { readPolicy } from '../../settings/policy.ts';
import { listRecognisedProfiles } from '../../settings/profiles.ts';
import { fitsDocument } from './coverage.ts';
import { withDeclaredHeader } from './credentials.ts';
import { textOf } from './exchange.ts';
import {
  DOCUMENT_FOLDERS,
  DOCUMENT_NAMES,
  DOCUMENT_PATHS,
  documentationLinks,
  type FoundDocument,
  firstDocument,
  isWebPage,
  RefusedDocument,
  VIEWER_PATHS,
  viewerLeads,
} from './find-document.ts';
import { jsonOrText, pick } from './pick.ts';
import { addressOf, type Site } from './site.ts';
import { sourcesOf } from './sources.ts';
import { look } from './transport.ts';

const OWN_MACHINE = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/;

const baseOf = ({ origin, pathname }: URL): string => (origin + pathname).replace(/(?<!\/)\/+$/, '');

/** A server names itself as it sees itself: by its loopback address, or by http behind a proxy that adds TLS. */
function asSeenFromPage(named: URL, page: URL): URL {
  const isSame = named.host === page.host || (OWN_MACHINE.test(named.hostname) && named.port === page.port);
  return isSame ? new URL(page.origin + named.pathname) : named;
}

function webAddress(address: string, base: string): URL | undefined {
  const url = URL.parse(address, base);
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** The API's address, where the profile says how to ask the console for it. */
async function announcedApiBase(site: Site): Promise<string | undefined> {
  const source = site.profile?.apiBaseFrom;
  const { id } = site.installation;
  const answer = source && (await look(site, id + source.path).catch(() => undefined));
  const named = answer?.ok ? pick(jsonIn(textOf(answer)), source?.value) : undefined;
  const url = named && webAddress(named, `${id}/`);
  return url ? baseOf(asSeenFromPage(url, new URL(id))) : undefined;
}

/** Documents are often wrong about their server, so where there is doubt one plain read settles it. */
export async function findApiBase(site: Site, catalog: Catalog): Promise<string> {
  const { id, origin, documentUrl = `${id}/` } = site.installation;
  if (site.profile?.apiBase !== undefined) return (await announcedApiBase(site)) ?? id + site.profile.apiBase;
  const server = webAddress(catalog.server ?? '/', documentUrl) ?? new URL(origin);
  const declared = baseOf(asSeenFromPage(server, new URL(id)));
  const path = server.pathname.replace(/(?<!\/)\/+$/, '');
  const beside = catalog.server ? [] : [baseOf(new URL('.', documentUrl))];
  const candidates = [...new Set([id + path, origin + path, ...beside, declared])];
  const probe = catalog.operations.find(
    ({ method, access, path, parameters }) =>
      method === 'GET' && access === 'read' && path !== '/' && !parameters.some(({ required }) => required),
  );
  if (!probe || (candidates.length === 1 && catalog.server)) return declared;
  for (const candidate of candidates) {
    const answer = await look(site, candidate + probe.path).catch(() => undefined);
    if (answer && ![0, 404].includes(answer.status) && !isWebPage(answer)) return candidate;
  }
  if (catalog.server) return declared;
  // A server may also publish, at its root, the document of an API that it mounts below.
  const mounted = await look(site, `${id}/api${probe.path}`).catch(() => undefined);
  return mounted?.ok && !isWebPage(mounted) ? `${id}/api` : declared;
}

const MAX_BASE_PATH_DEPTH = 3;

async function recognise(catalog: Catalog): Promise<Profile | undefined> {
  return (await listRecognisedProfiles()).find((profile) => fitsDocument(profile, catalog));
}

/** Only the person can have set an address before there was a document. */
function chosenApiBase({ apiBase, apiBaseChosen, documentUrl, documentFile }: Installation): string | undefined {
  return apiBaseChosen || !(documentUrl || documentFile) ? apiBase : undefined;
}

/** The installation with this document, and whatever follows from it that the person has not chosen. */
export async function withDocument(site: Site, found: Partial<FoundDocument>): Promise<Installation> {
  const { url: documentUrl, catalog } = found;
  const apiBase = chosenApiBase(site.installation);
  const own = { ...site.installation, documentUrl, ...(apiBase && { apiBaseChosen: true }) };
  if (!catalog) return { ...own, apiBase };
  const profile = site.profile ?? (own.profileChosen ? undefined : await recognise(catalog));
  const installation = { ...own, profileId: profile?.id, signIn: withDeclaredHeader(own.signIn, catalog) };
  const isUnnamed = installation.name === new URL(installation.id).host;
  return {
    ...installation,
    name: (isUnnamed && (profile?.name ?? catalog.title)) || installation.name,
    apiBase: apiBase ?? (await findApiBase({ ...site, installation, profile }, catalog)),
  };
}

/** The installation under another profile, where its own was given to it unasked and only the other fits its document. */
export async function recognisedAgain(site: Site, catalog: Catalog): Promise<Installation | undefined> {
  const { installation, profile } = site;
  if (!profile?.document || installation.profileChosen || fitsDocument(profile, catalog)) return undefined;
  const other = await recognise(catalog);
  if (!other || managedFields(await readPolicy(), installation.id).profileId) return undefined;
  return withDocument({ ...site, profile: other }, { url: installation.documentUrl, catalog });
}

const MAX_DETECTION_BYTES = 200_000;

async function isDetected(site: Site, { detect }: Profile): Promise<boolean> {
  if (!detect) return false;
  try {
    const answer = await look(site, site.installation.id + detect.path, { maxBytes: MAX_DETECTION_BYTES });
    return answer.ok && holds(detect.if, jsonOrText(textOf(answer)));
  } catch {
    // Another console's answer may be too large, or of a type that the expression cannot take.
    return false;
  }
}

/** Works even while the document is behind a sign-in, or on an origin that is yet to be allowed. */
async function byAnnouncement(site: Site, profiles: Profile[]): Promise<Installation | undefined> {
  const detected = await Promise.all(profiles.map((profile) => isDetected(site, profile)));
  for (const [index, profile] of profiles.entries()) {
    const announced = await announcedApiBase({ ...site, profile });
    if (!announced && !detected[index]) continue;
    // The person has chosen to do without a profile, so the search for a document goes on.
    if (!profile.document && site.installation.profileChosen && !site.profile) continue;
    const apiBase = chosenApiBase(site.installation) ?? announced;
    const installation = { ...site.installation, name: profile.name, profileId: profile.id, apiBase };
    const documentUrl = profile.document && addressOf({ installation, profile }, profile.document.path);
    return { ...installation, documentUrl, profileId: installation.profileChosen ? site.profile?.id : profile.id };
  }
  return undefined;
}

function asRefusal(error: unknown): RefusedDocument {
  if (error instanceof RefusedDocument) return error;
  throw error;
}

const API_FOLDER = /^(\/[\w.-]+){0,2}?\/[\w-]*api(\/v?\d[\w.]*)?(?=\/)/i;
const MAX_FOLDERS = 8;

async function rarerPaths(site: Site): Promise<string[]> {
  const called = (await sourcesOf(site)).flatMap(({ operations }) => operations);
  const folders = new Set([...DOCUMENT_FOLDERS, ...called.flatMap(({ path }) => API_FOLDER.exec(path)?.[0] ?? [])]);
  const paths = [...folders].slice(0, MAX_FOLDERS).flatMap((one) => DOCUMENT_NAMES.map((name) => `${one}/${name}`));
  return paths.filter((path) => !DOCUMENT_PATHS.includes(path));
}

/** Looks below the installation's own base path. Throws if the only documents there are refused. */
export async function searchSite(site: Site): Promise<Installation | undefined> {
  const profiles = site.profile ? [site.profile] : await listRecognisedProfiles();
  const announced = await byAnnouncement(site, profiles);
  if (announced) return announced;
  let refused: RefusedDocument | undefined;
  const named = profiles.flatMap(({ document }) => document?.path ?? []);
  for (const paths of [named, DOCUMENT_PATHS, VIEWER_PATHS, await rarerPaths(site)]) {
    const urls = paths.map((path) => site.installation.id + path);
    const found = await firstDocument(site, urls).catch(asRefusal);
    if (found instanceof RefusedDocument) refused ??= found;
    else if (found) return withDocument(site, found);
  }
  if (refused) throw refused;
  return undefined;
}

/** A console can be enabled with a refused document, so that the person can pick another. */
export async function orRefusal(
  { installation }: Site,
  search: Promise<Installation | undefined>,
): Promise<Installation | undefined> {
  return search.catch((error) => ({ ...installation, documentRefusal: asRefusal(error).message }));
}

/** The page's `<base>` first, then the root, then ever more of the page's path. */
function basePaths(pageUrl: string, html: string): string[] {
  const { pathname } = new URL(pageUrl);
  const segments = pathname.split('/').slice(0, MAX_BASE_PATH_DEPTH + 1);
  const prefixes = segments.map((_, depth) =>
    segments
      .slice(0, depth + 1)
      .join('/')
      .replace(/(?<!\/)\/+$/, ''),
  );
  const href = /<base\s[^>]{0,200}href=["']([^"']+)/i.exec(html)?.[1];
  const declared = URL.parse(href ?? '/', pageUrl)?.pathname.replace(/(?<!\/)\/+$/, '') ?? '';
  return [...new Set([`${pathname}/`.startsWith(`${declared}/`) ? declared : '', ...prefixes])];
}

/** Works out which console a page belongs to. The result has no `documentUrl` when no document was found. */
export async function discover(pageUrl: string, page?: Page): Promise<Installation> {
  const { origin } = new URL(pageUrl);
  const siteAt = (path: string): Site => ({
    installation: { ...blankInstallation(origin + path), enabled: true },
    page,
  });
  const html = await look(siteAt(''), pageUrl, { headers: { accept: 'text/html' } }).then(textOf, () => '');
  const bases = basePaths(pageUrl, html);
  let refused: Installation | undefined;
  for (const site of bases.map(siteAt)) {
    const installation = await orRefusal(site, searchSite(site));
    if (installation?.documentUrl || installation?.profileId) return installation;
    refused ??= installation;
  }
  const site = siteAt(bases[0] ?? '');
  const leads = [...viewerLeads(html, pageUrl), ...documentationLinks(html, pageUrl)];
  const search = firstDocument(site, leads).then((found) => found && withDocument(site, found));
  const linked = await orRefusal(site, search);
  return linked?.documentUrl ? linked : (refused ?? linked ?? site.installation);
}
