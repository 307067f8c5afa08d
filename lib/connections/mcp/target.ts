import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import { listMcpServers, readMcpToken } from '../../settings/mcp-servers.ts';
import { hasAccess } from '../../settings/site-access.ts';
import type { McpTarget } from '../errands/errand.ts';

/** The server at this address as it is set up now, with what the client needs to reach it. */
export async function mcpTarget(url: string): Promise<McpTarget> {
  const server = (await listMcpServers()).find((one) => one.url === url);
  if (!server) throw new Failure('refused', 'This MCP server has been removed.');
  if (!(await hasAccess(url))) {
    throw new Failure(
      'refused',
      `The browser needs permission to reach ${server.name}. Allow it under Settings › Integrations.`,
    );
  }
  return { server, token: await readMcpToken(server), redirectUrl: browser.identity.getRedirectURL() };
}
