import { Approvals } from '../../lib/gate/approvals.ts';
import { createGate } from '../../lib/gate/gate.ts';
import { memoryArea } from './memory-area.ts';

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
