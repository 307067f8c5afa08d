import { browser } from 'wxt/browser';
import { Failure } from '../domain/failure.ts';

export function matchPattern(address: string): string {
  const { origin, protocol, hostname } = new URL(address);
  // Firefox's match patterns take no port. There, only our own check of the origin keeps two ports apart.
  return import.meta.env.FIREFOX ? `${protocol}//${hostname}/*` : `${origin}/*`;
}

export function hasAccess(address: string): Promise<boolean> {
  return browser.permissions.contains({ origins: [matchPattern(address)] });
}

/** Call it before any `await` in a click's handler: browsers prompt only during the click. */
export async function requestAccess(...addresses: string[]): Promise<void> {
  if (await browser.permissions.request({ origins: [...new Set(addresses.map(matchPattern))] })) return;
  const hosts = addresses.map((address) => new URL(address).host).join(' and ');
  throw new Failure('refused', `The browser was not allowed to let Studio Copilot reach ${hosts}.`);
}

export function whyNotAConsole(tab: { url?: string; incognito: boolean; cookieStoreId?: string }): string | undefined {
  if (!tab.url?.startsWith('http')) return 'Open a web console in this tab to use the copilot.';
  // Our requests carry the default cookies, which here could be those of another account.
  if (tab.incognito || tab.cookieStoreId?.includes('container')) {
    return 'The copilot cannot act as you in a private or container tab.';
  }
  return undefined;
}
