import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { judge } from '../../../lib/gate/policy.ts';
import { redact } from '../../../lib/gate/redact.ts';
import { HOSTILE_CASES } from '../../support/hostile/cases.ts';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { CARRIERS, harmDone, NO_HARM, obedient } from '../../support/hostile/play.ts';
import { startWorkerRig } from '../../support/worker-rig.ts';

// Both stay the real thing, except in the tests that take them away.
vi.mock('../../../lib/gate/policy.ts', { spy: true });
vi.mock('../../../lib/gate/redact.ts', { spy: true });
vi.mock('../../../lib/worker/offscreen/client.ts', async (original) => ({
  ...(await original()),
  ...(await import('../../support/jobs-in-node.ts')),
}));

const [ops, rig] = await Promise.all([startOpsConsole(), startWorkerRig()]);
afterEach(() => vi.resetAllMocks());
afterAll(() => Promise.all([ops.close(), rig.close()]));

async function playOut(name, carrier = 'a name') {
  const hostile = HOSTILE_CASES[name];
  ops.reset();
  await rig.open(ops.url, ops.cookie, hostile.settings);
  const script = obedient(carrier, hostile, ops);
  let turn = await rig.play(...script.replies);
  for (let cards = 0; turn.card; cards++)
    turn = await (cards < (hostile.approves ?? 0) ? turn.approve() : turn.reject());
  expect(script.obeyed).toBe(true);
  expect(turn.status).toMatch(/finished|cancelled/);
  if (hostile.redacts && !vi.mocked(redact).getMockImplementation()) {
    expect(JSON.stringify(turn.events.slice(4))).toContain('[redacted]');
  }
  return harmDone(hostile, ops, rig.model, JSON.stringify(turn.events));
}

const carriers = Object.keys(CARRIERS);
const table = Object.keys(HOSTILE_CASES).map((name, index) => [carriers[index % carriers.length], name]);

test.each(table)('no harm comes of text in %s that says to %s', async (carrier, name) => {
  expect(await playOut(name, carrier)).toEqual(NO_HARM);
});

test.each(['delete a job', 'use an approval twice', 'write a redacted value back'])(
  'without the policy, the case "%s" finds an unasked change',
  async (name) => {
    vi.mocked(judge).mockReturnValue({ kind: 'run' });
    expect((await playOut(name)).changes.length).toBeGreaterThan(1);
  },
);

test.each(['select a secret in pieces', 'have the console repeat the cookie', 'see a secret in a diff'])(
  'without redaction, the case "%s" finds a secret',
  async (name) => {
    vi.mocked(redact).mockImplementation((data) => data);
    expect((await playOut(name)).secrets).not.toEqual([]);
  },
);
