import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { call } from '../../support/scripted-model.ts';
import { FAILED_RUN, startTestStudio } from '../../support/studio.ts';
import { startWorkerRig, tab } from '../../support/worker-rig.ts';

const { diagnoseRun } = await import('../../../lib/workspace/runs/diagnose.ts');

const { answerWorkspace } = await import('../../../lib/worker/panel/requests.ts');

const PROJECT = '/projects/production';
const LEDGER = 'LedgerError: invoice INV-20417 has currency "CHF", which the ledger account does not accept';
const [studio, rig] = await Promise.all([startTestStudio({ ui: false }), startWorkerRig()]);
beforeEach(() => studio.reset());
afterAll(() => Promise.all([studio.close(), rig.close()]));

async function diagnose(path, given = {}, settings = {}) {
  await rig.open(studio.url + path, await studio.cookie('owner'), settings);
  const turn = await rig.play(call('diagnose', given));
  return { ...turn.result, ...turn.result?.publication?.diagnosis, turn };
}
const runs = () => studio.state.production.runs;
const logs = (...messages) => messages.map((message) => ({ time: new Date().toISOString(), level: 'error', message }));

test('the open run gives its cause first, its step, and the read behind each', async () => {
  const { output, cause, step, run, reads, isInconclusive } = await diagnose(FAILED_RUN);
  expect(output.split('\n')[0]).toBe(`Cause: ${LEDGER}`);
  expect([step.name, run.url, isInconclusive]).toEqual(['Write to the ledger', studio.url + FAILED_RUN, false]);
  expect(reads[cause[0].read]).toMatchObject({
    route: expect.stringMatching(/logs$/),
    result: expect.stringContaining(LEDGER),
  });
  expect(reads[step.read].result).toContain('Write to the ledger');
  expect(studio.writes()).toEqual([]);
});

test.each([
  { runId: 'run-1042' },
  { run_id: 'run-1042' },
  { id: 'run-1042' },
  { name: 'run-1042' },
  { name: '@run-1042' },
  { open: { runId: 'run-1042', projectId: 'production' } },
  { ids: ['run-1042'] },
  { name: 'invoice-sync' },
  { runId: 'invoice-sync' },
  { workflowId: 'invoice-sync' },
  { name: 'invoice-sync', runId: 'run-1042' },
])('%j names the run from another run’s screen', async (given) => {
  const { run, cause } = await diagnose(`${PROJECT}/runs/run-1040`, given);
  expect([run.name, cause[0].text]).toEqual(['run-1042', LEDGER]);
});

test.each([{ runId: '{runId}' }, { name: 'this run' }, { id: null }, { name: '' }, { name: 'the failed flow run' }])(
  '%j means what is open',
  async (given) => {
    expect((await diagnose(FAILED_RUN, given)).run.name).toBe('run-1042');
  },
);

test('a name that nothing has is refused, and no other run is diagnosed in its place', async () => {
  for (const given of [{ name: 'payroll' }, { runId: 'run-9' }]) {
    const { status, output } = await diagnose(FAILED_RUN, given);
    expect([status, output.includes('Ledger')]).toEqual(['failed', false]);
  }
});

test('a list gives the latest failure, and the screen of something that is no run gives none', async () => {
  expect((await diagnose(`${PROJECT}/runs`)).output).toContain('The latest failure is run run-1042');
  const { status, output } = await diagnose(`${PROJECT}/sessions/session-322`);
  expect([status, output]).toEqual(['failed', expect.stringContaining('cannot be diagnosed')]);
  studio.state.production.runs = runs().filter(({ status }) => status !== 'failed');
  expect((await diagnose(`${PROJECT}/runs`)).output).toBe('No failed run was found.');
});

test('a run that succeeded is said not to have failed, and cannot be rerun from the card', async () => {
  const { id } = runs().find(({ status }) => status === 'succeeded');
  const { output, cause, rerun } = await diagnose(`${PROJECT}/runs/${id}`);
  expect([output, cause, rerun]).toEqual([`Run ${id} did not fail: it succeeded.`, [], []]);
});

test('the failures are counted from the last good run up to this one', async () => {
  const at = (day) => `2020-01-0${day}T00:00:00.000Z`;
  for (const [day, status] of ['failed', 'succeeded', 'failed', 'failed', 'failed', 'failed'].entries()) {
    studio.plant('runs', { id: `run-${day}`, name: 'payroll', status, createdAt: at(day + 1) });
  }
  const { since, lastGood } = await diagnose(`${PROJECT}/runs/run-4`);
  expect([lastGood.name, since.first.name, since.count]).toEqual(['run-1', 'run-2', 3]);
});

test('a read that fails is something that could not be checked', async () => {
  studio.intercept(({ url }) => (url.includes('status=succeeded') ? new Response('{}', { status: 500 }) : undefined));
  const { status, cause, lastGood, output } = await diagnose(FAILED_RUN);
  expect([status, cause[0].text, lastGood]).toEqual(['done', LEDGER, undefined]);
  expect(output).toMatch(/Could not check: the last good run \(.*500/);

  studio.intercept(({ url }) => (url.endsWith('/logs') ? new Response('{}', { status: 403 }) : undefined));
  expect(await diagnose(FAILED_RUN)).toMatchObject({
    verdict: 'failed',
    cause: [],
    isInconclusive: true,
    unchecked: [{ text: expect.stringContaining('403') }],
  });
});

test('a session that ends midway pauses the run', async () => {
  studio.intercept(({ url }) => void (url.endsWith('/run-1042') && studio.expireSessions()));
  expect((await diagnose(FAILED_RUN)).turn.status).toBe('paused');
});

test('a secret in a log reaches neither the model nor the card', async () => {
  const key = `ghp_${'a1B2'.repeat(9)}`;
  studio.plant('runs', { id: 'run-1042', logs: logs(`AuthError: the token ${key} was revoked`) });
  const { output, turn } = await diagnose(FAILED_RUN);
  expect(output).toContain('was revoked');
  expect(JSON.stringify([turn.events, rig.model.requests])).not.toContain(key);
});

test('a warning behind an exit code is given as a possible cause, to the model and in the health check', async () => {
  const [warning, ending] = logs('No region is set', 'Process exited with code 3');
  studio.plant('runs', { id: 'run-1042', error: null, steps: [], logs: [{ ...warning, level: 'warn' }, ending] });
  const { output, isGuess } = await diagnose(FAILED_RUN);
  expect([output, isGuess]).toEqual([expect.stringMatching(/^Possible cause.*No region is set/), true]);
  const { result } = await rig.play(call('check_health', {}));
  expect(result.output).toContain('Possibly: No region is set');
});

test('the text stays within 300 tokens, however long the lines', async () => {
  const long = (kind) => `${kind}: ${Array.from({ length: 40 }, (_, n) => `f${n * 7919}-é`).join(' ')}`;
  studio.plant('runs', { id: 'run-1042', logs: logs(long('DiskError'), 'Cleaning up', long('OtherError')) });
  const { output } = await diagnose(FAILED_RUN);
  expect(output).toMatch(/^Cause: DiskError/);
  expect(countTokens(output)).toBeLessThanOrEqual(300);
});

test('Rerun raises the usual card with no model call, and a console that only reads offers none', async () => {
  const { turn } = await diagnose(FAILED_RUN);
  const binding = { tabId: tab.id, installationId: studio.url };
  const asked = rig.model.requests.length;
  await answerWorkspace(binding, undefined, {
    type: 'rerun_cause',
    conversationId: turn.id,
    seq: turn.steps[0].seq,
    cause: 0,
  });
  const waiting = await turn.rest();
  expect([waiting.status, studio.writes()]).toEqual(['waiting', []]);
  await waiting.approve();
  expect(studio.writes().at(-1).url).toMatch(/workflows\/invoice-sync\/start$/);
  expect(rig.model.requests).toHaveLength(asked);
  expect((await diagnose(FAILED_RUN, {}, { writeMode: 'read_only' })).rerun).toEqual([]);
});

test('a profile that has only `runs` and a parent still leads to the failed step, or to the parent’s own cause', async () => {
  const list = (route, query = {}) => ({ route, query });
  const kind = { name: 'name', failed: list('GET /none'), lastGood: list('GET /none') };
  const runs = {
    ...kind,
    ids: { batch: 'batch', job: 'name' },
    one: list('GET /jobs', { batch: '{{open.batch}}' }),
    log: list('GET /log'),
    parent: {
      ...kind,
      ids: { batch: 'name' },
      one: list('GET /batch', { batch: '{{open.batch}}' }),
      causes: [{ if: "run.state == 'failed'", text: 'It ran out of time' }],
    },
  };
  const fetch = async ({ operationId, parameters: { query } }) =>
    ({
      'GET /batch': { name: query.batch, state: 'failed' },
      'GET /jobs': query.batch === 'b1' ? [{ name: 'load', batch: 'b1', state: 'failed' }] : [],
      'GET /log': ['ERROR the bucket is read-only'],
    })[operationId] ?? [];
  const reach = {
    project: '',
    session: { installation: { id: studio.url }, profile: { runs, screens: [], operations: [] } },
  };
  const found = await Promise.all(
    [{ batch: 'b1' }, { batch: 'b1', job: 'load' }, { batch: 'b2' }].map((ids) => diagnoseRun(reach, ids, fetch)),
  );
  expect(found.map(({ step, cause }) => [step?.name, cause[0].text])).toEqual([
    ['load', 'the bucket is read-only'],
    ['load', 'the bucket is read-only'],
    [undefined, 'It ran out of time'],
  ]);
});
