import { inNewPage } from './extension.ts';
import type { ExtensionBrowser } from './launch.ts';

/** Every row of one of the extension's tables. */
export function readTable<Row>(browser: ExtensionBrowser, table: string): Promise<Row[]> {
  return inNewPage(browser, '/popup.html', (page) =>
    page.evaluate(async (name) => {
      const result = <Value>(request: IDBRequest<Value>): Promise<Value> =>
        new Promise((resolve, reject) => {
          request.onsuccess = () => resolve(request.result);
          request.onerror = () => reject(request.error);
        });
      // Opening a database that is not there yet would create an empty one.
      if (!(await indexedDB.databases()).some((known) => known.name === 'studio-copilot')) return [];
      const database = await result(indexedDB.open('studio-copilot'));
      return result(database.transaction(name).objectStore(name).getAll());
    }, table),
  );
}

/** Stores settings as the options page does. The database must exist, as it does once a model is connected. */
export function storeSettings(browser: ExtensionBrowser, settings: object): Promise<void> {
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
