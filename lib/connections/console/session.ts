import { browser } from 'wxt/browser';
import { digest } from '../../domain/digest.ts';
import type { Access, Outcome } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import { type Catalog, EMPTY_CATALOG } from '../../openapi/operation.ts';
import type { HttpRequest } from '../../openapi/request.ts';
import { applyProfile } from '../../profiles/rules.ts';
import { profileAt, profileIn, uiPathOf, versionNotice } from '../../profiles/versions.ts';
import { changeInstallation } from '../../settings/installations.ts';
import { readProfile } from '../../settings/profiles.ts';
import type { OpenConsole } from '../integrations.ts';
import { type CachedCatalog, checkedCatalog, doubtCatalog, openCatalog, withHints } from './catalog-cache.ts';
import { readToken } from './credentials.ts';
import { orRefusal, recognisedAgain, searchSite, withDocument } from './discover.ts';
import { documentAt } from './find-document.ts';
import { type GraphqlSource, openGraphql, post } from './graphql/find-schema.ts';
import { underProfile } from './graphql/operations.ts';
import { guessMentions } from './guess-mentions.ts';
import { identify } from './identity.ts';
import { screenReads } from './learned/screen-reads.ts';
import { signingValues } from './learned/signing.ts';
import { learnedGraphql, learnsFromPage } from './learned/store.ts';
import { caughtUp, expectRequests } from './learned/watch.ts';
import { sessionCookies, watchCookies } from './session-cookies.ts';
import { requireConsent, type Site } from './site.ts';
import { mergeSources, type Source, sourcesOf, withoutEndpoint } from './sources.ts';
import { look, sendRequest } from './transport.ts';
import { guessPlace, plainReads } from './unprofiled.ts';

/** An open console with its HTTP side, which stays within this folder. */
export interface ConsoleSession extends Omit<OpenConsole, 'connect'> {
  catalog: Catalog;
  graphql?: GraphqlSource;
  /** Brings the profile and the catalog up to the console's present version, since a write must not go by an old rule. */
  followUpgrade(): Promise<void>;
  /** Throws only when the request surely had no effect; a write that may have had one is `unknown`. */
  send(request: HttpRequest, access: Access, signal: AbortSignal): Promise<Outcome>;
  /** The same, to the GraphQL endpoint. */
  post(payload: object, access: Access, signal: AbortSignal): Promise<Outcome>;
}

type Ruled = Pick<ConsoleSession, 'profile' | 'catalog' | 'notice'>;

/** Search keeps its index by catalog, so the same inputs must give the same object. */
const ruledCatalogs = new Map<string, { documented: Catalog; inputs: string; ruled: Ruled }>();

/** Where `storage.session` keeps who was last signed in. */
export const personSlot = ({ id }: Installation): string => `console-person:${id}`;

function underRules(site: Site, cached: CachedCatalog, sources: Source[], uiPath: string): Ruled {
  const { installation, profile: own } = site;
  const { id, hintsAccepted = false, apiBase, documentUrl, documentFile, documentRefusal } = installation;
  const refusal = documentUrl || documentFile ? undefined : documentRefusal;
  const keys = sources.map(({ key }) => key);
  const inputs = JSON.stringify([hintsAccepted, own, cached.version, uiPath, apiBase, refusal, keys]);
  const known = ruledCatalogs.get(id);
  if (known?.documented === cached.catalog && known.inputs === inputs) return known.ruled;
  const catalog = mergeSources(site, cached.catalog, sources);
  const profile = withHints(own && profileIn(profileAt(own, cached.version), uiPath), catalog, hintsAccepted);
  const notice = versionNotice(own, cached.version) ?? refusal;
  const ruled = { profile, catalog: applyProfile(catalog, profile), notice };
  ruledCatalogs.set(id, { documented: cached.catalog, inputs, ruled });
  return ruled;
}

export async function siteOf(installation: Installation, page?: Page): Promise<Site> {
  const profile = await readProfile(installation.profileId);
  if (profile || !installation.profileId) return { installation, profile, page };
  const lack = `The profile "${installation.profileId}" is not available`;
  throw new Failure('no_document', `${lack}. Choose another, or none, in this console's settings.`);
}

const SEARCH_AGAIN_MS = 30 * 60_000;
/** Some consoles renew a cookie with every answer. */
const SEARCH_AFTER_SIGN_IN_MS = 60_000;

/** A search takes many requests, so one that found nothing is repeated only now and then, or after a sign-in. */
async function searchIfDue(site: Site): Promise<Installation | undefined> {
  const { id, allowedOrigins } = site.installation;
  const slot = `document-search:${id}`;
  const [stored, token, cookies] = await Promise.all([
    browser.storage.session.get(slot),
    readToken(site),
    sessionCookies(site, EMPTY_CATALOG),
  ]);
  const state = { access: await digest([token, allowedOrigins, cookies.length]), cookies: await digest(cookies) };
  const last = stored[slot] as (typeof state & { at: number }) | undefined;
  const wait = last?.cookies === state.cookies ? SEARCH_AGAIN_MS : SEARCH_AFTER_SIGN_IN_MS;
  if (last?.access === state.access && Date.now() - last.at < wait) return undefined;
  const root = await look(site, `${id}/`, { method: 'HEAD' });
  const found = await orRefusal(site, searchSite(site));
  if (root.status !== 401 && root.status < 500)
    await browser.storage.session.set({ [slot]: { ...state, at: Date.now() } });
  return found;
}

/** Finishes a discovery that a sign-in, an outage or a missing consent held up. */
export async function completed(site: Site): Promise<Site> {
  const { id, documentUrl, documentFile, apiBase } = site.installation;
  if ((documentUrl || documentFile) && apiBase) return site;
  if (!documentUrl && site.profile && !site.profile.document) return site;
  if (documentUrl) await requireConsent(site.installation, documentUrl);
  const found = documentUrl ? await withDocument(site, await documentAt(site, documentUrl)) : await searchIfDue(site);
  if (!found) return site;
  const { profileId, signIn, apiBaseChosen, documentRefusal } = found;
  const change = {
    documentRefusal,
    profileId,
    signIn,
    apiBaseChosen,
    documentUrl: found.documentUrl,
    apiBase: apiBase ?? found.apiBase,
  };
  await changeInstallation(id, change);
  return siteOf({ ...site.installation, ...change }, site.page);
}

async function openUiPath({ installation, profile, page }: Site): Promise<string> {
  const place = profile?.uiPaths && (await page?.ask('locate', {}).catch(() => undefined));
  return place ? uiPathOf(profile, installation.id, place.url) : '';
}

export async function openSession(stored: Installation, page?: Page): Promise<ConsoleSession> {
  await caughtUp(stored);
  const site = await completed(await siteOf(stored, page));
  const { installation } = site;
  for (const url of [installation.documentUrl, installation.apiBase]) if (url) await requireConsent(installation, url);
  let [cached, sources, graphql, uiPath] = await Promise.all([
    openCatalog(site),
    sourcesOf(site),
    learnedGraphql(installation).then((seen) => openGraphql(site, seen)),
    openUiPath(site),
    watchCookies(site),
  ]);
  // A console that does not tell its version where its profile asks may not be of that kind.
  const other = cached.version ? undefined : await recognisedAgain(site, cached.catalog);
  if (other) {
    await changeInstallation(installation.id, { profileId: other.profileId, apiBase: other.apiBase });
    return openSession(other, page);
  }
  const allRuled = (documented: CachedCatalog): Ruled & Pick<ConsoleSession, 'graphql'> => {
    const ruled = underRules(site, documented, sources, uiPath);
    const catalog = withoutEndpoint(site, ruled.catalog, graphql?.endpoint);
    return { ...ruled, catalog, graphql: graphql && underProfile(graphql, ruled.profile) };
  };
  const session: ConsoleSession = {
    installation,
    ...allRuled(cached),
    guessPlace: (address) => guessPlace(session.catalog.operations, address, session.graphql?.operations),
    plainReads: () => plainReads(session.catalog.operations, session.graphql?.operations),
    guessMentions: (address, open) => guessMentions(session, address, open),
    screenReads: (url) => screenReads(installation, session.catalog, url),
    async followUpgrade() {
      const checked = await checkedCatalog(site);
      cached = checked ?? cached;
      Object.assign(session, allRuled(cached));
    },
    async followMove() {
      if (!learnsFromPage(installation)) return;
      expectRequests(installation, 'move');
      await caughtUp(installation);
      sources = await sourcesOf(site);
      Object.assign(session, allRuled(cached));
    },
    async identify() {
      const slot = personSlot(installation);
      const identity = await identify(site, session.catalog).catch(async (error) => {
        // After an expiry, pressing Sign out ends nobody's sign-in.
        if (error instanceof Failure && error.cause === 'signed_out') await browser.storage.session.remove(slot);
        throw error;
      });
      // Storage answers in order, so nobody who asks after this misses it.
      void browser.storage.session.set({ [slot]: identity.person });
      return identity;
    },
    async send(request, access, signal) {
      const outcome = await sendRequest(site, request, access, signal);
      if ([404, 405, 410].includes(outcome.httpStatus ?? 0)) doubtCatalog(installation);
      return outcome;
    },
    async post(payload, access, signal) {
      if (!graphql) throw new Failure('no_operation', `${installation.name} has no GraphQL endpoint.`);
      return post(site, graphql.endpoint, payload, access, signal);
    },
    async credentialValues() {
      const [token, ...others] = await Promise.all([
        readToken(site),
        sessionCookies(site, session.catalog),
        signingValues(site),
      ]);
      return [token || [], ...others].flat();
    },
  };
  return session;
}
