import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from '@modelcontextprotocol/client';
import { Failure } from '../domain/failure.ts';
import { type McpServer, mcpServerSchema, tokenSchema } from '../domain/integration.ts';
import { z } from '../domain/zod.ts';
import { database } from '../store/database.ts';
import { deleteKey, readKey, saveKey } from './keys.ts';
import { readPolicy, setByOrganization } from './policy.ts';
import { readSettings, saveSettings } from './settings.ts';

/** What an MCP server's OAuth sign-in leaves behind. */
export interface OauthGrant {
  discovery?: OAuthDiscoveryState;
  client?: OAuthClientInformationMixed;
  verifier?: string;
  tokens?: OAuthTokens;
}

const oauthKeyId = (url: string): string => `mcp-oauth:${url}`;

export async function readGrant(url: string): Promise<OauthGrant> {
  return ((await readKey(oauthKeyId(url), url)) as OauthGrant | undefined) ?? {};
}

export async function changeGrant(url: string, change: OauthGrant): Promise<void> {
  await saveKey(oauthKeyId(url), url, { ...(await readGrant(url)), ...change });
}

const ROW = 'mcpServers';

export type ListedMcpServer = McpServer & { managed: boolean };

const tokenKeyId = (url: string): string => `mcp-token:${url}`;

async function ownServers(): Promise<McpServer[]> {
  return z.array(mcpServerSchema).parse((await database.settings.get(ROW))?.value ?? []);
}

/** The organization's servers, then the person's. A server's address is its id. */
export async function listMcpServers(): Promise<ListedMcpServer[]> {
  const [own, { mcpServers, allowOwnMcpServers }] = await Promise.all([ownServers(), readPolicy()]);
  const managed = mcpServers.map(({ token, ...server }) => ({ ...server, ...(token && { auth: 'token' as const }) }));
  const allowed = own.filter(({ url }) => allowOwnMcpServers && !managed.some((server) => server.url === url));
  return [
    ...managed.map((server) => ({ ...server, managed: true })),
    ...allowed.map((server) => ({ ...server, managed: false })),
  ];
}

export async function readMcpToken({ url, auth }: McpServer): Promise<string | undefined> {
  if (auth !== 'token') return undefined;
  const managed = (await readPolicy()).mcpServers.find((server) => server.url === url)?.token;
  return managed || ((await readKey(tokenKeyId(url), url)) as string | undefined);
}

export function saveMcpToken(url: string, token: string): Promise<void> {
  return saveKey(tokenKeyId(url), url, tokenSchema.parse(token));
}

/** Adds a server, or changes the one that was at `was`. Its token follows it within one origin. */
export async function saveMcpServer(draft: z.input<typeof mcpServerSchema>, was?: string): Promise<void> {
  const server = mcpServerSchema.parse(draft);
  const from = was ?? server.url;
  const { mcpServers, allowOwnMcpServers } = await readPolicy();
  if (!allowOwnMcpServers) throw setByOrganization('The list of MCP servers');
  if (mcpServers.some(({ url }) => url === server.url)) throw setByOrganization('The server at this address');
  await database.transaction('rw', database.settings, database.keys, async () => {
    const own = await ownServers();
    const others = own.filter(({ url }) => url !== from);
    const twin = others.find(({ url }) => url === server.url);
    if (twin) throw new Failure('bad_input', `This address has been added already, as ${twin.name}.`);
    if (others.some(({ name }) => name.toLowerCase() === server.name.toLowerCase())) {
      throw new Failure('bad_input', `Another server is named ${server.name}.`);
    }
    if (from !== server.url) {
      const token = await readKey(tokenKeyId(from), server.url);
      if (token) await saveKey(tokenKeyId(server.url), server.url, token);
      // An OAuth grant is for one address.
      await Promise.all([deleteKey(tokenKeyId(from)), deleteKey(oauthKeyId(from))]);
    }
    const byAddress = new Map(own.map((one) => [one.url, one])).set(from, server);
    await database.settings.put({ name: ROW, value: [...byAddress.values()] });
  });
  if (from !== server.url) await withdrawData(from);
}

/** Whether reads may carry a console's text to this MCP server or search service without asking. */
export async function allowDataTo(address: string, isAllowed: boolean): Promise<void> {
  const others = (await readSettings()).serversAllowedData.filter((one) => one !== address);
  await saveSettings({ serversAllowedData: isAllowed ? [...others, address] : others });
}

/** Otherwise the next server at this address would inherit the leave. */
async function withdrawData(url: string): Promise<void> {
  if (!('serversAllowedData' in (await readPolicy()).settings)) await allowDataTo(url, false);
}

export async function removeMcpServer(url: string): Promise<void> {
  await withdrawData(url);
  return database.transaction('rw', database.settings, database.keys, async () => {
    await database.settings.put({ name: ROW, value: (await ownServers()).filter((server) => server.url !== url) });
    await Promise.all([deleteKey(tokenKeyId(url)), deleteKey(oauthKeyId(url))]);
  });
}
