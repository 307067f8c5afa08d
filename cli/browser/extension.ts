import type { Page } from 'playwright-core';
import type { ControlRequest, ControlValue } from '../../lib/domain/control-messages.ts';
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
  runtime: { sendMessage(message: unknown): Promise<{ value?: unknown; problem?: { message: string } }> };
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

/** Stands in for the browser's permission prompt, which automation cannot click. `use` then gets an extension page. */
function withSites(browser: ExtensionBrowser, urls: string[], use: (page: Page) => Promise<void>): Promise<void> {
  const origins = urls.map((url) => `${new URL(url).origin}/*`);
  return inNewPage(browser, 'chrome://extensions', async (page) => {
    await page.evaluate(
      async ([id, hosts]) => {
        for (const host of hosts) await chrome.developerPrivate.addHostPermission(id, host);
      },
      [browser.extensionId, origins] as const,
    );
    await page.goto(`chrome-extension://${browser.extensionId}/popup.html`);
    await page.evaluate((hosts) => chrome.permissions.request({ origins: hosts }), origins);
    await use(page);
  });
}

/** `page` is the popup or the options. */
export async function askWorker<Request extends ControlRequest>(
  page: Page,
  request: Request,
): Promise<ControlValue<Request['type']>> {
  const { value, problem } = await page.evaluate((message) => chrome.runtime.sendMessage(message), request as unknown);
  if (problem) throw new Error(problem.message);
  return value as ControlValue<Request['type']>;
}

const sendModel = (popup: Page, endpoint: ModelEndpoint): Promise<void> =>
  askWorker(popup, { type: 'connect_model', ...endpoint });

export function connectWebhook(browser: ExtensionBrowser, address: string): Promise<void> {
  return withSites(browser, [address], (popup) => askWorker(popup, { type: 'set_webhook', address }));
}

export function allowSite(browser: ExtensionBrowser, url: string): Promise<void> {
  return withSites(browser, [url], async () => {});
}

export function connectModel(browser: ExtensionBrowser, endpoint: ModelEndpoint): Promise<void> {
  return withSites(browser, [endpoint.baseUrl], (popup) => sendModel(popup, endpoint));
}

export function turnOffShippedProfiles(browser: ExtensionBrowser): Promise<void> {
  return inNewPage(browser, '/options.html#/profiles', async (page) => {
    const recognise = page.getByRole('switch', { name: 'Recognise known consoles' });
    if (!(await recognise.isChecked())) return;
    await recognise.click();
    await page.getByRole('button', { name: 'Save changes' }).click();
    await page.getByText('Saved', { exact: true }).waitFor();
  });
}

/** Runs in the popup. Waits for the page's reload, and accepts the offer of one, since nobody has typed anything. */
async function finishEnabling(tabId: number | undefined): Promise<void> {
  const { value } = await chrome.runtime.sendMessage({ type: 'enable_tab', tabId });
  const place = { tabId, installationId: (value as { id: string } | undefined)?.id };
  const offer = await chrome.runtime.sendMessage({ type: 'is_reload_offered', ...place });
  if (offer.value) await chrome.runtime.sendMessage({ type: 'reload_to_learn', ...place });
}

/** Presses the popup's button for the console that is open in `page`, after connecting `endpoint` if there is one. */
export async function enableConsole(browser: ExtensionBrowser, page: Page, endpoint?: ModelEndpoint): Promise<void> {
  await withSites(browser, [page.url(), ...(endpoint ? [endpoint.baseUrl] : [])], async (popup) => {
    if (endpoint) await sendModel(popup, endpoint);
    const tabs = await popup.evaluate(() => chrome.tabs.query({}));
    const { origin } = new URL(page.url());
    // A single-page app may have moved on to its first screen by now.
    const tab = tabs.find(({ url }) => url === page.url()) ?? tabs.findLast(({ url }) => url?.startsWith(`${origin}/`));
    await popup.goto(`${popup.url()}?tab=${tab?.id}`);
    const enable = popup.getByRole('button', { name: 'Enable on this site' });
    await enable.or(popup.getByRole('button', { name: /^(Disable|Turn off)/ })).waitFor();
    if (await enable.isVisible()) {
      await enable.click();
      await popup.evaluate(finishEnabling, tab?.id);
    } else if ((await page.locator('studio-copilot').count()) === 0) {
      // An earlier start may have enabled it before this page had the permission.
      await page.reload();
    }
    await page.locator('studio-copilot').waitFor({ state: 'attached' });
  });
  await page.bringToFront();
}
