import { auth, extractWWWAuthenticateParams, type OAuthClientProvider } from '@modelcontextprotocol/client';
import { Failure } from '../../../domain/failure.ts';
import { changeGrant, readGrant } from '../../../settings/mcp-servers.ts';
import type { McpTarget } from '../../offscreen-tasks.ts';
import '../../../domain/zod.ts';

const MAX_MEGABYTES = 16;

/** For everything that the SDK sends: no cookies, no redirects, and an answer of bounded size. */
export async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, credentials: 'omit', redirect: 'manual', cache: 'no-store' });
  if (!response.body || [204, 205, 304].includes(response.status)) return response;
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size <= MAX_MEGABYTES * 1024 * 1024) stream.enqueue(chunk);
      else stream.error(new Failure('refused', `The answer is larger than ${MAX_MEGABYTES} MB, which is the limit.`));
    },
  });
  return new Response(response.body.pipeThrough(limit), response);
}

/** Refreshes tokens by itself, and never opens a sign-in: only the person starts one, in Settings. */
export function oauthProvider({ server: { url, clientId }, redirectUrl }: McpTarget): OAuthClientProvider {
  return {
    redirectUrl,
    clientMetadata: {
      client_name: 'Studio Copilot',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    async clientInformation() {
      const { client } = await readGrant(url);
      return clientId && client?.client_id !== clientId ? { client_id: clientId } : client;
    },
    saveClientInformation: (client) => changeGrant(url, { client }),
    tokens: async () => (await readGrant(url)).tokens,
    saveTokens: (tokens) => changeGrant(url, { tokens, verifier: undefined }),
    discoveryState: async () => (await readGrant(url)).discovery,
    saveDiscoveryState: (discovery) => changeGrant(url, { discovery }),
    codeVerifier: async () => (await readGrant(url)).verifier ?? '',
    saveCodeVerifier() {},
    redirectToAuthorization() {},
    invalidateCredentials: (scope) =>
      changeGrant(url, { tokens: undefined, ...(scope === 'all' && { client: undefined }) }),
  };
}

export async function startSignIn(target: McpTarget & { state: string }): Promise<string> {
  const { url, name } = target.server;
  // A server says in its refusal where its sign-in is described, and which scope it wants.
  const refusal = await boundedFetch(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
  });
  await refusal.body?.cancel();
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal);
  let address: URL | undefined;
  const provider: OAuthClientProvider = {
    ...oauthProvider(target),
    tokens: () => undefined,
    discoveryState: () => undefined,
    state: () => target.state,
    saveCodeVerifier: (verifier) => changeGrant(url, { verifier }),
    redirectToAuthorization(given) {
      address = given;
    },
  };
  await auth(provider, { serverUrl: url, resourceMetadataUrl, scope, fetchFn: boundedFetch });
  if (address && /^https?:$/.test(address.protocol)) return address.href;
  throw new Failure('refused', `${name} gave no web address at which to sign in.`);
}

/** The SDK refuses a code whose `iss` is not the server at which the sign-in began, before it sends it anywhere. */
export async function finishSignIn(target: McpTarget & { code: string; iss?: string }): Promise<void> {
  await auth(oauthProvider(target), {
    serverUrl: target.server.url,
    authorizationCode: target.code,
    iss: target.iss,
    fetchFn: boundedFetch,
  });
}
