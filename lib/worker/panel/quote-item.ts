import { browser } from 'wxt/browser';
import { listInstallations } from '../../settings/installations.ts';

/** Offers the menu item on enabled consoles alone. Firefox's patterns take no port, so a click checks the origin. */
export function syncQuoteItem(): Promise<void> {
  return navigator.locks.request('menu', async () => {
    const enabled = (await listInstallations()).filter((installation) => installation.enabled);
    await browser.contextMenus.removeAll();
    if (enabled.length === 0) return;
    browser.contextMenus.create({
      id: 'quote',
      title: 'Quote in Copilot',
      contexts: ['selection'],
      documentUrlPatterns: enabled.map(({ origin }) => `${origin.replace(/:\d+$/, '')}/*`),
    });
  });
}
