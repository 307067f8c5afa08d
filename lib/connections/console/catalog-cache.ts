import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import { CATALOG_FORMAT, type Catalog, EMPTY_CATALOG, type Operation } from '../../openapi/operation.ts';
import { type AppliedProfile, ruleFor, stricter } from '../../profiles/rules.ts';
import { type Profile, profileSchema } from '../../profiles/schema/profile.ts';
import type { Rule } from '../../profiles/schema/rule.ts';
import { database } from '../../store/database.ts';
import { textOf } from './exchange.ts';
import { buildCatalog, fetchDocument, isWebPage } from './find-document.ts';
import { jsonOrText, pick } from './pick.ts';
import { addressOf, type Site } from './site.ts';
import { look, requireServed } from './transport.ts';

function ruleOfHints(operation: Operation, accepted: boolean, profile?: Profile): Rule[] {
  const { hints, route } = operation;
  // In a rule `*` stands for any text, so this route's hints would reach others.
  if (!hints || route.includes('*')) return [];
  if (accepted) {
    const { routine, ...rest } = hints;
    return [{ match: route, ...(ruleFor(profile, operation).access ? rest : hints) }];
  }
  const { access } = hints;
  return stricter(operation.access, access) !== operation.access ? [{ match: route, access }] : [];
}

/**
 * The profile with the document's `x-copilot` hints as its first rules, so that its own win. Until the person accepts
 * them, hints can only make access stricter, and none of their words reaches a card.
 */
export function withHints(
  profile: AppliedProfile | undefined,
  catalog: Catalog,
  accepted: boolean,
): AppliedProfile | undefined {
  const rules = catalog.operations.flatMap((operation) => ruleOfHints(operation, accepted, profile));
  if (rules.length === 0) return profile;
  const base = profile ?? profileSchema.parse({ formatVersion: 1, id: 'x-copilot', name: 'x-copilot' });
  return { ...base, operations: [...rules, ...base.operations] };
}

export interface CachedCatalog {
  /** All that the catalog was built from, but the document's text. */
  source: string;
  digest: string;
  catalog: Catalog;
  /** The console's own version. */
  version?: string;
}

const FRESH_MS = 5 * 60_000;
const FRESH_FOR_WRITE_MS = 60_000;

const inMemory = new Map<string, { cached: CachedCatalog; checkedAt: number }>();
const refreshing = new Map<string, Promise<CachedCatalog>>();

const catalogRow = ({ id }: Installation): string => `catalog:${id}`;
const fileRow = ({ id }: Installation): string => `document:${id}`;

function sourceOf({ installation, profile }: Site): string {
  const { documentUrl, documentFile, allowedOrigins } = installation;
  return JSON.stringify([CATALOG_FORMAT, documentUrl, documentFile, allowedOrigins, profile?.versions?.path]);
}

async function documentText(site: Site): Promise<string | undefined> {
  const { documentUrl, documentFile } = site.installation;
  if (!documentUrl && !documentFile) return undefined;
  if (documentUrl) {
    const answer = await fetchDocument(site, documentUrl);
    if (isWebPage(answer)) throw new Failure('no_document', `${documentUrl} is a web page, not an OpenAPI document.`);
    return textOf(answer);
  }
  const file = await database.cache.get(fileRow(site.installation));
  if (!file) throw new Failure('no_document', `Pick ${documentFile} again in this console's settings.`);
  return file.value as string;
}

async function reportedVersion(site: Site): Promise<string | undefined> {
  const { path, value = '@' } = site.profile?.versions ?? {};
  if (!path) return undefined;
  const answer = requireServed(site, await look(site, addressOf(site, path)));
  return answer.ok ? pick(jsonOrText(textOf(answer)), value) : undefined;
}

async function rebuild(site: Site, known?: CachedCatalog): Promise<CachedCatalog> {
  const { installation, profile } = site;
  const [text, reported] = await Promise.all([documentText(site), reportedVersion(site)]);
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))).join();
  const build = () => (text === undefined ? EMPTY_CATALOG : buildCatalog(site, text, installation.documentUrl));
  const catalog = known?.digest === digest ? known.catalog : await build();
  const version = profile?.versions?.path ? reported : catalog.version || undefined;
  const cached = { source: sourceOf(site), digest, catalog, version };
  inMemory.set(installation.id, { cached, checkedAt: Date.now() });
  void browser.storage.session.set({ [catalogRow(installation)]: Date.now() });
  if (catalog !== known?.catalog || version !== known.version) {
    // A full disk costs only speed here.
    await database.cache.put({ id: catalogRow(installation), value: cached }).catch(() => undefined);
  }
  return cached;
}

/** Reads the document again. Callers that overlap share one fetch. */
function refreshCatalog(site: Site, known?: CachedCatalog): Promise<CachedCatalog> {
  const key = site.installation.id + sourceOf(site);
  const pending = refreshing.get(key) ?? rebuild(site, known).finally(() => refreshing.delete(key));
  refreshing.set(key, pending);
  return pending;
}

/** Answers from the cache at once, and checks an old entry in the background, so that an upgrade is followed. */
export async function openCatalog(site: Site): Promise<CachedCatalog> {
  const { installation } = site;
  const held = inMemory.get(installation.id);
  const cached = held?.cached ?? ((await database.cache.get(catalogRow(installation)))?.value as CachedCatalog);
  if (cached?.source !== sourceOf(site)) return refreshCatalog(site);
  // A watcher may start a new worker for every look, and the document is far larger than what it reads.
  const row = catalogRow(installation);
  const checkedAt = held?.checkedAt ?? Number((await browser.storage.session.get(row))[row] ?? 0);
  if (!inMemory.has(installation.id)) inMemory.set(installation.id, { cached, checkedAt });
  if (Date.now() - checkedAt > FRESH_MS) {
    inMemory.set(installation.id, { cached, checkedAt: Date.now() });
    refreshCatalog(site, cached).catch(() => doubtCatalog(installation));
  }
  return cached;
}

/** Waits for the check that `openCatalog` leaves to the background. Gives nothing if the document cannot be had. */
export async function checkedCatalog(site: Site): Promise<CachedCatalog | undefined> {
  const held = inMemory.get(site.installation.id);
  if (held?.cached.source !== sourceOf(site)) return undefined;
  const isChecking = refreshing.has(site.installation.id + held.cached.source);
  if (!isChecking && Date.now() - held.checkedAt <= FRESH_FOR_WRITE_MS) return held.cached;
  return refreshCatalog(site, held.cached).catch(() => undefined);
}

/** Has the document checked when the catalog is next opened. */
export function doubtCatalog({ id }: Installation): void {
  const held = inMemory.get(id);
  if (held) held.checkedAt = 0;
}

export async function forgetCatalog(installation: Installation): Promise<void> {
  inMemory.delete(installation.id);
  await database.cache.bulkDelete([catalogRow(installation), fileRow(installation)]);
}

export async function keepDocumentFile(installation: Installation, text: string): Promise<void> {
  await forgetCatalog(installation);
  await database.cache.put({ id: fileRow(installation), value: text });
}
