import { containsUrl, type Installation } from '../domain/installation.ts';
import { database } from '../store/database.ts';

export function listInstallations(): Promise<Installation[]> {
  return database.installations.toArray();
}

export function readInstallation(id: string): Promise<Installation | undefined> {
  return database.installations.get(id);
}

/** The installation with the longest base path that holds the address. */
export async function installationAt(url: string): Promise<Installation | undefined> {
  const holders = (await listInstallations()).filter((installation) => containsUrl(installation, url));
  return holders.sort((a, b) => b.basePath.length - a.basePath.length)[0];
}

export async function saveInstallation(installation: Installation): Promise<void> {
  await database.installations.put(installation);
}
