import type { Catalog } from '../../catalog/operation.ts';
import { textOf } from './exchange.ts';
import { isWebPage } from './fetch-document.ts';
import { jsonIn, pick } from './pick.ts';
import type { Site } from './site.ts';
import { look } from './transport.ts';

const OWN_MACHINE = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/;

const baseOf = ({ origin, pathname }: URL): string => (origin + pathname).replace(/(?<!\/)\/+$/, '');

/** A server names itself as it sees itself: by its loopback address, or by http behind a proxy that adds TLS. */
function asSeenFromPage(named: URL, page: URL): URL {
  const isSame = named.host === page.host || (OWN_MACHINE.test(named.hostname) && named.port === page.port);
  return isSame ? new URL(page.origin + named.pathname) : named;
}

function webAddress(address: string, base: string): URL | undefined {
  const url = URL.parse(address, base);
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** The API's address, where the profile says how to ask the console for it. */
export async function announcedApiBase(site: Site): Promise<string | undefined> {
  const source = site.profile?.apiBaseFrom;
  const { id } = site.installation;
  const answer = source && (await look(site, id + source.path).catch(() => undefined));
  const named = answer?.ok ? pick(jsonIn(textOf(answer)), source?.value) : undefined;
  const url = named && webAddress(named, `${id}/`);
  return url ? baseOf(asSeenFromPage(url, new URL(id))) : undefined;
}

/** Documents are often wrong about their server, so where there is doubt one plain read settles it. */
export async function findApiBase(site: Site, catalog: Catalog): Promise<string> {
  const { id, origin, documentUrl = `${id}/` } = site.installation;
  if (site.profile?.apiBase !== undefined) return (await announcedApiBase(site)) ?? id + site.profile.apiBase;
  const server = webAddress(catalog.server ?? '/', documentUrl) ?? new URL(origin);
  const declared = baseOf(asSeenFromPage(server, new URL(id)));
  const path = server.pathname.replace(/(?<!\/)\/+$/, '');
  const beside = catalog.server ? [] : [baseOf(new URL('.', documentUrl))];
  const candidates = [...new Set([id + path, origin + path, ...beside, declared])];
  const probe = catalog.operations.find(
    ({ method, access, path, parameters }) =>
      method === 'GET' && access === 'read' && path !== '/' && !parameters.some(({ required }) => required),
  );
  if (!probe || candidates.length === 1) return declared;
  for (const candidate of candidates) {
    const answer = await look(site, candidate + probe.path).catch(() => undefined);
    if (answer && ![0, 404].includes(answer.status) && !isWebPage(answer)) return candidate;
  }
  return declared;
}
