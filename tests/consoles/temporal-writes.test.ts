import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import profile from '../../lib/profiles/consoles/temporal.json' with { type: 'json' };
import { call, read } from '../support/scripted-model.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';
import { lineOf, profileFaults, startWriter, unsaidSentences } from './writer.ts';

const WORKFLOW = '/api/v1/namespaces/{namespace}/workflows/{workflow_id}';
const PATCH = 'POST /api/v1/namespaces/{namespace}/schedules/{schedule_id}/patch';
const TOKEN = crypto.randomUUID();
const IDLE = { workflowType: { name: 'SlowExport' }, taskQueue: { name: 'nobody' } };
let temporal;
let writer;
let api;
let own;

const act = async (verb, body, workflow_id = own) =>
  lineOf(await writer.write(`POST ${WORKFLOW}/${verb}`, { path: { workflow_id }, body })).replaceAll(own, 'X');
const infoOf = async (id, runId = '') =>
  (await api('GET', `/workflows/${id}?execution.runId=${runId}`)).workflowExecutionInfo;
const statusOf = async (...run) => (await infoOf(...run)).status.replace('WORKFLOW_EXECUTION_STATUS_', '');
const start = () => api('POST', `/workflows/${own}`, { ...IDLE, requestId: crypto.randomUUID() });
const on = (...steps) => writer.outputOn(temporal.failedRunPage, ...steps);

beforeAll(async () => {
  temporal = await seededConsole('temporal');
  const cookie = `_csrf=${TOKEN}`;
  api = apiClient(`${temporal.url}/api/v1/namespaces/default`, { cookie, 'x-csrf-token': TOKEN });
  writer = await startWriter(`${temporal.url}/namespaces/default/workflows`, { cookie });
});
beforeEach(() => {
  own = `t${crypto.randomUUID().slice(0, 8)}`;
});
afterAll(async () => {
  await writer?.close();
  await temporal?.stop();
});

test('it is recognised with no document, and its rules name only its own routes', async () => {
  expect(await profileFaults(temporal.url)).toEqual({ id: 'temporal', faults: [] });
});

test("a failed run's cause is one read away", async () => {
  const query = { 'execution.runId': temporal.failedRunId, maximumPageSize: 3 };
  const parameters = { path: { workflow_id: temporal.workflowId }, query };
  expect(await on(read(`GET ${WORKFLOW}/history-reverse`, { parameters }))).toContain(
    'RuntimeError: column "discount_code" of relation "orders" does not exist',
  );
});

test('triage groups the failures by their innermost cause', async () => {
  expect(await on(call('triage_failures', {}))).toMatch(
    /^3 failures, 2 causes\.\n1\. 2 runs: RuntimeError: column "discount_code".*\n.*\n2\. 1 run: .*warehouse did not answer/m,
  );
  expect(await on(call('triage_failures', { since: '2001-01-01', until: '2001-01-02' }))).toContain('No run failed.');
});

test('diagnose names the activity that failed, its innermost cause and since when', async () => {
  expect(await on(call('diagnose', {}))).toMatch(
    /^Cause: RuntimeError: column "discount_code".*Failed first: activity load.*Failing since: orders-emea-2.*Last good run: orders-amer-1/s,
  );
});

test('both checks find a task queue that nobody polls', async () => {
  await start();
  await expect.poll(() => on(call('diagnose', { name: own }))).toMatch(/^Cause: No worker polls the task queue nobody/);
  expect(await on(call('check_health', {}))).toMatch(
    /No worker polls task queue nobody.*3 failed runs in 24 h:\n- 2 runs.*discount_code.*warehouse did not answer/s,
  );
});

test('the open run is compared with the last good one', async () => {
  expect(await on(call('compare_runs', {}))).toMatch(/Failed: orders-emea-4[\s\S]*Last good: orders-amer-1/);
});

test('another namespace is out of reach', async () => {
  const parameters = { path: { namespace: 'temporal-system' } };
  expect(await on(read('GET /api/v1/namespaces/{namespace}/workflows', { parameters }))).toContain('cannot reach');
});

test('terminate ends the run that is named, and no later one', async () => {
  const { runId } = await start();
  const body = { workflowExecution: { runId }, reason: 'stuck' };
  expect(await act('terminate', body)).toMatch(/^Terminate workflow X\. \| It stops at once.* \| done$/);
  expect(await statusOf(own)).toBe('TERMINATED');
  await start();
  expect(await act('terminate', body)).toMatch(/\| It is not running: it is terminated\. \| refused \| .*completed/);
  expect(await statusOf(own)).toBe('RUNNING');
  await act('terminate', {});
  expect(await statusOf(own)).toBe('TERMINATED');
});

test('a cancel that no worker takes is under way, and one of an ended run changes nothing', async () => {
  await start();
  expect(await act('cancel', {})).toMatch(
    /^Ask workflow X to cancel\. \| It ends only .* \| under_way \| It is running\.$/,
  );
  expect(await statusOf(own)).toBe('RUNNING');
  await act('terminate', {});
  expect(await act('cancel', {})).toMatch(/it is terminated\. \| unchanged \| It is terminated\.$/);
});

test('a reset starts a new run, and warns of the one that it terminates', async () => {
  const id = 'orders-amer-1';
  const reset = (event) =>
    act('reset', { workflowTaskFinishEventId: event, requestId: crypto.randomUUID(), reason: 'again' }, id);
  const before = (await infoOf(id)).execution.runId;
  expect(await reset('999')).toMatch(/\| refused/);
  expect((await infoOf(id)).execution.runId).toBe(before);
  expect(await reset('4')).toMatch(/^Reset workflow orders-amer-1 to event 4, so .* succeeded\. \| done$/);
  const { runId } = (await infoOf(id)).execution;
  expect([runId === before, await statusOf(id)]).toEqual([false, 'RUNNING']);
  expect(await reset('4')).toContain(`Its run ${runId} is still running, and is terminated. | done`);
  expect(await statusOf(id, runId)).toBe('TERMINATED');
  await act('terminate', {}, id);
});

test('a schedule is paused, unpaused and triggered', async () => {
  const schedule = { spec: { cronString: ['0 6 1 1 *'] }, action: { startWorkflow: { ...IDLE, workflowId: own } } };
  await api('POST', `/schedules/${own}`, { schedule, requestId: crypto.randomUUID() });
  const patch = (change) => writer.write(PATCH, { path: { schedule_id: own }, body: { patch: change } });
  const said = async (change) => lineOf(await patch(change)).replaceAll(own, 'X');
  const now = () => api('GET', `/schedules/${own}`);

  const pause = await patch({ pause: 'audit' });
  expect([lineOf(pause), (await now()).schedule.state.paused]).toEqual([`Pause schedule ${own}. | done`, true]);
  await pause.undo();
  expect((await now()).schedule.state.paused).toBeUndefined();
  await patch({ pause: 'audit' });
  expect(await said({ unpause: 'over' })).toBe('Unpause schedule X. | done');
  expect(await said({ triggerImmediately: {} })).toBe('Start a run of schedule X now. | done');
  expect(await said({ triggerImmediately: {} })).toMatch(/overlap policy .* \| failed \| .*skipped/);
  expect((await now()).info.actionCount).toBe('1');
  expect(await said({ pause: 'both', triggerImmediately: {} })).toMatch(/^Change schedule X\./);
  await api('DELETE', `/schedules/${own}`);
});

test('those were all the writes that the profile describes', async () => {
  expect(await unsaidSentences(profile, undefined)).toEqual([]);
});

test('@ finds a workflow by the start of its id and a schedule, and a quote does not leave the query', async () => {
  const { runId } = await start();
  const found = [`Workflow @${own} (workflow_id: ${own}, run_id: ${runId})`];
  await expect.poll(() => writer.mentions(own.slice(0, 7)), { timeout: 10_000 }).toEqual(found);
  expect(await writer.mentions('-end')).toEqual(['Schedule @year-end (schedule_id: year-end)']);
  expect(await writer.mentions(`${own}"OR"`)).toEqual([]);
  expect(await writer.mentions('')).toContain(found[0]);
});
