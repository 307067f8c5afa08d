import { browser } from 'wxt/browser';
import { searchServiceOf } from '../domain/web.ts';
import { listInstallations } from './installations.ts';
import { listMcpServers, readGrant } from './mcp-servers.ts';
import { listProviders } from './providers.ts';
import { readSettings } from './settings.ts';
import { matchPattern } from './site-access.ts';
import { describeWebhook } from './webhook.ts';

async function patternsInUse(): Promise<Set<string>> {
  const [installations, providers, servers, settings, webhook] = await Promise.all([
    listInstallations(),
    listProviders(),
    listMcpServers(),
    readSettings(),
    describeWebhook(),
  ]);
  const grants = await Promise.all(servers.map(({ url }) => readGrant(url)));
  const addresses = [
    ...installations.flatMap(({ origin, allowedOrigins = [] }) => [origin, ...allowedOrigins]),
    ...providers.map(({ baseUrl }) => baseUrl),
    ...servers.map(({ url }) => url),
    ...grants.map(({ discovery }) => discovery?.authorizationServerUrl),
    searchServiceOf(settings)?.url,
    webhook.origin,
  ];
  return new Set(addresses.flatMap((address) => (address?.startsWith('http') ? matchPattern(address) : [])));
}

/** Makes a change, then gives back the browser's permission for each address that it left unused. */
export async function releasingAccess(change: () => Promise<unknown>): Promise<void> {
  const before = await patternsInUse();
  await change();
  const origins = [...before.difference(await patternsInUse())];
  if (origins.length > 0) await browser.permissions.remove({ origins });
}
