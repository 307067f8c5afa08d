import { browser } from 'wxt/browser';
import { discover } from '../../connections/console/discover.ts';
import { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import { installationAt, listInstallations, saveInstallation } from '../../settings/installations.ts';

const SCRIPT = { id: 'console', file: '/content-scripts/console.js' } as const;

/** Runs the content script on enabled consoles and nowhere else. */
export async function registerContentScript(): Promise<void> {
  const enabled = (await listInstallations()).filter((installation) => installation.enabled);
  await browser.scripting.unregisterContentScripts();
  if (enabled.length === 0) return;
  const matches = enabled.map(({ origin }) => `${origin}/*`);
  await browser.scripting.registerContentScripts([{ id: SCRIPT.id, js: [SCRIPT.file], matches }]);
}

export async function enableTab(tabId: number): Promise<Installation> {
  const { url, incognito } = await browser.tabs.get(tabId);
  if (!url?.startsWith('http')) throw new Failure('refused', 'This tab is not a web console.');
  if (incognito) throw new Failure('refused', 'The copilot cannot act as the person in a private tab.');
  const installation = { ...((await installationAt(url)) ?? (await discover(url))), enabled: true };
  await saveInstallation(installation);
  await registerContentScript();
  await browser.scripting.executeScript({ target: { tabId }, files: [SCRIPT.file] });
  return installation;
}
