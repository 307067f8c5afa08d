// Hears the page's own `fetch` and XHR calls from the browser, which a page cannot make report what was not sent.
import { type Browser, browser } from 'wxt/browser';
import { containsUrl, type Installation } from '../../../domain/installation.ts';
import { jsonIn } from '../../../domain/json.ts';
import { sleep } from '../../../domain/retry.ts';
import { FORM_TYPE, JSON_TYPE, MULTIPART_TYPE } from '../../../openapi/media-type.ts';
import { listInstallations } from '../../../settings/installations.ts';
import { turnedOffAt } from '../../../settings/on-switch.ts';
import { matchPattern, whyNotAConsole } from '../../../settings/site-access.ts';
import { forgetScreens, noteScreenRequests } from './screen-reads.ts';
import { fieldsIn, type PageRequest } from './shapes.ts';
import { forgetSigning, learnSigning } from './signing.ts';
import { changeLearned, deleteLearned, learnRoutes, learnsFromPage } from './store.ts';

type Started = Browser.webRequest.OnBeforeRequestDetails & { originUrl?: string };
type Headers = Browser.webRequest.HttpHeader[];

interface Heard {
  started: Started;
  tab: Promise<Browser.tabs.Tab | undefined>;
  sent?: Headers;
  answered?: Headers;
}

const EVERY_SITE = ['http://*/*', 'https://*/*'];
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
/** A page also fetches its own parts, and the links and pictures in what it shows, which anybody may have planted. */
const NOT_DATA = /html|x-component|turbo-stream|script|css|wasm|font|^(image|audio|video)\//;
const ASSET = /\.(m?js|css|map|wasm|svg|png|jpe?g|gif|webp|ico|woff2?)$|^\/(_next|_app|static|assets|locales|i18n)\//i;
const MAX_UNDER_WAY = 2000;
const MAX_BODY_BYTES = 200_000;
const TAB_FRESH_MS = 50;
const BATCH_MS = 500;

const underWay = new Map<string, Heard>();
let answered: Heard[] = [];
let lastTab: { id: number; at: number; tab: Heard['tab'] } | undefined;
let lastHeardAt = 0;
let learning: Promise<void> = Promise.resolve();

const MAX_REPEATS = 40;
const FLOOD_MS = 1000;
const REST_MS = 4000;

let burst = { since: 0, routes: new Set<string>(), repeats: 0 };

const routeOf = ({ url }: Started): string =>
  new URL(url).pathname
    .split('/')
    .map((part) => (/\d/.test(part) ? '' : part))
    .join('/');

/** Whether the page keeps reading routes that have just been answered, which teaches nothing. */
function isFlood(started: Started): boolean {
  if (Date.now() - burst.since > FLOOD_MS) burst = { since: Date.now(), routes: new Set(), repeats: 0 };
  // Each POST may hold another GraphQL operation.
  burst.repeats = started.method === 'GET' && burst.routes.has(routeOf(started)) ? burst.repeats + 1 : 0;
  return burst.repeats === MAX_REPEATS;
}

/** Being told of a request slows it, so a flood is not listened to until it has had time to pass or a page moves. */
function rest(): void {
  const wake = (): void => {
    clearTimeout(timer);
    browser.tabs.onUpdated.removeListener(wake);
    void followInstallations();
  };
  const timer = setTimeout(wake, REST_MS);
  browser.tabs.onUpdated.addListener(wake);
  listen([]);
  underWay.clear();
}

function onStarted(started: Started): undefined {
  const { requestId, tabId, frameId, url, method, initiator = started.originUrl } = started;
  // The request after a redirect goes where the server said, and not where the page did.
  if (underWay.delete(requestId) || tabId < 0 || frameId !== 0 || !METHODS.includes(method)) return;
  if (!url.startsWith(`${URL.parse(initiator ?? '')?.origin}/`)) return;
  lastHeardAt = Date.now();
  if (isFlood(started)) return void rest();
  if (lastTab?.id !== tabId || lastHeardAt - lastTab.at > TAB_FRESH_MS)
    lastTab = { id: tabId, at: lastHeardAt, tab: browser.tabs.get(tabId).catch(() => undefined) };
  underWay.set(requestId, { started, tab: lastTab.tab });
  // One that failed is never answered.
  if (underWay.size > MAX_UNDER_WAY) underWay.delete(underWay.keys().next().value as string);
}

function onSent({ requestId, requestHeaders }: Browser.webRequest.OnSendHeadersDetails): void {
  const heard = underWay.get(requestId);
  if (heard) heard.sent = requestHeaders;
}

function onAnswered({ requestId, statusCode, responseHeaders }: Browser.webRequest.OnResponseStartedDetails): void {
  const heard = underWay.get(requestId);
  underWay.delete(requestId);
  if (!heard || statusCode >= 400) return;
  lastHeardAt = Date.now();
  burst.routes.add(routeOf(heard.started));
  if (answered.push({ ...heard, answered: responseHeaders }) === 1) setTimeout(learnAnswered, BATCH_MS);
}

const byName = (headers: Headers = []): Record<string, string> =>
  Object.fromEntries(headers.map(({ name, value = '' }) => [name.toLowerCase(), value]));
const mediaTypeIn = (headers: Record<string, string>): string =>
  /^[\w.+-]{1,30}\/[\w.+-]{1,60}/.exec(headers['content-type'] ?? '')?.[0].toLowerCase() ?? '';

/** `null` for a body that a call could not repeat, such as a file. */
function bodyOf({ requestBody }: Started, mediaType: string): PageRequest['body'] | null {
  const { formData, raw = [] } = requestBody ?? {};
  if (formData) {
    const pairs = Object.entries(formData).flatMap(([name, values]) => values.map((one) => [name, String(one)]));
    return {
      mediaType: mediaType === MULTIPART_TYPE ? mediaType : FORM_TYPE,
      value: fieldsIn(new URLSearchParams(pairs)),
    };
  }
  if (raw.some(({ bytes }) => !bytes || bytes.byteLength > MAX_BODY_BYTES)) return null;
  const text = raw.map(({ bytes }) => new TextDecoder().decode(bytes)).join('');
  if (text === '') return requestBody?.error && mediaType ? null : undefined;
  if (mediaType === FORM_TYPE) return { mediaType, value: fieldsIn(new URLSearchParams(text)) };
  const value = jsonIn(text);
  return typeof value === 'object' ? { mediaType: mediaType.includes('json') ? mediaType : JSON_TYPE, value } : null;
}

function requestOf({ basePath }: Installation, heard: Heard, screen: string): PageRequest[] {
  const { method, url, tabId } = heard.started;
  const { pathname, searchParams: query } = new URL(url);
  const path = pathname.slice(basePath.length) || '/';
  const headers = byName(heard.sent);
  const answerType = mediaTypeIn(byName(heard.answered));
  const body = bodyOf(heard.started, mediaTypeIn(headers));
  const isData = method !== 'GET' || !(NOT_DATA.test(answerType) || ASSET.test(path));
  return isData && body !== null ? [{ method, path, query, body, headers, answerType, tabId, screen }] : [];
}

async function learnFrom(batch: Heard[]): Promise<void> {
  const installations = (await listInstallations()).sort((a, b) => b.basePath.length - a.basePath.length);
  const at = (url = ''): Installation | undefined => installations.find((one) => containsUrl(one, url));
  for (const [installation, all] of Map.groupBy(batch, ({ started }) => at(started.url))) {
    if (!installation?.enabled || !learnsFromPage(installation) || (await turnedOffAt(installation.id))) continue;
    const requests: PageRequest[] = [];
    for (const [asked, some] of Map.groupBy(all, ({ tab }) => tab)) {
      const tab = await asked;
      if (!tab?.url || whyNotAConsole(tab) || at(tab.url) !== installation) continue;
      for (const heard of some) requests.push(...requestOf(installation, heard, tab.url));
    }
    if (requests.length === 0) continue;
    const signing = await learnSigning(installation, requests);
    await changeLearned(installation, (learned) => {
      learnRoutes(learned, requests);
      Object.assign(learned.signing, signing);
    });
    await noteScreenRequests(installation, requests);
  }
}

/** In batches, one at a time, so that a busy page costs few writes. */
function learnAnswered(): Promise<void> {
  const batch = answered;
  answered = [];
  // The page will ask again, so a full disk loses nothing for good.
  if (batch.length > 0) learning = learning.then(() => learnFrom(batch)).catch(() => undefined);
  return learning;
}

let watched: string[] = [];

function listen(urls: string[]): void {
  if (urls.join() === watched.join()) return;
  const { onBeforeRequest, onSendHeaders, onResponseStarted } = browser.webRequest;
  if (watched.length > 0) {
    onBeforeRequest.removeListener(onStarted);
    onSendHeaders.removeListener(onSent);
    onResponseStarted.removeListener(onAnswered);
  }
  watched = urls;
  if (urls.length === 0) return;
  const filter: Browser.webRequest.RequestFilter = { urls, types: ['xmlhttprequest'] };
  onBeforeRequest.addListener(onStarted, filter, ['requestBody']);
  onSendHeaders.addListener(onSent, filter, ['requestHeaders']);
  onResponseStarted.addListener(onAnswered, filter, ['responseHeaders']);
}

/**
 * The browser reports only from sites that it has granted. Where those are more than the enabled consoles, the
 * listeners name the consoles, at the price of the request that wakes the worker.
 */
export async function followInstallations(): Promise<void> {
  const [installations, { origins = [] }] = await Promise.all([listInstallations(), browser.permissions.getAll()]);
  const isWider = origins.some((origin) => origin.includes('://*')) || installations.some(({ enabled }) => !enabled);
  const consoles = installations.filter(({ enabled }) => enabled).map(({ origin }) => matchPattern(origin));
  // Chromium refuses a listener while no site is granted, so it is added again with the first.
  if (origins.length === 0) listen([]);
  else listen(isWider ? [...new Set(consoles)] : EVERY_SITE);
}

/** Call as the worker starts: only a listener that is there at once gets the request that woke it. */
export function watchPages(): void {
  listen(EVERY_SITE);
  browser.permissions.onAdded.addListener(() => void followInstallations());
  void followInstallations();
}

const EXPECTED_MS = 4000;
const QUIET_MS = 700;
/** A page that asks for nothing in this time has its data already. After a load, its scripts have yet to start. */
const SILENT_MS = { load: 2000, move: 500 };
const POLL_MS = 50;

const expected = new Map<string, { since: number; silentMs: number }>();

export function expectRequests({ id }: Installation, after: keyof typeof SILENT_MS): void {
  expected.set(id, { since: Date.now(), silentMs: SILENT_MS[after] });
}

/** Waits until what has been heard is stored, and briefly for the requests of a screen that has just opened. */
export async function caughtUp({ id }: Installation): Promise<void> {
  const { since = 0, silentMs = 0 } = expected.get(id) ?? {};
  const isQuiet = (): boolean =>
    Date.now() - lastHeardAt > QUIET_MS &&
    (lastHeardAt > since || Date.now() - since > silentMs) &&
    ![...underWay.values()].some(({ started }) => started.timeStamp > since - QUIET_MS);
  while (Date.now() - since < EXPECTED_MS && !isQuiet()) await sleep(POLL_MS);
  expected.delete(id);
  await learnAnswered();
}

/** What belongs to whoever was signed in. */
export async function forgetVisit(installation: Installation): Promise<void> {
  await learnAnswered();
  await Promise.all([forgetSigning(installation), forgetScreens(installation)]);
}

export async function forgetLearned(installation: Installation): Promise<void> {
  await forgetVisit(installation);
  await deleteLearned(installation);
}
