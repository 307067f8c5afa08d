import {
  type CallToolResult,
  Client,
  isSpecType,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { parseBody } from '../../../catalog/results/parse-body.ts';
import { type Outcome, withinDepth } from '../../../domain/effect.ts';
import { Failure, toProblem } from '../../../domain/failure.ts';
import type { McpServer } from '../../../domain/integration.ts';
import { isJsonObject, isTooDeep } from '../../../domain/json.ts';
import { z } from '../../../domain/zod.ts';
import type { ConnectionTasks, McpTarget, McpTool } from '../../offscreen-tasks.ts';
import { boundedFetch, oauthProvider } from './oauth.ts';

const PROMPTLY = { timeout: 8000 };
const MAX_COMPLAINT_LENGTH = 500;

export interface McpSession {
  client: Client;
  credentials: string;
  listed?: { tools: McpTool[]; at: number };
}

const sessions = new Map<string, McpSession>();

function explain(error: unknown, { name, url, auth }: McpServer): Failure {
  const status = error instanceof SdkHttpError ? error.status : undefined;
  if (error instanceof UnauthorizedError || status === 401) {
    const remedy = {
      none: 'It needs a token or OAuth',
      token: 'Its token is missing or wrong',
      oauth: 'Sign in to it',
    };
    return new Failure('refused', `${name} refused the request. ${remedy[auth]}: see Settings › Integrations.`);
  }
  if (error instanceof TypeError)
    return new Failure('unreachable', `${name} cannot be reached at ${new URL(url).host}.`);
  return new Failure('unreachable', `${name} failed: ${toProblem(error).message.slice(0, MAX_COMPLAINT_LENGTH)}`);
}

function isAlive({ client }: McpSession): Promise<boolean> {
  return (client.getProtocolEra() === 'modern' ? client.discover(PROMPTLY) : client.ping(PROMPTLY)).then(
    () => true,
    (error) => error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound,
  );
}

async function connect(target: McpTarget, credentials: string, mode: 'legacy' | 'auto'): Promise<McpSession> {
  const { server, token } = target;
  // No capabilities: a server cannot use the model, question the person or list files through us.
  const client = new Client({ name: 'studio-copilot', version: '1' }, { versionNegotiation: { mode } });
  const session: McpSession = { client, credentials };
  client.setNotificationHandler('notifications/tools/list_changed', () => {
    session.listed = undefined;
  });
  const transport = new StreamableHTTPClientTransport(new URL(server.url), {
    fetch: boundedFetch,
    requestInit: token ? { headers: { Authorization: `Bearer ${token}` } } : undefined,
    authProvider: server.auth === 'oauth' ? oauthProvider(target) : undefined,
  });
  await client.connect(transport, PROMPTLY);
  // A call whose stream breaks would otherwise wait out its whole time for a server that has gone.
  client.onerror = async ({ message }) => {
    if (message.startsWith('SSE stream disconnected') && !(await isAlive(session))) await client.close();
  };
  return session;
}

const wantsNoHandshake = (error: unknown): boolean =>
  error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 404, 405].includes(error.status));

/** A session that has just answered. A server that restarted is found out here, before any call could be lost to it. */
function liveSession(target: McpTarget): Promise<McpSession> {
  const { url, auth, clientId } = target.server;
  const credentials = JSON.stringify([auth, clientId, target.token]);
  return navigator.locks.request(`mcp:${url}`, async () => {
    const known = sessions.get(url);
    if (known?.credentials === credentials && (await isAlive(known))) return known;
    sessions.delete(url);
    await known?.client.close();
    // The handshake comes first, since some older servers fail on the probe that replaced it in revision 2026-07-28.
    const session = await connect(target, credentials, 'legacy').catch((error) =>
      wantsNoHandshake(error) ? connect(target, credentials, 'auto') : Promise.reject(error),
    );
    sessions.set(url, session);
    return session;
  });
}

const MAX_TOOLS = 2000;
const MAX_PAGES = 100;
/** Not every server says when its tools change. */
const LIST_LIFE_MS = 60_000;
const CALL_TIMEOUT_MS = 50_000;

/** The SDK's own schema would refuse a whole page for one tool that is too deep. */
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().optional() });

async function toolsOf(session: McpSession): Promise<McpTool[]> {
  if (session.listed && Date.now() - session.listed.at < LIST_LIFE_MS) return session.listed.tools;
  const tools: McpTool[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES && tools.length <= MAX_TOOLS; pages++) {
    const page = await session.client.request({ method: 'tools/list', params: { cursor } }, pageSchema, PROMPTLY);
    // A schema that is too deep could not even be handed to the worker.
    const usable = page.tools
      .filter((tool) => !isTooDeep(tool))
      .filter(isSpecType.Tool)
      .filter((tool) => tool.execution?.taskSupport !== 'required');
    tools.push(...usable.slice(0, MAX_TOOLS + 1));
    cursor = page.nextCursor;
    if (cursor || tools.length > MAX_TOOLS) continue;
    session.listed = { tools, at: Date.now() };
    return tools;
  }
  throw new Failure('refused', `It lists over ${MAX_TOOLS} tools or ${MAX_PAGES} pages of them, which is the limit.`);
}

export function listTools(target: McpTarget): Promise<McpTool[]> {
  return liveSession(target)
    .then(toolsOf)
    .catch((error) => Promise.reject(explain(error, target.server)));
}

function textOf(block: CallToolResult['content'][number]): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[A link to the resource ${block.name}: ${block.uri}]`;
  if (block.type !== 'resource') return `[${block.mimeType}, which cannot be shown.]`;
  return 'text' in block.resource ? block.resource.text : `[The binary resource ${block.resource.uri}]`;
}

function outcomeOf({ content, structuredContent, isError }: CallToolResult): Outcome {
  // JSON that comes as text is parsed, so that `select` and redaction see its fields.
  const data = structuredContent ?? parseBody(new TextEncoder().encode(content.map(textOf).join('\n')), '');
  // The call has run, so its status stands. Data that deep could not be handed to the worker.
  return withinDepth({ status: isError ? 'failed' : 'done', data }, 'write');
}

function wasTurnedAway(error: unknown): boolean {
  if (error instanceof SdkHttpError) return Math.floor(error.status / 100) === 4;
  const beforeRunning = [
    ProtocolErrorCode.InvalidRequest,
    ProtocolErrorCode.MethodNotFound,
    ProtocolErrorCode.InvalidParams,
  ];
  return error instanceof UnauthorizedError || (error instanceof ProtocolError && beforeRunning.includes(error.code));
}

/** Since 2026-07-28 a tool may want arguments repeated in headers. The SDK leaves that out in a browser, for fear of CORS. */
function headersFor(schema: unknown, value: unknown): [string, string][] {
  if (!isJsonObject(schema) || value === undefined || value === null) return [];
  const { 'x-mcp-header': name, properties } = schema;
  if (isJsonObject(value))
    return Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([key, one]) =>
      headersFor(one, value[key]),
    );
  if (typeof name !== 'string') return [];
  const text = String(value);
  const isPlain = !/[^ -~]/.test(text) && text === text.trim() && !text.startsWith('=?base64?');
  const encoded = (): string => btoa(String.fromCharCode(...new TextEncoder().encode(text)));
  return [[`Mcp-Param-${name}`, isPlain ? text : `=?base64?${encoded()}?=`]];
}

export const callTool: ConnectionTasks['call_tool'] = async ({ name, body, asRead, ...target }, signal) => {
  let hasLeft = false;
  try {
    const session = await liveSession(target);
    const namesakes = (await toolsOf(session)).filter((tool) => tool.name === name);
    if (namesakes.length === 0 || (asRead && namesakes.some(({ annotations }) => !annotations?.readOnlyHint))) {
      return {
        status: 'failed',
        data: `The tool ${name} has changed or gone, so it was not called. Look it up again.`,
      };
    }
    signal.throwIfAborted();
    hasLeft = true;
    const request = { method: 'tools/call', params: { name, arguments: body } } as const;
    const mirrored = session.client.getProtocolEra() === 'modern' ? headersFor(namesakes[0]?.inputSchema, body) : [];
    const options = { signal, timeout: CALL_TIMEOUT_MS, headers: Object.fromEntries(mirrored) };
    return outcomeOf(await session.client.request(request, options));
  } catch (error) {
    const mayHaveRun = hasLeft && !asRead && !wasTurnedAway(error);
    return { status: mayHaveRun ? 'unknown' : 'failed', data: explain(error, target.server).message };
  }
};
