import { beforeEach } from 'vitest';
import { startWorkerRig } from '../worker-rig.ts';

const { hostTasks } = await import('../../../lib/worker/offscreen/host.ts');
const { database } = await import('../../../lib/store/database.ts');
export const { saveSettings } = await import('../../../lib/settings/settings.ts');

/** What a test may set of the browser: sites that are not permitted, and other consoles' cookies. */
export const world = { withheld: new Set(), cookies: new Map() };

function requestEvent() {
  const listeners = new Set();
  return { listeners, addListener: (one) => listeners.add(one), removeListener: (one) => listeners.delete(one) };
}

let policy = {};
const policyChanged = requestEvent();
export function setPolicy(values) {
  policy = values;
  for (const listener of policyChanged.listeners) listener({}, 'managed');
}

const consoleFetch = globalThis.fetch;
Object.assign(chrome.storage, { managed: { get: async () => policy }, onChanged: policyChanged });
Object.assign(chrome.tabs, { query: async () => [] });
Object.assign(chrome, {
  permissions: { contains: async ({ origins }) => !world.withheld.has(new URL(origins[0]).origin) },
  offscreen: { hasDocument: async () => true, closeDocument() {} },
  webRequest: { ...chrome.webRequest, onBeforeRedirect: requestEvent(), onResponseStarted: requestEvent() },
  identity: {
    getRedirectURL: () => 'https://extension.invalid/',
    launchWebAuthFlow: async ({ url }) => (await consoleFetch(url, { redirect: 'manual' })).headers.get('location'),
  },
});

globalThis.fetch = async (address, init = {}) => {
  // This name looks public and leads to loopback, as a rebinding attacker's does.
  const url = new URL(String(address).replace('//rebound.example', '//127.0.0.1'));
  if (url.hostname !== '127.0.0.1') throw new Error(`A test tried to leave this machine, for ${url.host}.`);
  const cookie = init.credentials === 'include' && world.cookies.get(url.origin);
  const response = await consoleFetch(url, cookie ? { ...init, headers: { ...init.headers, cookie } } : init);
  const location = response.headers.get('location');
  const details = {
    url: new URL(address).href,
    tabId: -1,
    ip: url.hostname,
    redirectUrl: location ? new URL(location, url).href : undefined,
  };
  for (const listener of chrome.webRequest[location ? 'onBeforeRedirect' : 'onResponseStarted'].listeners)
    listener(details);
  return response;
};

/** The worker's rig with the offscreen document's host. Each test starts on this console, with default settings. */
export async function startIntegrationsRig(home) {
  const rig = await startWorkerRig();
  const host = hostTasks();
  const settings = await database.settings.toArray();
  beforeEach(async () => {
    await Promise.all([database.settings.clear(), database.keys.clear()]);
    await database.settings.bulkPut(settings);
    Object.assign(world, { withheld: new Set(), cookies: new Map() });
    setPolicy({});
    home.reset();
    await rig.open(home.url, home.cookie);
  });
  return {
    ...rig,
    /** The tools that a request would declare now. */
    declared: () => rig.play().then(() => rig.model.requests[0].tools),
    close: () => rig.close().then(() => host.close()),
  };
}
