import { Approvals } from '../../lib/gate/approvals.ts';
import { createGate } from '../../lib/gate/gate.ts';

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

// Shared, as it is between one worker and the next.
const sharedApprovals = new Approvals(memoryArea(), Date.now);

/** The real gate, with its approvals in memory. */
export function testGate({ connections, person, approvals = sharedApprovals, circumstances = {} }) {
  return createGate({
    connections,
    owner: { installationId: 'console', project: '', person },
    approvals,
    circumstances: async () => ({ injectionGuard: true, planning: false, unattended: false, ...circumstances }),
  });
}
