import { blankInstallation, containsUrl, type Installation } from '../domain/installation.ts';
import { installationSchema } from '../domain/installation-schema.ts';
import { database } from '../store/database.ts';
import { LAST_SEEN } from '../store/reads.ts';
import { type ManagedInstallation, type Policy, readPolicy } from './policy.ts';

export { peopleLastSeen } from '../store/reads.ts';

/** With no person, nobody is signed in there. */
export async function rememberPerson(installationId: string, person: string | undefined): Promise<void> {
  const name = LAST_SEEN + installationId;
  if ((await database.settings.get(name))?.value === person) return;
  await (person === undefined ? database.settings.delete(name) : database.settings.put({ name, value: person }));
}

/** What the organization sets for the console at this address. Nearer entries win, field by field. */
export function managedFields(policy: Policy, address: string): Partial<ManagedInstallation> {
  const entries = policy.installations.filter(({ url }) => containsUrl(blankInstallation(url), address));
  const unlisted = entries.length === 0 && !policy.allowOwnInstallations;
  return Object.assign(unlisted ? { enabled: false } : {}, ...entries.toSorted((a, b) => a.url.length - b.url.length));
}

function underPolicy(own: Installation, policy: Policy): Installation {
  const managed = installationSchema.partial().parse(managedFields(policy, own.id));
  const installation = { ...own, ...managed, ...(managed.documentUrl && { documentFile: undefined }) };
  const named = [managed.documentUrl, managed.apiBase].flatMap((url) => (url ? new URL(url).origin : []));
  const others = named.filter((origin) => origin !== own.origin);
  if (others.length === 0) return installation;
  return { ...installation, allowedOrigins: [...new Set([...(own.allowedOrigins ?? []), ...others])] };
}

/** The person's installations under the organization's policy. */
export async function listInstallations(): Promise<Installation[]> {
  const [own, policy] = await Promise.all([database.installations.toArray(), readPolicy()]);
  return own.map((installation) => underPolicy(installation, policy));
}

/** The organization's consoles that have not been enabled in this browser: only the person can grant a site. */
export function awaitingFirstVisit(policy: Policy, installations: Installation[]): Installation[] {
  return policy.installations
    .filter(({ enabled }) => enabled !== false)
    .map(({ url }) => underPolicy(blankInstallation(url), policy))
    .filter((listed) => !installations.some(({ id }) => containsUrl(listed, id)));
}

export async function readInstallation(id: string): Promise<Installation | undefined> {
  const [own, policy] = await Promise.all([database.installations.get(id), readPolicy()]);
  return own && underPolicy(own, policy);
}

/** The installation with the longest base path that holds the address. */
export async function installationAt(url: string): Promise<Installation | undefined> {
  const holders = (await listInstallations()).filter((installation) => containsUrl(installation, url));
  return holders.sort((a, b) => b.basePath.length - a.basePath.length)[0];
}

export async function saveInstallation(installation: Installation): Promise<void> {
  const [own, policy] = await Promise.all([database.installations.get(installation.id), readPolicy()]);
  // Leave to write without asking must end with the policy that gave it.
  const writeMode = managedFields(policy, installation.id).writeMode ? own?.writeMode : installation.writeMode;
  await database.installations.put({ ...installation, writeMode: writeMode ?? 'ask' });
}

/** Changes the given fields alone, so that two pages can each save their own. */
export async function changeInstallation(id: string, change: Partial<Installation>): Promise<void> {
  await database.installations.update(id, change);
}

export function deleteInstallation(id: string): Promise<void> {
  return database.installations.delete(id);
}
