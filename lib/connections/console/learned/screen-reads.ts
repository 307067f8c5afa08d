// The requests that each tab's open screen made, for the pointer. They stay in `storage.session`.
import { browser } from 'wxt/browser';
import type { Installation } from '../../../domain/installation.ts';
import { entriesIn, isJsonObject, type JsonObject, objectAt } from '../../../domain/json.ts';
import { holdsSecret } from '../../../domain/secrets.ts';
import type { Catalog, Operation } from '../../../openapi/operation.ts';
import { resolveRoute } from '../../../openapi/resolve-route.ts';
import { decodeSegment } from '../../../profiles/screens.ts';
import { type PageRequest, queryFields } from './shapes.ts';

interface ScreenRequest {
  method: string;
  path: string;
  query: JsonObject;
  body?: unknown;
}

/** By tab, the tab that was last heard from last. */
type Screens = { tabId: number; screen: string; requests: ScreenRequest[] }[];

const MAX_TABS = 20;
const MAX_REQUESTS = 40;
const MAX_BODY_LENGTH = 300;
const MAX_LINE_LENGTH = 400;
const MAX_READS = 6;
/** An id or a choice. With no space in it, it can hardly be a sentence that somebody planted. */
const SHORT_VALUE = /^[\w.:+@/=,~-]{1,80}$/;
const SIGN_IN_PARAMETER = /^(code|nonce|ticket|sig|signature|key|otp|session\w*|[cx]srf\w*)$/i;

const slotOf = ({ id }: Installation): string => `console-screens:${id}`;
/** Choosing a row or a filter changes the query, and the screen keeps what it had read. */
const screenOf = (address: string): string => address.replace(/\?[^#]*/g, '');

async function readScreens(installation: Installation): Promise<Screens> {
  const slot = slotOf(installation);
  return ((await browser.storage.session.get(slot))[slot] as Screens | undefined) ?? [];
}

export function forgetScreens(installation: Installation): Promise<void> {
  return browser.storage.session.remove(slotOf(installation));
}

function shortValues(value: unknown, name = ''): unknown {
  if (SIGN_IN_PARAMETER.test(name) || holdsSecret(name, value)) return undefined;
  // A sign-in's state is random, and a run's is a word.
  if (name === 'state' && typeof value === 'string' && !/^[a-z_]{1,15}$/i.test(value)) return undefined;
  if (typeof value === 'string') return SHORT_VALUE.test(value) ? value : undefined;
  if (Array.isArray(value)) {
    const items = value.map((item) => shortValues(item, name));
    return items.includes(undefined) ? undefined : items;
  }
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).map(([key, inner]) => [
    key,
    SHORT_VALUE.test(key) ? shortValues(inner, key) : undefined,
  ]);
  return Object.fromEntries(fields.filter(([, inner]) => inner !== undefined));
}

export async function noteScreenRequests(installation: Installation, all: readonly PageRequest[]): Promise<void> {
  let screens = await readScreens(installation);
  for (const [tabId, made] of Map.groupBy(all, (request) => request.tabId)) {
    const screen = screenOf(made.at(-1)?.screen ?? '');
    const earlier = screens.find((one) => one.tabId === tabId && one.screen === screen)?.requests ?? [];
    const latest = made
      .filter((request) => screenOf(request.screen) === screen && ['GET', 'POST'].includes(request.method))
      .slice(-MAX_REQUESTS)
      .map(({ method, path, query, body }): ScreenRequest => {
        const isSmall = JSON.stringify(body?.value ?? '').length <= MAX_BODY_LENGTH;
        const kept = isSmall ? shortValues(body?.value) : undefined;
        return { method, path, query: objectAt(shortValues(queryFields(query))), body: kept };
      });
    const byPath = new Map([...earlier, ...latest].map((one) => [`${one.method} ${one.path}`, one]));
    const requests = [...byPath.values()].slice(-MAX_REQUESTS);
    screens = [...screens.filter((one) => one.tabId !== tabId), { tabId, screen, requests }].slice(-MAX_TABS);
  }
  await browser.storage.session.set({ [slotOf(installation)]: screens });
}

function callOf({ id, apiBase = id }: Installation, catalog: Catalog, { method, path, query, body }: ScreenRequest) {
  const isInApi = `${id}${path}`.startsWith(`${apiBase}/`);
  const operations = catalog.operations.filter(({ outsideApi = false }) => outsideApi !== isInApi);
  const found = resolveRoute(
    { ...catalog, operations },
    `${method} ${isInApi ? (id + path).slice(apiBase.length) : path}`,
  );
  if (found?.operation.access !== 'read') return [];
  const { operation, inRoute } = found;
  const ids = inRoute.parameters?.path ?? {};
  if (Object.entries(ids).some(([name, value]) => shortValues(value, name) === undefined)) return [];
  const isKnown = ([name]: [string, unknown]): boolean =>
    operation.parameters.some((one) => one.in === 'query' && one.name === name);
  const places = Object.entries({ path: ids, query: Object.fromEntries(Object.entries(query).filter(isKnown)) });
  const parameters = Object.fromEntries(places.filter(([, values]) => Object.keys(values).length > 0));
  return { operation, parameters, body: operation.body && body };
}

/** The main reads of the screen at `address`, ready to call: first those that name most of what the address does. */
export async function screenReads(installation: Installation, catalog: Catalog, address: string): Promise<string[]> {
  const here = (await readScreens(installation)).findLast(({ screen }) => screen === screenOf(address));
  const { pathname, search, hash } = new URL(address);
  const inAddress = new Set(`${pathname}${search}${hash}`.split(/[/?&=#]+/).map(decodeSegment));
  const lines = new Map<Operation, { line: string; weight: number }>();
  for (const { operation, parameters, body } of (here?.requests ?? []).flatMap((one) =>
    callOf(installation, catalog, one),
  )) {
    const parts = [
      Object.keys(parameters).length > 0 && `parameters ${JSON.stringify(parameters)}`,
      body !== undefined && `body ${JSON.stringify(body)}`,
    ].filter(Boolean);
    const line = `read ${operation.route}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}`;
    const values = [...entriesIn([parameters, body])].flatMap(({ value }) => value);
    const weight = new Set(values.filter((value) => inAddress.has(value as string))).size;
    if (line.length <= MAX_LINE_LENGTH && weight >= (lines.get(operation)?.weight ?? 0))
      lines.set(operation, { line, weight });
  }
  return [...lines.values()]
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_READS)
    .map(({ line }) => line);
}
