// Import this before anything in lib/: `wxt/browser` and Dexie take what they find when they load.
import 'fake-indexeddb/auto';
import { memoryArea } from './memory-area.ts';

/** The one tab, its console's cookie and what its page has been asked. */
export const tab = { id: 1, url: '', cookie: '', unsaved: false, loadedAt: 0, links: [], element: null };
export const sessionArea = memoryArea();

function answerAsPage({ type, url }) {
  if (type === 'navigate') tab.url = url;
  if (type === 'refresh') tab.loadedAt++;
  const value = type === 'read_element' ? tab.element : null;
  return {
    url: tab.url,
    unsaved: tab.unsaved,
    loadedAt: tab.loadedAt,
    value,
    urls: tab.links,
    inContent: [],
    entries: [],
  };
}

const isConsole = (url) => URL.parse(url)?.origin === URL.parse(tab.url)?.origin;
const headerListeners = [];
const nothing = async () => undefined;
const event = { addListener() {}, removeListener() {} };

const pageListeners = {};
const heardAs = (name) => ({ addListener: (listener) => (pageListeners[name] = listener), removeListener() {} });

/** Tells the extension, as the browser would, of a call that the tab's page has made and had answered. */
export function pageCalled(route, { body, headers = {}, status = 200, answerType = 'application/json' } = {}) {
  const [method, path] = route.split(' ');
  const { origin } = new URL(tab.url);
  const listed = (all) => Object.entries(all).map(([name, value]) => ({ name, value }));
  const details = { requestId: crypto.randomUUID(), tabId: tab.id, frameId: 0, initiator: origin, url: origin + path };
  const requestBody = body && { raw: [{ bytes: new TextEncoder().encode(JSON.stringify(body)) }] };
  pageListeners.started({ ...details, method, requestBody });
  pageListeners.sent({ ...details, requestHeaders: listed(headers) });
  pageListeners.answered({ ...details, statusCode: status, responseHeaders: listed({ 'Content-Type': answerType }) });
}

globalThis.chrome = {
  runtime: { id: 'test', getURL: (path) => `chrome-extension://test${path}`, getPlatformInfo: nothing },
  storage: { session: sessionArea, managed: { get: async () => ({}) }, onChanged: event },
  permissions: {
    contains: async () => true,
    getAll: async () => ({ origins: ['http://127.0.0.1/*'] }),
    onAdded: event,
  },
  scripting: { executeScript: async () => [{ result: tab.cookie }] },
  declarativeNetRequest: { getSessionRules: async () => [], updateSessionRules: nothing },
  webRequest: {
    onBeforeRequest: heardAs('started'),
    onSendHeaders: {
      addListener: (listener, { tabId }) =>
        tabId === -1 ? headerListeners.push(listener) : heardAs('sent').addListener(listener),
    },
    onResponseStarted: heardAs('answered'),
  },
  alarms: { create: nothing, clear: nothing },
  cookies: {
    get: async ({ url, name }) =>
      isConsole(url) && tab.cookie.startsWith(`${name}=`)
        ? { name, httpOnly: true, value: tab.cookie.slice(name.length + 1) }
        : null,
    // As in Chromium, when the permission names a port.
    getAll: async () => [],
  },
  tabs: { get: async () => tab, query: async () => [tab], sendMessage: async (_id, request) => answerAsPage(request) },
};

// Node's fetch has no cookie jar, and does not hide a redirect as a browser's does.
const nodeFetch = globalThis.fetch;
globalThis.fetch = async (url, init = {}) => {
  if (!isConsole(String(url)) || init.credentials === 'omit') return nodeFetch(url, init);
  const headers = { cookie: tab.cookie, ...Object.fromEntries(new Headers(init.headers)) };
  for (const listener of headerListeners) listener({ requestHeaders: [{ name: 'Cookie', value: tab.cookie }] });
  const response = await nodeFetch(url, { ...init, headers });
  if (response.status < 300 || response.status > 399 || response.status === 304 || /sign-in/.test(url)) return response;
  return Object.defineProperty(Response.error(), 'type', { value: 'opaqueredirect' });
};
