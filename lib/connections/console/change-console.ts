import { objectAt, textAt } from '../../catalog/document/fields.ts';
import { loadCatalog } from '../../catalog/load.ts';
import { type ConsoleChange, consoleChangeSchema } from '../../domain/console-change.ts';
import { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import { managedFields, saveInstallation } from '../../settings/installations.ts';
import { readPolicy, setByOrganization } from '../../settings/policy.ts';
import { readProfile } from '../../settings/profiles.ts';
import { forgetCatalog, keepDocumentFile, openCatalog } from './catalog-cache.ts';
import { forgetPageToken, savePastedToken, signInOf } from './credentials.ts';
import { searchSite, withDocument } from './discover.ts';
import { documentAt } from './find-document.ts';
import { completed, siteOf } from './session.ts';
import type { Site } from './site.ts';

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

/** Where the document says that a token goes. Nothing, when that is the usual `Authorization: Bearer`. */
async function declaredHeader(site: Site): Promise<{ header?: string }> {
  const cached = await openCatalog(site).catch(() => undefined);
  const schemes = Object.values(objectAt(objectAt(cached?.catalog.document.components).securitySchemes)).map(objectAt);
  const takesBearer = schemes.some(({ type, scheme }) =>
    /^(bearer|oauth2|openIdConnect)$/i.test(textAt(scheme ?? type)),
  );
  const header = textAt(schemes.find((scheme) => scheme.type === 'apiKey' && scheme.in === 'header')?.name);
  return !takesBearer && /^[\w-]+$/.test(header) ? { header } : {};
}

async function changed(site: Site, change: ConsoleChange): Promise<Installation> {
  const { installation } = site;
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
      const { origin, pathname } = new URL(change.url);
      return { ...installation, apiBase: (origin + pathname).replace(/\/+$/, '') };
    }
    case 'consent': {
      const { origin } = new URL(change.origin);
      const others = (installation.allowedOrigins ?? []).filter((allowed) => allowed !== origin);
      return { ...installation, allowedOrigins: change.allowed ? [...others, origin] : others };
    }
    case 'sign_in': {
      const { signIn } = change;
      await forgetPageToken(installation);
      if (!signIn || signIn.kind === 'cookie') return { ...installation, signIn };
      return { ...installation, signIn: { ...(await declaredHeader(site)), ...signIn } };
    }
    case 'token':
      await savePastedToken(installation, change.token);
      return change.token && signInOf(site).kind !== 'token'
        ? { ...installation, signIn: { kind: 'token', ...(await declaredHeader(site)) } }
        : installation;
    case 'hints':
      return { ...installation, hintsAccepted: change.accepted };
    case 'profile':
      return (await siteOf({ ...installation, profileId: change.profileId })).installation;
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
  await saveInstallation(next);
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
  await Promise.all([forgetCatalog(installation), forgetPageToken(installation), savePastedToken(installation, '')]);
}
