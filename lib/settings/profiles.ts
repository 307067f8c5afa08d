import { Failure } from '../domain/failure.ts';
import { parseProfile } from '../profiles/parse-profile.ts';
import type { Profile } from '../profiles/schema/profile.ts';
import { shippedProfiles } from '../profiles/shipped.ts';
import { database } from '../store/database.ts';

const ROW = 'profile:';

export async function listImportedProfiles(): Promise<Profile[]> {
  const rows = await database.settings.where('name').startsWith(ROW).toArray();
  return rows.map(({ value }) => value as Profile);
}

/** Imported profiles come first, and take the place of a shipped one with the same id. */
export async function listProfiles(): Promise<Profile[]> {
  const imported = await listImportedProfiles();
  return [...imported, ...shippedProfiles.filter(({ id }) => !imported.some((own) => own.id === id))];
}

export async function readProfile(id: string | undefined): Promise<Profile | undefined> {
  if (id === undefined) return undefined;
  const imported = await database.settings.get(ROW + id);
  return (imported?.value as Profile | undefined) ?? shippedProfiles.find((shipped) => shipped.id === id);
}

export async function importProfile(text: string): Promise<Profile> {
  const profile = parseProfile(text);
  await database.settings.put({ name: ROW + profile.id, value: profile });
  return profile;
}

export async function exportProfile(id: string): Promise<string> {
  const profile = await readProfile(id);
  if (!profile) throw new Failure('bad_input', `There is no profile "${id}".`);
  return `${JSON.stringify(profile, null, 2)}\n`;
}

/** Refuses while an installation would be left without its rules. */
export async function removeProfile(id: string): Promise<void> {
  const user = await database.installations.filter(({ profileId }) => profileId === id).first();
  if (user && !shippedProfiles.some((shipped) => shipped.id === id)) {
    throw new Failure('refused', `${user.name} uses this profile. Choose another for it first.`);
  }
  await database.settings.delete(ROW + id);
}
