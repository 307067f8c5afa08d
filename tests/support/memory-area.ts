/** Stands in for `storage.session`. Clearing `items` is a browser restart. */
export function memoryArea(items = new Map()) {
  return {
    items,
    get: async (key) => ({ [key]: structuredClone(items.get(key)) }),
    async set(added) {
      for (const [key, value] of Object.entries(added)) items.set(key, structuredClone(value));
    },
    remove: async (key) => void items.delete(key),
  };
}
