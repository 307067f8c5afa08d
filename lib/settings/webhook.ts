import { Failure, toProblem } from '../domain/failure.ts';
import type { JsonObject } from '../domain/json.ts';
import type { Sealed } from '../domain/secrets.ts';
import { webhookUrlSchema } from '../domain/work/notification.ts';
import { database } from '../store/database.ts';
import { deleteKey, saveKey } from './keys.ts';
import { readPolicy, setByOrganization } from './policy.ts';

const KEY = 'webhook';
const LAST_PROBLEM = 'webhook-problem';
const TIMEOUT_MS = 10_000;

/** Whoever knows a webhook's address can post to it, so it is kept with the keys. */
async function readAddress(): Promise<string | undefined> {
  const [own, { webhookUrl }] = await Promise.all([database.keys.get(KEY), readPolicy()]);
  return webhookUrl ?? (own && String(own.value));
}

/** All that is ever shown of the address is its origin. */
export async function describeWebhook(): Promise<{ origin?: string; problem?: string }> {
  const [address, problem] = await Promise.all([readAddress(), database.settings.get(LAST_PROBLEM)]);
  return { origin: address && new URL(address).origin, problem: problem && String(problem.value) };
}

/** With no address, removes it. */
export async function saveWebhook(address?: string): Promise<void> {
  if ((await readPolicy()).webhookUrl) throw setByOrganization('The webhook');
  await (address === undefined ? deleteKey(KEY) : saveKey(KEY, webhookUrlSchema.parse(address), address));
  await database.settings.delete(LAST_PROBLEM);
}

async function post(address: string, body: JsonObject): Promise<string | undefined> {
  const { host } = new URL(address);
  try {
    const { ok, status } = await fetch(address, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ formatVersion: 1, ...body }),
      credentials: 'omit',
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return ok ? undefined : `${host} answered HTTP ${status}.`;
  } catch (error) {
    return `${host} could not be reached, or redirected (${toProblem(error).message}).`;
  }
}

/** Tries once. A failure is thrown, and kept for the settings page until a post succeeds. */
async function deliver(body: JsonObject): Promise<void> {
  const address = await readAddress();
  if (!address) return;
  const problem = await post(address, body);
  if (!problem) return database.settings.delete(LAST_PROBLEM);
  await database.settings.put({ name: LAST_PROBLEM, value: problem });
  throw new Failure('unreachable', problem);
}

export const postToWebhook = (body: Sealed<JsonObject>): Promise<void> => deliver(body);
export const testWebhook = (): Promise<void> => deliver({ event: 'test', text: 'Studio Copilot can post here.' });
