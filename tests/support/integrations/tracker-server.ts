import { createHash } from 'node:crypto';
import { sendJson, serve } from '../serve.ts';

export const tool = (name, annotations, rest) => ({ name, annotations, inputSchema: { type: 'object' }, ...rest });
export const READS = { readOnlyHint: true };

const TOOLS = [
  tool('list_tickets', READS, { description: 'List open tickets.' }),
  tool(
    'create_ticket',
    { destructiveHint: false },
    {
      description: 'File a ticket.',
      inputSchema: {
        type: 'object',
        properties: { title: { type: 'string' }, priority: { $ref: '#/$defs/priority' } },
        required: ['title'],
        $defs: { priority: { enum: ['low', 'high'] } },
      },
    },
  ),
  tool('delete_ticket'),
];

/**
 * An MCP server with its own OAuth endpoints. It wants `token`, if that is set, and notes each tool call in `calls`.
 * `intercept` gets each JSON-RPC message and the response, and may answer in its place.
 */
export async function startTracker() {
  const tracker = {};
  let challenge;

  function answerOauth({ pathname, searchParams: query }, body, response) {
    const { url } = server;
    if (pathname.includes('protected-resource'))
      return sendJson(response, { resource: `${url}/mcp`, authorization_servers: [url] });
    if (pathname.includes('authorization-server')) {
      const endpoints = {
        authorization_endpoint: `${url}/authorize`,
        token_endpoint: `${url}/token`,
        registration_endpoint: `${url}/register`,
      };
      return sendJson(response, {
        issuer: url,
        authorization_response_iss_parameter_supported: tracker.promisesIssuer,
        ...endpoints,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    }
    if (pathname === '/register') return sendJson(response, { ...JSON.parse(body), client_id: 'client-1' }, 201);
    if (pathname === '/authorize') {
      challenge = query.get('code_challenge');
      const answer = { code: 'code-1', state: query.get('state'), ...(tracker.issuer && { iss: tracker.issuer }) };
      return response.writeHead(302, { location: `${query.get('redirect_uri')}?${new URLSearchParams(answer)}` }).end();
    }
    const form = new URLSearchParams(body);
    const proof = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    if (proof !== challenge && form.get('refresh_token') !== tracker.refreshToken)
      return sendJson(response, { error: 'invalid_grant' }, 400);
    tracker.token = `access-${crypto.randomUUID()}`;
    sendJson(response, { access_token: tracker.token, refresh_token: tracker.refreshToken, token_type: 'Bearer' });
  }

  function resultOf({ method, params }) {
    if (method === 'initialize')
      return {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'tracker', version: '1' },
      };
    if (method === 'tools/list') {
      const from = Number(params?.cursor ?? 0);
      return {
        tools: tracker.tools.slice(from, from + 80),
        nextCursor: from + 80 < tracker.tools.length ? String(from + 80) : undefined,
      };
    }
    return method === 'ping' ? {} : { content: [{ type: 'text', text: tracker.says }] };
  }

  const server = await serve((request, body, response) => {
    const url = new URL(request.url, server.url);
    if (url.pathname !== '/mcp') return answerOauth(url, body, response);
    if (tracker.token && request.headers.authorization !== `Bearer ${tracker.token}`)
      return response.writeHead(401).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(body);
    if (message.id === undefined || !message.method) return response.writeHead(202).end();
    if (message.method !== 'initialize' && request.headers['mcp-session-id'] !== tracker.session)
      return response.writeHead(404).end();
    if (message.method === 'tools/call') tracker.calls.push([message.params.name, message.params.arguments]);
    if (tracker.intercept?.(message, response)) return;
    if (message.method === 'initialize') response.setHeader('mcp-session-id', tracker.session);
    sendJson(response, { jsonrpc: '2.0', id: message.id, result: resultOf(message) });
  });

  /** Also forgets every session, as a restart does. */
  function reset(state = {}) {
    const fresh = {
      tools: TOOLS,
      calls: [],
      says: 'ticket 7',
      refreshToken: 'refresh-one',
      session: crypto.randomUUID(),
    };
    Object.assign(
      tracker,
      fresh,
      { token: undefined, intercept: undefined, issuer: undefined, promisesIssuer: undefined },
      state,
    );
    server.received.length = 0;
  }
  reset();
  return Object.assign(tracker, server, { url: `${server.url}/mcp`, reset });
}
