import type { Catalog } from '../../catalog/operation.ts';
import { blankInstallation, type Installation } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import { listProfiles } from '../../settings/profiles.ts';
import { announcedApiBase, findApiBase } from './api-base.ts';
import { textOf } from './exchange.ts';
import { DOCUMENT_PATHS, type FoundDocument, firstDocument, VIEWER_PATHS } from './find-document.ts';
import { addressOf, type Site } from './site.ts';
import { look } from './transport.ts';
import { documentationLinks, viewerLeads } from './viewer-page.ts';

const MAX_BASE_PATH_DEPTH = 3;

function recognise(profiles: Profile[], { title }: Catalog): Profile | undefined {
  return profiles.find(({ document }) => title.toLowerCase().includes(document.title.trim().toLowerCase()));
}

/** The installation with this document, and the profile and API base that follow from it. */
export async function withDocument(site: Site, found: Partial<FoundDocument>): Promise<Installation> {
  const { url: documentUrl, catalog } = found;
  if (!catalog) return { ...site.installation, documentUrl, apiBase: undefined };
  const profile = site.profile ?? recognise(await listProfiles(), catalog);
  const installation = { ...site.installation, documentUrl, profileId: profile?.id };
  const isUnnamed = installation.name === new URL(installation.id).host;
  return {
    ...installation,
    name: (isUnnamed && (profile?.name ?? catalog.title)) || installation.name,
    apiBase: await findApiBase({ ...site, installation, profile }, catalog),
  };
}

/** Works even while the document is behind a sign-in, or on an origin that is yet to be allowed. */
async function byAnnouncement(site: Site, profiles: Profile[]): Promise<Installation | undefined> {
  for (const profile of profiles) {
    const apiBase = await announcedApiBase({ ...site, profile });
    if (!apiBase) continue;
    const installation = { ...site.installation, name: profile.name, profileId: profile.id, apiBase };
    return { ...installation, documentUrl: addressOf({ installation, profile }, profile.document.path) };
  }
  return undefined;
}

/** Looks below the installation's own base path. */
export async function searchSite(site: Site): Promise<Installation | undefined> {
  const profiles = site.profile ? [site.profile] : await listProfiles();
  const announced = await byAnnouncement(site, profiles);
  if (announced) return announced;
  for (const paths of [profiles.map(({ document }) => document.path), DOCUMENT_PATHS, VIEWER_PATHS]) {
    const urls = paths.map((path) => site.installation.id + path);
    const found = await firstDocument(site, urls);
    if (found) return withDocument(site, found);
  }
  return undefined;
}

/** The page's `<base>` first, then the root, then ever more of the page's path. */
function basePaths(pageUrl: string, html: string): string[] {
  const { pathname } = new URL(pageUrl);
  const segments = pathname.split('/').slice(0, MAX_BASE_PATH_DEPTH + 1);
  const prefixes = segments.map((_, depth) =>
    segments
      .slice(0, depth + 1)
      .join('/')
      .replace(/\/+$/, ''),
  );
  const href = /<base\s[^>]{0,200}href=["']([^"']+)/i.exec(html)?.[1];
  const declared = URL.parse(href ?? '/', pageUrl)?.pathname.replace(/\/+$/, '') ?? '';
  return [...new Set([`${pathname}/`.startsWith(`${declared}/`) ? declared : '', ...prefixes])];
}

/** Works out which console a page belongs to. The result has no `documentUrl` when no document was found. */
export async function discover(pageUrl: string, page?: Page): Promise<Installation> {
  const { origin } = new URL(pageUrl);
  const siteAt = (path: string): Site => ({
    installation: { ...blankInstallation(origin + path), enabled: true },
    page,
  });
  const html = await look(siteAt(''), pageUrl, { headers: { accept: 'text/html' } }).then(textOf, () => '');
  const bases = basePaths(pageUrl, html);
  for (const basePath of bases) {
    const installation = await searchSite(siteAt(basePath));
    if (installation) return installation;
  }
  const site = siteAt(bases[0] ?? '');
  const linked = await firstDocument(site, [...viewerLeads(html, pageUrl), ...documentationLinks(html, pageUrl)]);
  return linked ? withDocument(site, linked) : site.installation;
}
