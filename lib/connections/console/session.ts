import { browser } from 'wxt/browser';
import type { Access, Outcome } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import type { Catalog } from '../../openapi/operation.ts';
import type { HttpRequest } from '../../openapi/request.ts';
import { applyProfile } from '../../profiles/rules.ts';
import { profileAt, profileIn, uiPathOf, versionNotice } from '../../profiles/versions.ts';
import { changeInstallation } from '../../settings/installations.ts';
import { readProfile } from '../../settings/profiles.ts';
import type { OpenConsole } from '../integrations.ts';
import { type CachedCatalog, checkedCatalog, doubtCatalog, openCatalog, withHints } from './catalog-cache.ts';
import { readToken } from './credentials.ts';
import { searchSite, withDocument } from './discover.ts';
import { documentAt } from './find-document.ts';
import { identify } from './identity.ts';
import { sessionCookies, watchCookies } from './session-cookies.ts';
import { requireConsent, type Site } from './site.ts';
import { look, sendRequest } from './transport.ts';
import { guessPlace } from './unprofiled.ts';

/** An open console with its HTTP side, which stays within this folder. */
export interface ConsoleSession extends Omit<OpenConsole, 'connect'> {
  catalog: Catalog;
  /** Brings the profile and the catalog up to the console's present version, since a write must not go by an old rule. */
  followUpgrade(): Promise<void>;
  /** Throws only when the request surely had no effect; a write that may have had one is `unknown`. */
  send(request: HttpRequest, access: Access, signal: AbortSignal): Promise<Outcome>;
}

type Ruled = Pick<ConsoleSession, 'profile' | 'catalog' | 'versionNotice'>;

/** Search keeps its index by catalog, so the same inputs must give the same object. */
const ruledCatalogs = new WeakMap<Catalog, { inputs: string; ruled: Ruled }>();

/** Where `storage.session` keeps who was last signed in. */
export const personSlot = ({ id }: Installation): string => `console-person:${id}`;

function underRules({ installation, profile: own }: Site, { catalog, version }: CachedCatalog, uiPath: string): Ruled {
  const inputs = JSON.stringify([installation.hintsAccepted, own, version, uiPath]);
  const known = ruledCatalogs.get(catalog);
  if (known?.inputs === inputs) return known.ruled;
  const profile = withHints(
    own && profileIn(profileAt(own, version), uiPath),
    catalog,
    installation.hintsAccepted ?? false,
  );
  const ruled = { profile, catalog: applyProfile(catalog, profile), versionNotice: versionNotice(own, version) };
  ruledCatalogs.set(catalog, { inputs, ruled });
  return ruled;
}

export async function siteOf(installation: Installation, page?: Page): Promise<Site> {
  const profile = await readProfile(installation.profileId);
  if (profile || !installation.profileId) return { installation, profile, page };
  const lack = `The profile "${installation.profileId}" is not available`;
  throw new Failure('no_document', `${lack}. Choose another, or none, in this console's settings.`);
}

/** Finishes a discovery that a sign-in, an outage or a missing consent held up. */
export async function completed(site: Site): Promise<Site> {
  const { id, documentUrl, documentFile, apiBase } = site.installation;
  if ((documentUrl || documentFile) && apiBase) return site;
  if (documentUrl) await requireConsent(site.installation, documentUrl);
  else await look(site, `${id}/`, { method: 'HEAD' });
  const found = documentUrl ? await withDocument(site, await documentAt(site, documentUrl)) : await searchSite(site);
  if (!found) {
    const remedy = "Paste its address or pick its file in this console's settings.";
    throw new Failure('no_document', `No OpenAPI document was found on this site. ${remedy}`);
  }
  const { profileId, signIn, apiBaseChosen } = found;
  const change = {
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
  const site = await completed(await siteOf(stored, page));
  const { installation } = site;
  for (const url of [installation.documentUrl, installation.apiBase]) if (url) await requireConsent(installation, url);
  const [cached, uiPath] = await Promise.all([openCatalog(site), openUiPath(site), watchCookies(site)]);
  const session: ConsoleSession = {
    installation,
    ...underRules(site, cached, uiPath),
    guessPlace: (address) => guessPlace(session.catalog.operations, address),
    async followUpgrade() {
      const checked = await checkedCatalog(site);
      if (checked) Object.assign(session, underRules(site, checked, uiPath));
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
    async credentialValues() {
      const [token, cookies] = await Promise.all([readToken(site), sessionCookies(site, session.catalog)]);
      return token ? [token, ...cookies] : cookies;
    },
  };
  return session;
}
