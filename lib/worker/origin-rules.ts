import { browser } from 'wxt/browser';

const allowed = new Set<string>();
// One at a time, so that two new rules never take the same id.
let lastChange: Promise<unknown> = Promise.resolve();

async function addRule(origin: string): Promise<void> {
  const urlFilter = `|${origin}/`;
  // Session rules outlive the worker.
  const rules = await browser.declarativeNetRequest.getSessionRules();
  if (!rules.some(({ condition }) => condition.urlFilter === urlFilter)) {
    await browser.declarativeNetRequest.updateSessionRules({
      addRules: [
        {
          id: Math.max(0, ...rules.map(({ id }) => id)) + 1,
          condition: {
            urlFilter,
            initiatorDomains: [new URL(browser.runtime.getURL('/')).host],
            resourceTypes: ['xmlhttprequest'],
          },
          action: { type: 'modifyHeaders', requestHeaders: [{ header: 'Origin', operation: 'set', value: origin }] },
        },
      ],
    });
  }
  allowed.add(origin);
}

/**
 * Ollama and CSRF checks refuse `Origin: chrome-extension://…`. After this, the extension's own requests to `url`'s
 * origin name that origin instead. Requests from web pages are left as they are.
 */
export async function allowOrigin(url: string): Promise<void> {
  const { origin } = new URL(url);
  if (allowed.has(origin)) return;
  const change = lastChange.then(() => addRule(origin));
  lastChange = change.catch(() => undefined);
  await change;
}
