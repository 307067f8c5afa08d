import { openConsole } from '../connections/console/connection.ts';
import {
  type ConnectionKind,
  handleGiver,
  type Integration,
  type Integrations,
  type Surroundings,
} from '../connections/integrations.ts';
import { mcpServers } from '../connections/mcp/connection.ts';
import { addedConsoles } from '../connections/peer/connection.ts';
import { theWeb, webAccessOf } from '../connections/web/connection.ts';
import type { Connection } from '../domain/effect.ts';
import { searchServiceOf } from '../domain/web.ts';
import { readSettings } from '../settings/settings.ts';
import { readEvents } from '../store/reads.ts';
import { type ConsoleTab, requireInstallation, tabPage } from './console-tab.ts';
import { tabsOf } from './control/content-script.ts';
import { openEditors } from './editors/editing.ts';
import { runOffscreen } from './offscreen/client.ts';
import { allowOrigin } from './origin-rules.ts';

// Of two connections with one name, that of the earlier kind gets the plain handle.
export const CONNECTION_KINDS: ConnectionKind[] = [mcpServers, addedConsoles, theWeb];

const NO_TAB = -1;

/** A console needs an open tab only if its page holds the token. */
async function openOther(id: string): ReturnType<Surroundings['openOther']> {
  const installation = await requireInstallation(id);
  const [[tabId = NO_TAB]] = await Promise.all([
    tabsOf(installation),
    allowOrigin(installation.apiBase ?? installation.origin),
  ]);
  const page = tabPage(tabId, installation);
  return { session: await openConsole(installation, page), page };
}

export async function openIntegrations(
  conversationId: string,
  { session: home }: ConsoleTab,
): Promise<Integrations & { connections: Connection[] }> {
  const settings = await readSettings();
  const handleFor = handleGiver();
  const surroundings = {
    home,
    settings,
    runOffscreen,
    handleFor,
    openOther,
    requireOn: requireInstallation,
    openEditors,
  };
  const connections: (Integration | Connection)[] = [];
  for (const kind of CONNECTION_KINDS) connections.push(...(await kind(surroundings)));
  const webAccess = webAccessOf(surroundings);
  return {
    connections,
    others: connections.filter((one): one is Integration => 'handle' in one),
    opensPages: webAccess === 'any' || (webAccess === 'listed' && settings.webDomains.length > 0),
    search: webAccess === 'off' ? undefined : searchServiceOf(settings),
    history: () => readEvents(conversationId),
  };
}
