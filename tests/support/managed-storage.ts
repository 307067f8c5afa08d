import 'fake-indexeddb/auto';
import { beforeEach, vi } from 'vitest';
import { database } from '../../lib/store/database.ts';

const managed = vi.hoisted(() => ({ values: {}, listeners: new Set() }));

vi.mock('wxt/browser', () => ({
  browser: {
    storage: {
      managed: { get: async () => managed.values },
      onChanged: { addListener: (listener) => managed.listeners.add(listener) },
    },
  },
}));

/** Import this file before anything from lib. Each test then starts with an empty store and no policy. */
export function setPolicy(values) {
  managed.values = values;
  for (const listener of managed.listeners) listener({}, 'managed');
}

beforeEach(async () => {
  setPolicy({});
  await Promise.all(database.tables.map((table) => table.clear()));
});
