import { Failure } from '../domain/failure.ts';
import { parseProfile } from '../profiles/parse-profile.ts';
import { type Profile, profileSchema } from '../profiles/schema/profile.ts';
import { database } from '../store/database.ts';
import { readPolicy, setByOrganization } from './policy.ts';
import { readSettings } from './settings.ts';

const files = import.meta.glob('../profiles/consoles/*.json', { eager: true, import: 'default' });

const shippedProfiles: Profile[] = Object.values(files).map((file) => profileSchema.parse(file));

const ROW = 'profile:';

export async function listImportedProfiles(): Promise<Profile[]> {
  if (!(await readPolicy()).allowOwnProfiles) return [];
  const rows = await database.settings.where('name').startsWith(ROW).toArray();
  return rows.map(({ value }) => value as Profile);
}

/** The organization's, then the imported, then the shipped. Of two with one id, the first counts. */
export async function listProfiles(): Promise<Profile[]> {
  const all = [...(await readPolicy()).profiles, ...(await listImportedProfiles()), ...shippedProfiles];
  return all.filter((profile) => all.find(({ id }) => id === profile.id) === profile);
}

/** Those that a console is tried against when it is enabled. */
export async function listRecognisedProfiles(): Promise<Profile[]> {
  const [profiles, settings] = await Promise.all([listProfiles(), readSettings()]);
  return profiles.filter((profile) => settings.shippedProfiles || !shippedProfiles.includes(profile));
}

export async function readProfile(id: string | undefined): Promise<Profile | undefined> {
  return id === undefined ? undefined : (await listProfiles()).find((profile) => profile.id === id);
}

export async function importProfile(text: string): Promise<Profile> {
  const policy = await readPolicy();
  if (!policy.allowOwnProfiles) throw setByOrganization('The list of profiles');
  const profile = parseProfile(text);
  if (policy.profiles.some(({ id }) => id === profile.id)) throw setByOrganization(`The profile "${profile.id}"`);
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
