import { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import { serverPath } from '../../openapi/path-template.ts';
import type { HttpRequest } from '../../openapi/request.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import { managedFields } from '../../settings/installations.ts';
import { readPolicy } from '../../settings/policy.ts';

/** An installation with all that a request to it may draw on. */
export interface Site {
  installation: Installation;
  profile?: Profile;
  page?: Page;
}

const PAGE_PATIENCE_MS = 1000;

/** The address of a path in a profile. What lies below the profile's API base goes wherever the API really is. */
export function addressOf({ installation, profile }: Site, path: string): string {
  const { id, apiBase } = installation;
  const prefix = profile?.apiBase;
  return apiBase && prefix && path.startsWith(`${prefix}/`) ? apiBase + path.slice(prefix.length) : id + path;
}

/**
 * The addresses that a request's target may follow, best first. A document is often wrong about its own host and
 * prefix, so an operation's server on that same host is moved to wherever the API really is.
 */
export function basesFor(
  { id, apiBase = id, documentUrl = `${id}/` }: Installation,
  { servers, outsideApi }: HttpRequest,
): string[] {
  if (!servers) return [outsideApi ? id : apiBase];
  const api = new URL(apiBase);
  const usual = URL.parse(servers.usual ?? '/', documentUrl) ?? api;
  const [apiPath, usualPath] = [serverPath(api.pathname), serverPath(usual.pathname)];
  const isMoved = usualPath === '' ? apiBase === id : apiPath.endsWith(usualPath);
  const prefix = isMoved ? apiPath.slice(0, apiPath.length - usualPath.length) : '';
  return servers.own.flatMap((server) => {
    const url = URL.parse(server, documentUrl);
    if (!url || !/^https?:$/.test(url.protocol)) return [];
    const path = serverPath(url.pathname);
    const isBeside = url.origin === usual.origin || server.match(/^(?!\w+:|\/\/)/);
    if (!isBeside) return url.origin + path;
    return api.origin + (`${path}/`.startsWith(`${prefix}/`) ? '' : prefix) + path;
  });
}

export async function mayReach(installation: Installation, url: string): Promise<boolean> {
  const { origin } = new URL(url);
  if (origin === installation.origin || installation.allowedOrigins?.includes(origin)) return true;
  const { documentUrl, apiBase } = managedFields(await readPolicy(), installation.id);
  return [documentUrl, apiBase].some((managed) => managed && new URL(managed).origin === origin);
}

export async function requireConsent(installation: Installation, url: string): Promise<void> {
  if (await mayReach(installation, url)) return;
  const need = `${installation.name} keeps its API or its document at ${new URL(url).origin}`;
  throw new Failure('no_document', `${need}. Allow that address in this console's settings.`);
}

/** Gives nothing when the tab has gone, is loading or is frozen, so that no request waits on it. */
export function askBriefly<Value>({ page }: Site, ask: (page: Page) => Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve) => {
    if (!page) return resolve(undefined);
    setTimeout(() => resolve(undefined), PAGE_PATIENCE_MS);
    ask(page).then(resolve, () => resolve(undefined));
  });
}
