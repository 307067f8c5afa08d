// These two run inside one of the extension's pages, so each stands alone.

/** The extension's database, with its layout. A blob becomes `{ $blob, type }`. */
export async function dumpDatabase() {
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  async function toJson(value) {
    if (value instanceof Blob) return { $blob: await value.text(), type: value.type };
    if (Array.isArray(value)) return Promise.all(value.map(toJson));
    if (value === null || typeof value !== 'object') return value;
    if (Object.getPrototypeOf(value) !== Object.prototype) throw new Error(`JSON cannot hold ${value}.`);
    const entries = Object.entries(value).map(async ([key, inner]) => [key, await toJson(inner)]);
    return Object.fromEntries(await Promise.all(entries));
  }

  const database = await result(indexedDB.open('studio-copilot'));
  const transaction = database.transaction([...database.objectStoreNames]);
  const tables = [...database.objectStoreNames].map(async (name) => {
    const store = transaction.objectStore(name);
    const indexes = [...store.indexNames]
      .map((index) => store.index(index))
      .map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
    const { keyPath, autoIncrement } = store;
    return [name, { keyPath, autoIncrement, indexes, rows: await toJson(await result(store.getAll())) }];
  });
  database.close();
  return { version: database.version, tables: Object.fromEntries(await Promise.all(tables)) };
}

/** Replaces the extension's database with a dump, at the dump's own version. */
export function restoreDatabase({ version, tables }) {
  const fromJson = (_key, value) =>
    value?.$blob === undefined ? value : new Blob([value.$blob], { type: value.type });
  // Asked for together, so that nothing opens the database in between.
  indexedDB.deleteDatabase('studio-copilot');
  const opening = indexedDB.open('studio-copilot', version);
  opening.onupgradeneeded = () => {
    for (const [name, { indexes, rows, ...layout }] of Object.entries(tables)) {
      const store = opening.result.createObjectStore(name, layout);
      for (const { name, keyPath, ...options } of indexes) store.createIndex(name, keyPath, options);
      for (const row of JSON.parse(JSON.stringify(rows), fromJson)) store.add(row);
    }
  };
  return new Promise((resolve, reject) => {
    opening.onsuccess = () => resolve(opening.result.close());
    opening.onerror = () => reject(opening.error);
  });
}
