import type { Connection, Effect, Preview } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import { type SearchService, searchServiceOf } from '../../domain/web.ts';
import { listInstallations } from '../../settings/installations.ts';
import type { Settings } from '../../settings/schema.ts';
import { readSettings } from '../../settings/settings.ts';
import { hasAccess } from '../../settings/site-access.ts';
import { readSearchKey } from '../../settings/web-search.ts';
import type { ConnectionKind, Surroundings } from '../integrations.ts';
import type { RunOffscreen } from '../offscreen-tasks.ts';
import type { AddressRules } from './address-rules.ts';
import { openPage } from './open-page.ts';
import { search } from './search.ts';

const WEB = 'web';

/** `url` is the page, or the service that is asked `query`. */
interface WebRequest {
  url: string;
  query?: string;
}

const requestOf = ({ request }: Effect): WebRequest => request as WebRequest;

export function webEffect(title: string, request: WebRequest): Effect {
  const operation = request.query === undefined ? `GET ${new URL(request.url).host}` : 'search';
  return { kind: 'call', connectionId: WEB, access: 'read', routine: false, operation, title, request };
}

export async function readAddressRules(): Promise<AddressRules> {
  const [{ webAccess, webDomains }, installations] = await Promise.all([readSettings(), listInstallations()]);
  return { webAccess, webDomains, installations };
}

export async function readSearchService(): Promise<SearchService | undefined> {
  const settings = await readSettings();
  return settings.webAccess === 'off' ? undefined : searchServiceOf(settings);
}

function previewOf({ url, query }: WebRequest): Preview {
  const { host, origin } = new URL(url);
  const given = query === undefined ? { url } : { query };
  return {
    kind: 'web',
    name: 'The web',
    site: origin,
    sentence: query === undefined ? `Open a page on ${host}.` : `Search the web through ${host}.`,
    verb: query === undefined ? 'open' : 'search',
    consequences: ['No cookies are sent.'],
    changes: [{ field: query === undefined ? 'address' : 'query', after: query ?? url }],
    request: query === undefined ? `GET ${url}` : `${url}\n${query}`,
    arguments: JSON.stringify(given, null, 2),
  };
}

/** The rules are read afresh at each request, so a change also holds for a card that is already open. */
function webConnection(offscreen: RunOffscreen): Connection {
  const lacksPermission = async (effect: Effect): Promise<boolean> => !(await hasAccess(requestOf(effect).url));
  return {
    id: WEB,
    writeMode: async () => 'read_only',
    identify: async () => ({ person: 'local' }),
    lacksPermission,
    preview: async (effect) => previewOf(requestOf(effect)),
    async credentialValues() {
      const service = await readSearchService();
      return [(service && (await readSearchKey(service))) || []].flat();
    },
    async send(effect, signal) {
      const { url, query } = requestOf(effect);
      if (await lacksPermission(effect)) {
        throw new Failure('refused', `The browser was not allowed to reach ${new URL(url).host}. Nothing was sent.`);
      }
      if (query === undefined) return openPage(url, await readAddressRules(), offscreen, signal);
      const service = await readSearchService();
      if (service?.url !== url)
        throw new Failure('refused', 'The settings for web search have changed. Nothing was sent.');
      return { status: 'done', data: await search(service, query, signal) };
    },
  };
}

export function webAccessOf({ home, settings }: Surroundings): Settings['webAccess'] {
  return home.profile?.web === false ? 'off' : settings.webAccess;
}

export const theWeb: ConnectionKind = async (surroundings) =>
  webAccessOf(surroundings) === 'off' ? [] : [webConnection(surroundings.runOffscreen)];
