import { consoleConnection } from '../../connections/console/calls/connection.ts';
import { openSession } from '../../connections/console/session.ts';
import { guardDrafts } from '../../connections/editor/guard-drafts.ts';
import { handlesFor, type Integrations } from '../../connections/integrations.ts';
import { mcpConnection } from '../../connections/mcp/connection.ts';
import { type OpenedConsole, peerConnection } from '../../connections/peer/connection.ts';
import { webConnection } from '../../connections/web/connection.ts';
import type { Connection } from '../../domain/effect.ts';
import type { ConsoleLink } from '../../domain/integration.ts';
import { searchServiceOf } from '../../domain/web.ts';
import { listInstallations } from '../../settings/installations.ts';
import { listMcpServers } from '../../settings/mcp-servers.ts';
import { readSettings } from '../../settings/settings.ts';
import { readEvents } from '../../store/reads.ts';
import { type ConsoleTab, requireInstallation, tabPage } from '../console-tab.ts';
import { tabsOf } from '../control/content-script.ts';
import { openEditors } from '../editors/editing.ts';
import { runOffscreen } from '../offscreen/client.ts';
import { allowOrigin } from '../origin-rules.ts';

const NO_TAB = -1;

/** A console needs an open tab only if its page holds the token. */
async function openConsole({ to, project = '' }: ConsoleLink): Promise<OpenedConsole> {
  const installation = await requireInstallation(to);
  const [[tabId = NO_TAB]] = await Promise.all([
    tabsOf(installation),
    allowOrigin(installation.apiBase ?? installation.origin),
  ]);
  const page = tabPage(tabId, installation);
  const place = { session: await openSession(installation, page), project, page };
  return { place, connection: guardDrafts(consoleConnection(place, page), () => openEditors(installation)) };
}

/** Reads settings alone, so a run that uses no integration waits for none. */
export async function openIntegrations(
  conversationId: string,
  { session }: ConsoleTab,
): Promise<Integrations & { connections: Connection[] }> {
  const [settings, servers, installations] = await Promise.all([readSettings(), listMcpServers(), listInstallations()]);
  const own = session.installation.id;
  const peers = installations.flatMap((installation) => {
    const link = settings.connectedConsoles.find(({ from, to }) => from === own && to === installation.id);
    return link && installation.enabled && installation.id !== own ? { link, installation } : [];
  });
  const handles = handlesFor([...servers, ...peers.map(({ installation }) => installation)].map(({ name }) => name));
  const nextHandle = (): string => handles.shift() ?? '';
  const identify = () => session.identify();
  const others = [
    ...servers.map((server) => mcpConnection(server, nextHandle(), identify, runOffscreen)),
    ...peers.map((peer) =>
      peerConnection({
        ...peer,
        handle: nextHandle(),
        identify,
        requireOn: () => requireInstallation(peer.link.to),
        open: () => openConsole(peer.link),
      }),
    ),
  ];
  const webAccess = session.profile?.web === false ? 'off' : settings.webAccess;
  return {
    others,
    opensPages: webAccess === 'any' || (webAccess === 'listed' && settings.webDomains.length > 0),
    search: webAccess === 'off' ? undefined : searchServiceOf(settings),
    history: () => readEvents(conversationId),
    connections: webAccess === 'off' ? others : [...others, webConnection(runOffscreen)],
  };
}
