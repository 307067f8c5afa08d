import type { Page } from 'playwright-core';
import type { ExtensionBrowser } from './launch.ts';

/** An address as people type it: `localhost:8080` means http, and any other bare host means https. */
export function consoleAddress(typed: string): URL {
  const scheme = /^(localhost|127\.0\.0\.1|\[::1\])(:|\/|$)/.test(typed) ? 'http' : 'https';
  const url = URL.parse(typed.includes('://') ? typed : `${scheme}://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error(`"${typed}" is not an http or https address.`);
  return url;
}

export async function visit({ context }: ExtensionBrowser, url: URL, tab?: Page): Promise<Page> {
  const page = tab ?? context.pages().find((open) => open.url() === 'about:blank') ?? (await context.newPage());
  await page.goto(url.href).catch((error: Error) => {
    throw new Error(`${url.href} cannot be opened (${/net::\w+|Timeout/.exec(error.message)?.[0] ?? error.message}).`);
  });
  return page;
}

/** False on a sign-in provider's page, which must never be enabled in the console's place. */
export function isOnConsole(current: URL, asked: URL): boolean {
  return current.hostname === asked.hostname && (current.port === asked.port || current.protocol !== asked.protocol);
}
