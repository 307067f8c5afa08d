import { loadCatalog } from '../../catalog/load.ts';
import type { Installation } from '../../domain/installation.ts';
import { shippedProfiles } from '../../profiles/shipped.ts';

/** Works out which console a page belongs to. The result has no `documentUrl` when no document was found. */
export async function discover(pageUrl: string): Promise<Installation> {
  const { origin, host } = new URL(pageUrl);
  const site: Installation = {
    id: origin,
    origin,
    basePath: '',
    name: host,
    colour: 'grey',
    enabled: true,
    writeMode: 'ask',
  };
  for (const path of new Set([...shippedProfiles.map(({ document }) => document.path), '/openapi.json'])) {
    const documentUrl = origin + path;
    const catalog = await fetch(documentUrl, { redirect: 'error' })
      .then(async (response) => loadCatalog(await response.text()))
      .catch(() => undefined);
    if (!catalog) continue;
    const profile = shippedProfiles.find(({ document }) => catalog.title.includes(document.title));
    const apiBase = origin + (profile?.apiBase ?? '');
    return { ...site, name: profile?.name ?? catalog.title, profileId: profile?.id, documentUrl, apiBase };
  }
  return site;
}
