import type { OAuthDiscoveryState } from '@modelcontextprotocol/sdk/client/auth.js';
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import { readKey, saveKey } from './keys.ts';

/** What an MCP server's OAuth sign-in leaves behind. */
export interface OauthGrant {
  discovery?: OAuthDiscoveryState;
  client?: OAuthClientInformationMixed;
  verifier?: string;
  tokens?: OAuthTokens;
}

export const oauthKeyId = (url: string): string => `mcp-oauth:${url}`;

export async function readGrant(url: string): Promise<OauthGrant> {
  return ((await readKey(oauthKeyId(url), url)) as OauthGrant | undefined) ?? {};
}

export async function changeGrant(url: string, change: OauthGrant): Promise<void> {
  await saveKey(oauthKeyId(url), url, { ...(await readGrant(url)), ...change });
}
