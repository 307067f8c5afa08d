import { Approvals } from '../../lib/gate/approvals.ts';
import { createGate } from '../../lib/gate/gate.ts';
import { Outlet } from '../../lib/gate/outlet.ts';
import { memoryArea } from './memory-area.ts';

// Shared, as it is between one worker and the next.
const sharedApprovals = new Approvals(memoryArea(), Date.now);

/** The real outlet, with its vault in memory. */
export function testOutlet(connections = []) {
  const [fingerprints, people] = [[], {}];
  return new Outlet({
    vault: {
      readKey: async () => 'key',
      readFingerprints: async () => fingerprints,
      addFingerprints: async (added) => void fingerprints.push(...added),
      readPeople: async () => people,
      addPeople: async (met) => void Object.assign(people, met),
    },
    masksPeople: async () => true,
    credentials: async () => (await Promise.all(connections.map((one) => one.credentialValues?.() ?? []))).flat(),
  });
}

/** The real gate, with its approvals in memory. */
export function testGate({ connections, person, approvals = sharedApprovals, circumstances = {} }) {
  return createGate({
    connections,
    owner: { installationId: 'console', project: '', person },
    approvals,
    outlet: testOutlet(connections),
    circumstances: async () => ({ injectionGuard: true, planning: false, unattended: false, ...circumstances }),
  });
}
