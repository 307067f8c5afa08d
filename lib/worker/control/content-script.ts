import { browser } from 'wxt/browser';
import { containsUrl, type Installation } from '../../domain/installation.ts';
import { listInstallations } from '../../settings/installations.ts';
import { matchPattern } from '../../settings/site-access.ts';
import { tabPage } from '../console-tab.ts';

const SCRIPT = { id: 'console', file: '/console.js' } as const;

async function register(installations: Installation[]): Promise<void> {
  const matches = [...new Set(installations.map(({ origin }) => matchPattern(origin)))];
  // Before the load event, which then waits for the panel's frame.
  const scripts = [{ id: SCRIPT.id, js: [SCRIPT.file], matches, runAt: 'document_end' as const }];
  const registered = await browser.scripting.getRegisteredContentScripts({ ids: [SCRIPT.id] });
  if (matches.length === 0) await browser.scripting.unregisterContentScripts();
  else if (registered.length > 0) await browser.scripting.updateContentScripts(scripts);
  else await browser.scripting.registerContentScripts(scripts);
}

export async function tabsOf(installation: Installation): Promise<number[]> {
  const tabs = await browser.tabs.query({ url: matchPattern(installation.origin), discarded: false });
  return tabs.flatMap(({ id, url = '', incognito }) => (!incognito && containsUrl(installation, url) && id) || []);
}

/** A second script would replace a panel that the person may have opened meanwhile. */
function injectIfAbsent(tabId: number, installation: Installation): Promise<void> {
  const target = { tabId };
  const isThere = (): Promise<boolean> =>
    tabPage(tabId, installation)
      .ask('locate', {})
      .then(Boolean, () => false);
  return navigator.locks.request(`inject:${tabId}`, async () => {
    if (await isThere()) return;
    // This waits for a page that is loading, which may bring the registered script.
    await browser.scripting.executeScript({ target, func: () => undefined });
    if (!(await isThere())) await browser.scripting.executeScript({ target, files: [SCRIPT.file] });
  });
}

/** Runs the content script on enabled consoles, those already open too, and nowhere else. */
export async function syncContentScript(): Promise<void> {
  const enabled = await navigator.locks.request('content-script', async () => {
    const installations = (await listInstallations()).filter((installation) => installation.enabled);
    await register(installations);
    return installations;
  });
  for (const installation of enabled) {
    // Not awaited: a frozen tab answers only when it wakes, and one that shows an error page never does.
    void Promise.allSettled((await tabsOf(installation)).map((tabId) => injectIfAbsent(tabId, installation)));
  }
}
