import type { Page } from 'playwright-core';
import type { ExtensionBrowser } from './launch.ts';

export interface ModelEndpoint {
  baseUrl: string;
  model: string;
  apiKey?: string;
}

// What the functions below use of the browser's own pages and of the extension's.
declare const chrome: {
  developerPrivate: { addHostPermission(extensionId: string, pattern: string): Promise<void> };
  permissions: { request(wanted: { origins: string[] }): Promise<boolean> };
  runtime: { sendMessage(message: unknown): Promise<{ problem?: { message: string } }> };
  tabs: { query(filter: object): Promise<{ id: number; url?: string }[]> };
};

export async function inNewPage<Value>(
  browser: ExtensionBrowser,
  url: string,
  use: (page: Page) => Promise<Value>,
): Promise<Value> {
  const page = await browser.context.newPage();
  try {
    await page.goto(new URL(url, `chrome-extension://${browser.extensionId}`).href);
    return await use(page);
  } finally {
    await page.close();
  }
}

/** Stands in for the browser's permission prompt, which automation cannot click. */
export async function allowSite(browser: ExtensionBrowser, url: string): Promise<void> {
  const pattern = `${new URL(url).origin}/*`;
  await inNewPage(browser, 'chrome://extensions', (page) =>
    page.evaluate(([id, host]) => chrome.developerPrivate.addHostPermission(id, host), [
      browser.extensionId,
      pattern,
    ] as const),
  );
  await inNewPage(browser, '/options.html', (page) =>
    page.evaluate((host) => chrome.permissions.request({ origins: [host] }), pattern),
  );
}

export async function connectModel(browser: ExtensionBrowser, endpoint: ModelEndpoint): Promise<void> {
  await allowSite(browser, endpoint.baseUrl);
  const { problem } = await inNewPage(browser, '/options.html', (page) =>
    page.evaluate((message) => chrome.runtime.sendMessage(message), { type: 'connect_model', ...endpoint }),
  );
  if (problem) throw new Error(problem.message);
}

/** Presses the popup's button for the console that is open in `page`. */
export async function enableConsole(browser: ExtensionBrowser, page: Page): Promise<void> {
  await allowSite(browser, page.url());
  await inNewPage(browser, '/popup.html', async (popup) => {
    const tabs = await popup.evaluate(() => chrome.tabs.query({}));
    await popup.goto(`${popup.url()}?tab=${tabs.find(({ url }) => url === page.url())?.id}`);
    await popup.getByRole('button', { name: 'Enable on this site' }).click();
    await page.locator('studio-copilot').waitFor({ state: 'attached' });
  });
  await page.bringToFront();
}
