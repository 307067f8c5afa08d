import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import profile from '../../lib/profiles/consoles/airflow-2.json' with { type: 'json' };
import { call, read } from '../support/scripted-model.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';
import { lineOf, profileFaults, startWriter, unsaidSentences } from './writer.ts';

const RUN = '/dags/{dag_id}/dagRuns/{dag_run_id}';
const CLEAR = 'POST /dags/{dag_id}/clearTaskInstances';
const dag_id = 'orders_etl';
let airflow;
let writer;
let api;
let own;

const write = (route, body) =>
  writer.write(route, { path: { dag_id, ...(route.includes(RUN) && { dag_run_id: own }) }, body });
const said = async (...call) => lineOf(await write(...call)).replaceAll(own, 'X');
const run = () => api('GET', `/dags/${dag_id}/dagRuns/${own}`);
const states = async () => {
  const { task_instances } = await api('GET', `/dags/${dag_id}/dagRuns/${own}/taskInstances`);
  return { run: (await run()).state, ...Object.fromEntries(task_instances.map((one) => [one.task_id, one.state])) };
};
const on = (...steps) => writer.outputOn(airflow.failedRunPage, ...steps);

async function failedRun() {
  await api('POST', `/dags/${dag_id}/dagRuns`, { dag_run_id: own });
  for (const task of ['load', 'publish']) {
    await api('PATCH', `/dags/${dag_id}/dagRuns/${own}/taskInstances/${task}`, { dry_run: false, new_state: 'failed' });
  }
  await api('PATCH', `/dags/${dag_id}/dagRuns/${own}`, { state: 'failed' });
}

async function sessionCookie({ url, password }) {
  const cookieOf = ({ headers }) => headers.getSetCookie()[0].split(';')[0];
  const form = await fetch(`${url}/login/`);
  const [, csrf_token] = /name="csrf_token"[^>]* value="([^"]+)"/.exec(await form.text());
  const body = new URLSearchParams({ csrf_token, username: 'admin', password });
  return cookieOf(
    await fetch(`${url}/login/`, { method: 'POST', body, headers: { cookie: cookieOf(form) }, redirect: 'manual' }),
  );
}

let cookie;
beforeAll(async () => {
  airflow = await seededConsole('airflow_2');
  api = apiClient(`${airflow.url}/api/v1`, { authorization: `Basic ${btoa(`admin:${airflow.password}`)}` });
  cookie = await sessionCookie(airflow);
  writer = await startWriter(`${airflow.url}/home`, { cookie });
});
beforeEach(() => {
  own = `t${crypto.randomUUID().slice(0, 8)}`;
  return () =>
    api('DELETE', `/dags/${dag_id}/dagRuns/${own}`, {}).catch(({ message }) => expect(message).toContain('404'));
});
afterAll(async () => {
  await writer?.close();
  await airflow?.stop();
});

test("it gets its own profile, whose rules fit its document, and never Airflow 3's", async () => {
  await writer.rig.play();
  expect(await profileFaults(airflow.url)).toEqual({ id: 'airflow-2', faults: [] });
});

test('@ finds a DAG and a run by part of a name', async () => {
  const run = airflow.failedRunId;
  expect(await writer.mentions('ORDERS_E')).toEqual(['DAG @orders_etl (dag_id: orders_etl)']);
  expect(await writer.mentions(run)).toContain(`DAG run @${run} (dag_id: orders_etl, dag_run_id: ${run})`);
});

test("a failed task's cause is one read away", async () => {
  const path = { dag_id, dag_run_id: airflow.failedRunId, task_id: 'load', task_try_number: 1 };
  const log = read(`GET ${RUN}/taskInstances/{task_id}/logs/{task_try_number}`, { parameters: { path } });
  expect(await on(log)).toContain('column "discount_code" of relation "orders" does not exist');
});

test('triage counts the failed task, and gives what it printed as the cause', async () => {
  expect(await on(call('triage_failures', {}))).toMatch(/^1 failure, 1 cause\.\n1\. 1 run: .*column "discount_code"/m);
  expect(await on(call('compare_runs', {}))).toContain('No earlier run of this succeeded.');
});

test.each(['task_id=load', 'task_id=publish', ''])(
  'diagnose with "%s" open blames the task that failed first',
  async (task) => {
    const output = await writer.outputOn(airflow.failedRunPage.replace('task_id=load', task), call('diagnose', {}));
    expect(output).toMatch(/^Cause: .*column "discount_code".*Failed first: task load/s);
  },
);

test("both checks find a paused Dag's run, and health does not take a missing status for a good one", async () => {
  await api('POST', '/dags/daily_report/dagRuns', { dag_run_id: own });
  const cause = await on(call('diagnose', { dag_id: 'daily_report', dag_run_id: own }));
  const health = await on(call('check_health', {}));
  await api('DELETE', `/dags/daily_report/dagRuns/${own}`, {});
  expect(cause).toMatch(/^Cause: The Dag daily_report is paused/);
  expect(health).toContain(`Run ${own} of daily_report is queued, and its Dag is paused`);
  expect(health).toMatch(/discount_code.*Could not check:\n- The triggerer reports no status/s);
});

test('triage counts a run in which no task failed, and a task that never started', async () => {
  await api('POST', `/dags/${dag_id}/dagRuns`, { dag_run_id: own });
  await api('PATCH', `/dags/${dag_id}/dagRuns/${own}`, { state: 'failed' });
  expect(await on(call('triage_failures', {}))).toMatch(/^2 failures[\s\S]*1 run: No task failed/);
  await api('PATCH', `/dags/${dag_id}/dagRuns/${own}/taskInstances/publish`, { dry_run: false, new_state: 'failed' });
  expect(await on(call('triage_failures', {}))).toMatch(/^2 failures[\s\S]*1 run: The run has no log/);
});

test.each([
  ['runs', 'List Dag Run'],
  ['variables', 'List Variable'],
  ['connections', 'List Connection'],
  ['pools', 'List Pool'],
])('the screen %s is the page "%s"', async (id, heading) => {
  const { example } = profile.screens.find((screen) => screen.id === id);
  expect(await (await fetch(airflow.url + example)).text()).toContain(heading);
});

test('the configuration is out of reach', async () => {
  expect(await on(read('GET /config'))).not.toMatch(/HTTP|sql_alchemy/);
});

test('a rerun names its tasks, and queues the run', async () => {
  await failedRun();
  const body = { dry_run: false, dag_run_id: own, task_ids: ['load'], include_downstream: true, reset_dag_runs: true };
  expect(await said(CLEAR, body)).toMatch(
    /^Rerun load of orders_etl in run X\. \| 2 task instances: load in X, publish in X \| done/,
  );
  expect(await states()).toEqual({ run: 'queued', load: null, publish: null });
});

test('a clear that leaves the run ended says so, and a dry run changes nothing', async () => {
  await failedRun();
  const body = { dag_run_id: own, task_ids: ['load'] };
  await on(read(CLEAR, { parameters: { path: { dag_id } }, body }));
  expect(await states()).toEqual({ run: 'failed', load: 'failed', publish: 'failed' });
  expect(await said(CLEAR, { ...body, dry_run: false })).toMatch(
    /^Clear task .* stays ended.* \| 1 task instances: load in X \| done/,
  );
  expect(await states()).toEqual({ run: 'failed', load: null, publish: 'failed' });
  expect(await said(`POST ${RUN}/clear`, { dry_run: false })).toMatch(
    /^Clear run X of orders_etl.* \| 2 task instances: .* \| done/,
  );
  expect(await states()).toEqual({ run: 'queued', load: null, publish: null });
});

test('a clear with nothing to clear counts nothing, and one of any state counts all', async () => {
  await api('POST', `/dags/${dag_id}/dagRuns`, { dag_run_id: own });
  const body = { dry_run: false, dag_run_id: own };
  expect((await write(CLEAR, body)).card.matches.count).toBe(0);
  await api('PATCH', `/dags/${dag_id}/dagRuns/${own}/taskInstances/load`, { dry_run: false, new_state: 'success' });
  expect(await said(CLEAR, { ...body, only_failed: false })).toMatch(/2 task instances: .* \| done/);
  expect((await states()).load).toBeNull();
});

test('a run is started once, noted, marked and deleted', async () => {
  const start = () => said('POST /dags/{dag_id}/dagRuns', { dag_run_id: own });
  expect(await start()).toBe('Start a run of Dag orders_etl. | done');
  expect(await start()).toMatch(/\| refused \| .*already exists/);
  const note = await write(`PATCH ${RUN}/setNote`, { note: 'late' });
  expect([lineOf(note), (await run()).note]).toEqual([`Change the note on run ${own}. | done`, 'late']);
  await note.undo();
  expect((await run()).note).toBeFalsy();
  expect(await said(`PATCH ${RUN}`, { state: 'failed' })).toMatch(/^Mark run X of orders_etl as failed\. .* \| done$/);
  expect((await run()).state).toBe('failed');
  expect(await said(`DELETE ${RUN}`)).toMatch(/^Delete run X of orders_etl\. .* \| done$/);
  await expect(run()).rejects.toThrow('404');
});

test('a pause is undone', async () => {
  const isPaused = async () => (await api('GET', `/dags/${dag_id}`)).is_paused;
  const pause = await write('PATCH /dags/{dag_id}', { is_paused: true });
  expect([lineOf(pause), await isPaused()]).toEqual(['Pause Dag orders_etl. | done', true]);
  expect((await pause.undo()).items[0].preview.sentence).toBe('Unpause Dag orders_etl.');
  expect(await isPaused()).toBe(false);
  await api('PATCH', `/dags/${dag_id}`, { is_paused: true });
  expect(await said('PATCH /dags/{dag_id}', { is_paused: false })).toMatch(/^Unpause Dag orders_etl\. .* \| done$/);
  expect(await isPaused()).toBe(false);
});

test('those were all the writes that the profile describes', async () => {
  expect(await unsaidSentences(profile, airflow.version)).toEqual([]);
});

test('with no session, a message asks for a sign-in', async () => {
  await writer.rig.open(`${airflow.url}/home`, '');
  await expect(writer.rig.play()).rejects.toThrow('Sign in again to Airflow 2.');
});
