import '../../../domain/zod.ts';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ErrorCode, McpError, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/cfworker';
import { Failure, toProblem } from '../../../domain/failure.ts';
import type { McpServer } from '../../../domain/integration.ts';
import type { McpTarget, McpTool } from '../../errands/errand.ts';
import { boundedFetch } from './bounded-fetch.ts';
import { oauthProvider } from './oauth.ts';

export const PROMPTLY = { timeout: 8000 };
const MAX_COMPLAINT_LENGTH = 500;

export interface McpSession {
  client: Client;
  credentials: string;
  listed?: { tools: McpTool[]; at: number };
}

const sessions = new Map<string, McpSession>();

export function explain(error: unknown, { name, url, auth }: McpServer): Failure {
  const status = error instanceof StreamableHTTPError ? error.code : undefined;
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
  return client.ping(PROMPTLY).then(
    () => true,
    (error) => error instanceof McpError && error.code === ErrorCode.MethodNotFound,
  );
}

async function connect(target: McpTarget, credentials: string): Promise<McpSession> {
  const { server, token } = target;
  // No capabilities: a server cannot use the model, question the person or list files through us.
  const client = new Client(
    { name: 'studio-copilot', version: '1' },
    { jsonSchemaValidator: new CfWorkerJsonSchemaValidator() },
  );
  const session: McpSession = { client, credentials };
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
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

/** A session that has just answered. A server that restarted is found out here, before any call could be lost to it. */
export function liveSession(target: McpTarget): Promise<McpSession> {
  const { url, auth, clientId } = target.server;
  const credentials = JSON.stringify([auth, clientId, target.token]);
  return navigator.locks.request(`mcp:${url}`, async () => {
    const known = sessions.get(url);
    if (known?.credentials === credentials && (await isAlive(known))) return known;
    sessions.delete(url);
    await known?.client.close();
    const session = await connect(target, credentials);
    sessions.set(url, session);
    return session;
  });
}
