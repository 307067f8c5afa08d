import { browser } from 'wxt/browser';
import { leavesOf } from '../../catalog/leaves.ts';
import type { Connection, Effect, Outcome, Preview } from '../../domain/effect.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import type { McpServer } from '../../domain/integration.ts';
import type { JsonObject } from '../../domain/json.ts';
import { slotsIn, withTyped } from '../../domain/secret-slots.ts';
import type { Catalog, Operation } from '../../openapi/operation.ts';
import { listMcpServers, readGrant, readMcpToken } from '../../settings/mcp-servers.ts';
import { hasAccess } from '../../settings/site-access.ts';
import type { McpTarget, RunOffscreen } from '../offscreen-tasks.ts';
import { toolCatalog } from './tool-catalog.ts';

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

export interface McpConnection extends Connection {
  kind: 'mcp';
  /** What stands before a tool's name in an operation id. */
  handle: string;
  name: string;
  url: string;
  catalog(signal?: AbortSignal): Promise<Catalog>;
  effectOf(operation: Operation, body: JsonObject): Effect;
}

/** Search keeps its index by catalog, so the same tools must give the same object. */
const catalogs = new Map<string, { inputs: string; catalog: Catalog }>();

export async function readToolCatalog(url: string, offscreen: RunOffscreen, signal?: AbortSignal): Promise<Catalog> {
  const target = await mcpTarget(url);
  const tools = await offscreen('list_tools', target, signal);
  const inputs = JSON.stringify([target.server.trustReadOnly, tools]);
  const known = catalogs.get(url);
  if (known?.inputs === inputs) return known.catalog;
  const catalog = toolCatalog(tools, target.server.trustReadOnly);
  catalogs.set(url, { inputs, catalog });
  return catalog;
}

/** The server's own description of a tool stays off the card, where it could pass for ours. */
function previewOf({ operation, request, access }: Effect, { name, url }: McpServer, handle: string): Preview {
  return {
    elsewhere: { name },
    sentence: `Run ${operation} on ${name}.`,
    verb: 'run',
    consequences: [
      access === 'confirm' ? 'This tool may destroy something.' : 'This tool may change something.',
      `What is shown here goes to ${new URL(url).host}. There is no Undo.`,
    ],
    changes: leavesOf(request).map(([field, value]) => ({
      field,
      after: typeof value === 'string' ? value : JSON.stringify(value),
    })),
    secrets: slotsIn(request),
    request: `POST ${url}\n${JSON.stringify({ name: operation, arguments: request }, null, 2)}`,
    arguments: JSON.stringify({ operationId: `${handle}:${operation}`, body: request }, null, 2),
  };
}

/** `identify` is that of the conversation's own console: a write stops if someone else has signed in there. */
export function mcpConnection(
  server: McpServer,
  handle: string,
  identify: Connection['identify'],
  offscreen: RunOffscreen,
): McpConnection {
  const { url, name } = server;
  const id = `mcp:${url}`;
  return {
    kind: 'mcp',
    id,
    handle,
    name,
    url,
    identify,
    catalog: (signal) => readToolCatalog(url, offscreen, signal),
    effectOf: ({ route, access }, body) => ({
      connectionId: id,
      access,
      routine: false,
      operation: route,
      title: `${name}: ${route}`,
      request: body,
    }),
    writeMode: async () => (await listMcpServers()).find((one) => one.url === url)?.writeMode ?? 'read_only',
    preview: async (effect) => previewOf(effect, server, handle),
    async credentialValues() {
      const [token, { tokens }] = await Promise.all([readMcpToken(server), readGrant(url)]);
      return [token, tokens?.access_token, tokens?.refresh_token].flatMap((value) => value || []);
    },
    async send({ operation, request, access }, signal, secrets = {}) {
      const call = {
        ...(await mcpTarget(url)),
        name: operation,
        body: withTyped(request, secrets) as JsonObject,
        asRead: access === 'read',
      };
      return offscreen('call_tool', call, signal).catch((error): Outcome => {
        signal.throwIfAborted();
        return { status: call.asRead ? 'failed' : 'unknown', data: toProblem(error).message };
      });
    },
  };
}
