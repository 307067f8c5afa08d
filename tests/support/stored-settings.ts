import { inNewPage } from '../../cli/browser/extension.ts';

/** Stores settings as the options page does. The database must exist, as it does once a model is connected. */
export function storeSettings(browser, settings) {
  return inNewPage(browser, '/popup.html', (page) =>
    page.evaluate(async (entries) => {
      const opening = indexedDB.open('studio-copilot');
      await new Promise((resolve) => opening.addEventListener('success', resolve));
      const transaction = opening.result.transaction('settings', 'readwrite');
      for (const [name, value] of entries) transaction.objectStore('settings').put({ name, value });
      await new Promise((resolve) => transaction.addEventListener('complete', resolve));
    }, Object.entries(settings)),
  );
}
