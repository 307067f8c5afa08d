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
  return { url: tab.url, unsaved: tab.unsaved, loadedAt: tab.loadedAt, value, urls: tab.links, entries: [] };
}

const isConsole = (url) => URL.parse(url)?.origin === URL.parse(tab.url)?.origin;
const headerListeners = [];
const nothing = async () => undefined;
const event = { addListener() {}, removeListener() {} };

globalThis.chrome = {
  runtime: { id: 'test', getURL: (path) => `chrome-extension://test${path}`, getPlatformInfo: nothing },
  storage: { session: sessionArea, managed: { get: async () => ({}) }, onChanged: event },
  permissions: { contains: async () => true },
  declarativeNetRequest: { getSessionRules: async () => [], updateSessionRules: nothing },
  webRequest: { onSendHeaders: { addListener: (listener) => headerListeners.push(listener) } },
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
