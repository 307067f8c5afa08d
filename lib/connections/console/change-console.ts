import { dequal } from 'dequal';
import { Failure } from '../../domain/failure.ts';
import type { Installation, SignIn } from '../../domain/installation.ts';
import { type ConsoleChange, consoleChangeSchema } from '../../domain/installation-schema.ts';
import type { Page } from '../../domain/page-messages.ts';
import { loadCatalog } from '../../openapi/load.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import { changeInstallation, listInstallations, managedFields } from '../../settings/installations.ts';
import { readPolicy, setByOrganization } from '../../settings/policy.ts';
import { readProfile } from '../../settings/profiles.ts';
import { readCached } from '../../store/reads.ts';
import { type CachedCatalog, forgetCatalog, keepDocumentFile, openCatalog } from './catalog-cache.ts';
import { mismatchesOf } from './coverage.ts';
import { forgetPageToken, savePastedToken, signInOf, withDeclaredHeader } from './credentials.ts';
import { findApiBase, searchSite, withDocument } from './discover.ts';
import { documentAt } from './find-document.ts';
import { forgetSchema } from './graphql/find-schema.ts';
import { inspectionOf } from './inspect.ts';
import { forgetLearned } from './learned/watch.ts';
import { completed, siteOf } from './session.ts';
import type { Site } from './site.ts';
import { withDeclared } from './sources.ts';

const MANAGEABLE: Partial<Record<ConsoleChange['kind'], ['documentUrl' | 'apiBase' | 'profileId', string]>> = {
  find_document: ['documentUrl', 'The document'],
  document_url: ['documentUrl', 'The document'],
  document_file: ['documentUrl', 'The document'],
  api_base: ['apiBase', "The API's address"],
  profile: ['profileId', 'The profile'],
};

function documentAddress({ id }: Installation, typed: string): string {
  const url = URL.parse(typed, `${id}/`);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
  throw new Failure('bad_input', 'Give an http:// or https:// address with no password in it, or a path.');
}

async function signingIn(site: Site, signIn: SignIn | undefined): Promise<Installation> {
  const cached = signIn && signIn.kind !== 'cookie' && (await openCatalog(site).catch(() => undefined));
  return { ...site.installation, signIn: cached ? withDeclaredHeader(signIn, cached.catalog) : signIn };
}

async function changed(site: Site, change: ConsoleChange): Promise<Installation> {
  const { installation } = site;
  // A new token or address may open what was shut.
  await forgetSchema(installation);
  switch (change.kind) {
    case 'find_document':
    case 'document_url': {
      const found = await (change.kind === 'find_document'
        ? searchSite(site)
        : withDocument(site, await documentAt(site, documentAddress(installation, change.url))));
      if (!found) throw new Failure('no_document', 'No OpenAPI document was found at the usual addresses.');
      await forgetCatalog(installation);
      return { ...found, name: installation.name, documentFile: undefined };
    }
    case 'document_file': {
      const found = await withDocument(site, { catalog: loadCatalog(change.text) });
      await keepDocumentFile(installation, change.text);
      return { ...found, documentFile: change.name };
    }
    case 'api_base': {
      if (change.url) {
        const { origin, pathname } = new URL(change.url);
        return { ...installation, apiBase: (origin + pathname).replace(/(?<!\/)\/+$/, ''), apiBaseChosen: true };
      }
      const unset = { ...installation, apiBase: undefined, apiBaseChosen: undefined };
      if (!unset.documentUrl && !unset.documentFile) return unset;
      return { ...unset, apiBase: await findApiBase(site, (await openCatalog(site)).catalog) };
    }
    case 'consent': {
      const { origin } = new URL(change.origin);
      const others = (installation.allowedOrigins ?? []).filter((allowed) => allowed !== origin);
      return { ...installation, allowedOrigins: change.allowed ? [...others, origin] : others };
    }
    case 'sign_in':
      await forgetPageToken(installation);
      return signingIn(site, change.signIn);
    case 'token': {
      await savePastedToken(installation, change.token);
      const isProfilesWay = !installation.signIn && signInOf(site).kind === 'token';
      return change.token && !isProfilesWay ? signingIn(site, { kind: 'token' }) : installation;
    }
    case 'hints':
      return { ...installation, hintsAccepted: change.accepted };
    case 'profile':
      return (await siteOf({ ...installation, profileId: change.profileId, profileChosen: true })).installation;
  }
}

/** Saves the change, or throws a failure that names the cause and changes nothing. */
export async function changeConsole(
  installation: Installation,
  input: ConsoleChange,
  page?: Page,
): Promise<Installation> {
  const change = consoleChangeSchema.parse(input);
  const [field, label = ''] = MANAGEABLE[change.kind] ?? [];
  if (field && managedFields(await readPolicy(), installation.id)[field]) throw setByOrganization(label);
  const next = await changed({ installation, profile: await readProfile(installation.profileId), page }, change);
  // Reading a document takes a while, and the person may have saved another field meanwhile.
  const differences = Object.entries(next).filter(
    ([name, value]) => !dequal(value, installation[name as keyof Installation]),
  );
  await changeInstallation(installation.id, Object.fromEntries(differences));
  // A consent or a sign-in may be what discovery was waiting for.
  return siteOf(next, page)
    .then(completed)
    .then(
      (site) => site.installation,
      () => next,
    );
}

/** Removes all that is kept to attach to a console. */
export async function forgetConsole(installation: Installation): Promise<void> {
  await Promise.all([
    forgetCatalog(installation),
    forgetSchema(installation),
    forgetLearned(installation),
    forgetPageToken(installation),
    savePastedToken(installation, ''),
  ]);
}

/** Against the stored document of each console that uses the profile or has its title, so no request is sent. */
export async function profileWarnings(profile: Profile): Promise<string[]> {
  if (!profile.document) return inspectionOf()({ profile, queries: [], ids: [] }).warnings;
  const title = profile.document.title.trim();
  const checked: string[][] = [];
  for (const installation of await listInstallations()) {
    const { id, name, profileId } = installation;
    const { catalog, version } = ((await readCached(`catalog:${id}`)) as CachedCatalog | undefined) ?? {};
    if (catalog && (profileId === profile.id || catalog.title.toLowerCase().includes(title.toLowerCase()))) {
      const whole = withDeclared({ installation, profile }, catalog);
      checked.push(mismatchesOf(profile, whole, version).map((mismatch) => `On ${name}, ${mismatch}`));
    }
  }
  if (checked.length > 0) return [...new Set(checked.flat())];
  return [
    `Its routes and tags were not checked: no document with "${title}" in its title has been read yet. Open the copilot on that console, then import the profile again.`,
  ];
}
