import { misfitsOf } from '../../profiles/misfits.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import { listInstallations } from '../../settings/installations.ts';
import { database } from '../../store/database.ts';

type Cached = { catalog: Parameters<typeof misfitsOf>[1]; version?: string } | undefined;

/** Against the stored document of each console that uses the profile or has its title, so no request is sent. */
export async function profileWarnings(profile: Profile): Promise<string[]> {
  const title = profile.document.title.trim();
  const checked: string[][] = [];
  for (const { id, name, profileId } of await listInstallations()) {
    const { catalog, version } = ((await database.cache.get(`catalog:${id}`))?.value as Cached) ?? {};
    if (catalog && (profileId === profile.id || catalog.title.toLowerCase().includes(title.toLowerCase()))) {
      checked.push(misfitsOf(profile, catalog, version).map((misfit) => `On ${name}, ${misfit}`));
    }
  }
  if (checked.length > 0) return [...new Set(checked.flat())];
  return [
    `Its routes and tags were not checked: no document with "${title}" in its title has been read yet. Open the copilot on that console, then import the profile again.`,
  ];
}
