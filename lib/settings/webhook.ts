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
const BUSY = [429, 502, 503];
/** Each is well inside the 30 seconds after which an idle worker is ended. */
const RETRY_WAITS_MS = [1000, 5000, 20_000];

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

interface Miss {
  problem: string;
  /** The receiver has not taken the post, and may later. */
  mayPass: boolean;
}

async function post(address: string, body: JsonObject): Promise<Miss | undefined> {
  const { host } = new URL(address);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const { ok, status, type } = await fetch(address, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ formatVersion: 1, ...body }),
      credentials: 'omit',
      redirect: 'manual',
      signal,
    });
    if (ok) return undefined;
    const isRedirect = type === 'opaqueredirect' || (status >= 300 && status < 400);
    const problem = isRedirect ? `${host} redirected, which is not followed.` : `${host} answered HTTP ${status}.`;
    return { problem, mayPass: BUSY.includes(status) };
  } catch (error) {
    return { problem: `${host} could not be reached (${toProblem(error).message}).`, mayPass: !signal.aborted };
  }
}

/** A failure is thrown, and kept for the settings page until a post succeeds. */
async function deliver(body: JsonObject, [wait, ...laterWaits]: readonly number[]): Promise<void> {
  const address = await readAddress();
  if (!address) return;
  const miss = await post(address, body);
  if (!miss) return database.settings.delete(LAST_PROBLEM);
  await database.settings.put({ name: LAST_PROBLEM, value: miss.problem });
  if (!miss.mayPass || wait === undefined) throw new Failure('unreachable', miss.problem);
  await new Promise((resolve) => setTimeout(resolve, wait));
  return deliver(body, laterWaits);
}

export const postToWebhook = (body: Sealed<JsonObject>): Promise<void> => deliver(body, RETRY_WAITS_MS);
export const testWebhook = (): Promise<void> => deliver({ event: 'test', text: 'Studio Copilot can post here.' }, []);
