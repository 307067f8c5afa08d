import { browser } from 'wxt/browser';
import {
  type FunctionCatalog,
  type FunctionSource,
  functionCatalog,
  functionOperations,
} from '../../catalog/functions.ts';
import { holding, startingWith } from '../../catalog/wording.ts';
import { brief, phraseOf } from '../../catalog/words.ts';
import type { Access, Effect, Outcome, Preview } from '../../domain/effect.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import type { McpServer } from '../../domain/integration.ts';
import { type JsonObject, leavesOf } from '../../domain/json.ts';
import { slotsIn, withTyped } from '../../domain/secret-slots.ts';
import { listMcpServers, readGrant, readMcpToken } from '../../settings/mcp-servers.ts';
import { hasAccess } from '../../settings/site-access.ts';
import type { ConnectionKind, Integration, Surroundings } from '../integrations.ts';
import type { McpTarget, McpTool, RunOffscreen } from '../offscreen-tasks.ts';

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

const TOOL_NAME = /^[\w./:-]{1,128}$/;
const DESTROYS = holding('delete remove destroy drop purge wipe erase truncate revoke terminate kill cancel reset');
const CHANGES = startingWith(
  'create add update edit set write send post put patch insert upload deploy grant move rename',
);
const LOOKS = startingWith('get list search find read describe show fetch count');

/** A server's word can make a tool a read, but not against the tool's own name. */
function accessOf({ name, annotations }: McpTool, trustReadOnly: boolean): Access {
  const words = phraseOf(name);
  const onlyLooks = LOOKS.test(words) && !/\b(and|or|then)\b/.test(words);
  if (DESTROYS.test(words) && !onlyLooks) return 'confirm';
  if (annotations?.readOnlyHint) return trustReadOnly && !CHANGES.test(words) ? 'read' : 'write';
  // By the protocol, a tool may destroy unless it says that it does not.
  return annotations?.destructiveHint === false ? 'write' : 'confirm';
}

function toolCatalog(listed: McpTool[], trustReadOnly: boolean): FunctionCatalog {
  // Two tools of one name could disagree on what a call does, so neither is offered.
  const byName = Map.groupBy(listed, ({ name }) => name);
  const tools = listed.filter(({ name }) => TOOL_NAME.test(name) && byName.get(name)?.length === 1);
  return functionCatalog(
    tools.map((tool) => ({
      name: tool.name,
      summary: brief(tool.description, 160) || brief(tool.title ?? tool.annotations?.title, 160),
      description: tool.description,
      access: accessOf(tool, trustReadOnly),
      input: tool.inputSchema,
    })),
  );
}

/** Search keeps its index by catalog, so the same tools must give the same object. */
const catalogs = new Map<string, { inputs: string; catalog: FunctionCatalog }>();

export async function readToolCatalog(
  url: string,
  offscreen: RunOffscreen,
  signal?: AbortSignal,
): Promise<FunctionCatalog> {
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
    kind: 'server',
    name,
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

function mcpConnection(server: McpServer, { home, handleFor, runOffscreen }: Surroundings): Integration {
  const { url, name } = server;
  const source: FunctionSource = {
    id: `mcp:${url}`,
    name,
    handle: handleFor(name),
    catalog: (signal) => readToolCatalog(url, runOffscreen, signal),
    writeMode: async () => (await listMcpServers()).find((one) => one.url === url)?.writeMode ?? 'read_only',
  };
  return {
    ...source,
    ...functionOperations(source),
    address: url,
    // A write stops if someone else has signed in to the conversation's own console.
    identify: () => home.identify(),
    preview: async (effect) => previewOf(effect, server, source.handle),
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
      return runOffscreen('call_tool', call, signal).catch((error): Outcome => {
        signal.throwIfAborted();
        return { status: call.asRead ? 'failed' : 'unknown', data: toProblem(error).message };
      });
    },
  };
}

export const mcpServers: ConnectionKind = async (surroundings) =>
  (await listMcpServers()).map((server) => mcpConnection(server, surroundings));
