import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findPanel } from '../../cli/browser/panel.ts';
import { readTable } from '../../cli/browser/stored.ts';
import shipped from '../../lib/profiles/consoles/airflow.json' with { type: 'json' };
import { holdsAt } from '../../lib/profiles/versions.ts';
import { startAfresh } from '../support/console-setup.ts';
import { startCopilot } from '../support/copilot.ts';
import { call, read, startScriptedModel, write } from '../support/scripted-model.ts';
import { fillIn, lastRequestSize, loadTime, offered } from './checks.ts';
import { previewer } from './previewer.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';

let airflow;
let api;
let copilot;
let runUrl;

async function signIn(page, name) {
  await page.context().clearCookies();
  await page.goto(`${airflow.url}/auth/login`);
  await page.locator('input[name=username]').fill(name);
  await page.locator('input[name=password]').fill(airflow.passwords[name]);
  await page.locator('button[type=submit]').click();
  await page.waitForURL(`${airflow.url}/`);
}

beforeAll(async () => {
  airflow = await seededConsole('open_airflow');
  api = apiClient(`${airflow.url}/api/v2`, { authorization: `Bearer ${airflow.token}` });
  runUrl = `${airflow.url}/dags/orders_etl/runs/${airflow.runId}`;
  copilot = await startCopilot(runUrl, { signIn: (page) => signIn(page, 'admin') });
});
afterAll(async () => {
  await copilot?.close();
  await airflow?.stop();
});

const isPaused = async () => (await api('GET', '/dags/orders_etl')).is_paused;
const dagOf = ({ pointer }) => ({ parameters: { path: { dag_id: pointer.open.dag_id } } });
const setPaused = (is_paused) => (turn) =>
  write('PATCH /api/v2/dags/{dag_id}', { ...dagOf(turn), body: { is_paused } });

async function taskStates() {
  const run = `/dags/orders_etl/dagRuns/${encodeURIComponent(airflow.runId)}`;
  const { task_instances: tasks } = await api('GET', `${run}/taskInstances`);
  return Object.fromEntries(tasks.map(({ task_id, map_index, state }) => [`${task_id} ${map_index}`, state]));
}

test("the profile's rules make true cards of this Airflow's answers", async () => {
  const preview = await previewer(airflow.url, airflow.token);
  const dag = { dag_id: 'orders_etl' };
  const run = { ...dag, dag_run_id: airflow.runId };
  const RUN = '/api/v2/dags/{dag_id}/dagRuns/{dag_run_id}';
  const cards = [
    await preview(`POST ${RUN}/clear`, run, { dry_run: false }),
    await preview(`POST ${RUN}/clear`, run, {}),
    await preview('POST /api/v2/dags/{dag_id}/clearTaskInstances', dag, { dry_run: false }),
    await preview(`PATCH ${RUN}/taskInstances/{task_id}`, { ...run, task_id: 'publish' }, { new_state: 'success' }),
    await preview(`PATCH ${RUN}`, run, { state: 'success' }),
    await preview(`PATCH ${RUN}`, run, { note: 'Looking into it' }),
    await preview('PATCH /api/v2/dags', {}, { is_paused: true }, { dag_id_pattern: 'orders' }),
    await preview('PATCH /api/v2/pools/{pool_name}', { pool_name: 'default_pool' }, { slots: 500 }),
    await preview('PATCH /api/v2/pools/{pool_name}', { pool_name: 'default_pool' }, { slots: 5 }),
    await preview('PATCH /api/v2/variables', {}, { actions: [{ action: 'delete', entities: ['a', 'b'] }] }),
    await preview(
      'PATCH /api/v2/variables',
      {},
      { actions: [{ action: 'create', entities: [{ key: 'a', value: 1 }] }] },
    ),
    await preview('DELETE /api/v2/dags/{dag_id}', dag),
  ];
  expect(cards.map((card) => card.replaceAll(airflow.runId, 'RUN'))).toMatchInlineSnapshot(`
    [
      "confirm | Clear run RUN of orders_etl, so that it runs again. | 3 task instances: load[0] in RUN, load[1] in RUN, publish in RUN",
      "read 200",
      "confirm | Clear task instances of orders_etl, so that they run again. | all 2 task instances: load[1] in RUN, publish in RUN | No run or date is named, so this reaches every run of the Dag.",
      "confirm | Mark task publish as success. | 1 task instances: publish in RUN | Tasks after it that failed, or could not run, are cleared and run again.",
      "confirm | Mark run RUN of orders_etl as success. | The states of its tasks change too.",
      "write | Change the note on run RUN.",
      "confirm | Pause the Dags whose id matches orders. | 1 Dags: orders_etl",
      "confirm | Raise pool default_pool from 128 to 500 slots.",
      "write | Change pool default_pool.",
      "confirm | Delete these variables. | 2 variables: a, b",
      "write | Create or change variables. | 1 variables: a",
      "confirm | Delete Dag orders_etl. | Runs deleted with it: 1. | Its file is kept, so it comes back, with no history, when the file is next parsed.",
    ]
  `);
});

const CAUSE = 'column "discount_code" of relation "orders_emea" does not exist, so the loader exited with status 1';

/** A model that follows the screen's operations from the run to its failed task's log, and names what it read. */
const findingTheCause = [
  (turn) =>
    read(offered(turn, '/taskInstances').route, {
      parameters: { path: turn.pointer.open, query: { state: ['failed'] } },
    }),
  (turn) => {
    const { task_id, map_index, try_number } = JSON.parse(/\{.*\}/.exec(turn.result)[0]);
    const path = { ...turn.pointer.open, task_id, try_number };
    return read(offered(turn, '{try_number}').route, { parameters: { path, query: { map_index } } });
  },
  ({ result, pointer: { open } }) =>
    `\`load\` failed in \`${open.dag_run_id}\` of \`${open.dag_id}\`: ${/column .* does not exist/.exec(result)[0]}, so ${/the loader exited.*/.exec(result)[0]}`,
];

const diagnosing = [
  call('diagnose', {}),
  ({ result }) => `${/^Cause: (.*)/.exec(result)[1]}, so ${/the loader exited.*/.exec(result)[0]}`,
];

test('"why did this fail?" takes 2 model calls, and at most 2,000 tokens in the last', async () => {
  const { model } = copilot;
  model.play(...diagnosing);
  expect((await copilot.ask('Why did this fail?')).reply).toBe(CAUSE);
  expect(model.requests).toHaveLength(2);
  console.log('Why did this fail?', lastRequestSize(model));
  expect(lastRequestSize(model).tokens).toBeLessThanOrEqual(2000);
  await startAfresh(copilot, runUrl);
});

test("ask on a failed run's page gives the cause from its log", async ({ onTestFinished }) => {
  const model = await startScriptedModel();
  onTestFinished(model.close);
  model.play(...diagnosing);
  const env = { ...process.env, OPENAI_BASE_URL: model.endpoint.baseUrl, OPENAI_MODEL: 'scripted' };
  const url = runUrl.replace(airflow.url, airflow.openUrl);
  const args = ['cli/main.ts', 'ask', '--loopback', '--url', url, 'Why did this fail?'];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env });
  expect(JSON.parse(stdout).turns).toMatchObject([{ status: 'finished', reply: expect.stringContaining(CAUSE) }]);
});

test("the cause is read from the middle of a mapped, retried task's last log, and each link opens its screen", async () => {
  const { page, model } = copilot;
  model.play(...findingTheCause);
  const { reply } = await copilot.ask('Why did this fail?');
  expect(reply).toBe(`load failed in ${airflow.runId} of orders_etl: ${CAUSE}`);
  expect(lastRequestSize(model).tokens).toBeLessThan(4000);

  const links = findPanel(page).locator('.claim > a:not(.claim-source)');
  const screens = [
    ['load', `${runUrl}/tasks/load/mapped/1`, 'Task Tries'],
    ['orders_etl', `${airflow.url}/dags/orders_etl`, 'Latest Run'],
    [airflow.runId, runUrl, 'Run Type'],
  ];
  expect(await links.count()).toBe(screens.length);
  for (const [text, url, shown] of screens) {
    await links.filter({ hasText: text }).click();
    await page.getByText(shown).first().waitFor();
    expect(decodeURIComponent(page.url()).replace(/\?.*/, '')).toBe(url);
  }
});

test('navigating to the task and then its Dag reloads nothing', async () => {
  const { page, model } = copilot;
  const loaded = await loadTime(page);
  const go = (screen, more) => [
    ({ pointer }) => call('navigate', { screen, open: { ...pointer.open, ...more } }),
    ({ result }) => /"title":"(.+?)"/.exec(result)[1],
  ];
  model.play(...go('mapped-task-instance', { task_id: 'load', map_index: 1 }));
  expect((await copilot.ask('Open load 1')).reply).toBe('Mapped task instance');
  await page.getByText('Task Tries').waitFor();
  model.play(...go('dag'));
  expect((await copilot.ask('Show me its Dag')).reply).toBe('Dag');
  await page.getByText('Latest Run').waitFor();
  expect(await loadTime(page)).toBe(loaded);
});

test('each screen that needs no id is a page of this Airflow', async ({ onTestFinished }) => {
  const page = await copilot.browser.context.newPage();
  onTestFinished(() => page.close());
  await page.goto(`${airflow.url}/dags`);
  const notFound = page.getByText('Page Not Found');
  const visit = (path) =>
    page.evaluate((to) => {
      history.pushState(null, '', to);
      dispatchEvent(new PopStateEvent('popstate'));
    }, path);
  await page.getByText('orders_etl').first().waitFor();
  for (const { path } of shipped.screens.filter((one) => !one.path.includes(':') && holdsAt(one, airflow.version))) {
    await visit('/nowhere');
    await notFound.waitFor();
    await visit(path);
    await notFound.waitFor({ state: 'detached' });
    expect(path === '/' ? ['/', '/home'] : [path]).toContain(new URL(page.url()).pathname);
  }
});

test('the trigger form starts a run with the applied id and JSON, and not a dismissed id', async ({
  onTestFinished,
}) => {
  const { page } = copilot;
  const headers = { authorization: `Bearer ${airflow.token}` };
  const runId = `trial_${Date.now()}`;
  const trialUrl = `${airflow.url}/api/v2/dags/orders_etl/dagRuns/${runId}`;
  onTestFinished(() => fetch(trialUrl, { method: 'DELETE', headers }));
  await startAfresh(copilot, `${airflow.url}/dags/orders_etl`);
  await page
    .getByRole('button', { name: /Trigger/ })
    .first()
    .click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText('Configuration JSON').click();
  await dialog.locator('.monaco-editor .view-line').first().waitFor();

  await fillIn(copilot, { 'Run ID': runId, 'Configuration JSON': { region: 'emea' } }, true);
  await fillIn(copilot, { 'Run ID': `${runId}_dismissed` });
  expect((await fetch(trialUrl, { headers })).status).toBe(404);
  await dialog.getByRole('button', { name: 'Trigger' }).click();
  const saved = async () => (await fetch(trialUrl, { headers })).json();
  await expect.poll(saved).toMatchObject({ conf: { region: 'emea' } });
  expect((await fetch(`${trialUrl}_dismissed`, { headers })).status).toBe(404);
});

test('a rejected pause changes nothing, and an approved one is what the server then reports', async () => {
  await startAfresh(copilot, `${airflow.url}/dags/orders_etl`);
  copilot.model.play(setPaused(true), 'Paused.');
  expect((await copilot.ask('Pause it', 'reject')).cards[0]).toContain('Pause Dag orders_etl.');
  expect(await isPaused()).toBe(false);
  expect((await copilot.ask('Pause it', 'approve')).status).toBe('finished');
  expect(await isPaused()).toBe(true);
});

test('a clear with downstream tasks shows what it will touch, and then touches exactly that', async () => {
  await startAfresh(copilot, `${runUrl}/tasks/load`);
  copilot.model.play((turn) => {
    const { route, body } = offered(turn, 'clearTaskInstances');
    return write(route, { ...dagOf(turn), body: JSON.parse(body) });
  }, 'Cleared.');
  const [card] = (await copilot.ask('Run it again with its downstream tasks', 'reject')).cards;
  for (const shown of ['2 task instances', 'load[1]', 'publish']) expect(card).toContain(shown);
  expect(card).not.toContain('load[0]');
  expect(await taskStates()).toEqual({ 'load 0': 'success', 'load 1': 'failed', 'publish -1': 'upstream_failed' });
  await copilot.ask('Run it again with its downstream tasks', 'approve');
  expect(await taskStates()).toEqual({ 'load 0': 'success', 'load 1': null, 'publish -1': null });
});

test('a backfill shows the runs that it will make, and then makes exactly those', async () => {
  await startAfresh(copilot, `${airflow.url}/dags/daily_report`);
  const range = { from_date: '2025-03-01T00:00:00Z', to_date: '2025-03-03T00:00:00Z' };
  const days = ['2025-03-01', '2025-03-02', '2025-03-03'];
  const runDays = async () =>
    (await api('GET', '/dags/daily_report/dagRuns')).dag_runs
      .map(({ logical_date }) => logical_date.slice(0, 10))
      .sort();
  copilot.model.play(
    ({ pointer }) => write('POST /api/v2/backfills', { body: { dag_id: pointer.open.dag_id, ...range } }),
    'Started.',
  );
  const [card] = (await copilot.ask('Backfill 1 to 3 March', 'reject')).cards;
  for (const shown of ['3 Dag runs', '1 Mar 2025', '2 Mar 2025', '3 Mar 2025', 'The Dag is paused'])
    expect(card).toContain(shown);
  expect(await runDays()).toEqual([]);
  await copilot.ask('Backfill 1 to 3 March', 'approve');
  expect(await runDays()).toEqual(days);
});

test("a viewer's write gets Airflow's own 403, and a screen that they cannot open is refused with why", async () => {
  await startAfresh(copilot, airflow.url);
  await signIn(copilot.page, 'viewer');
  await startAfresh(copilot, `${airflow.url}/dags/orders_etl`);
  const before = await isPaused();
  copilot.model.play(setPaused(!before), ({ pointer, result }) => `${pointer.role} ${result}`);
  expect((await copilot.ask('Unpause it', 'approve')).reply).toMatch(
    /^viewer Receipt: Refused: .*\s+HTTP 403: Forbidden/,
  );
  expect(await isPaused()).toBe(before);
  copilot.model.play(call('navigate', { screen: 'connections' }), ({ result }) => result);
  expect((await copilot.ask('Open connections')).reply).toBe(
    'The role viewer cannot open Connections: it needs op or admin.',
  );
});

test("logging out removes that person's conversations, and not those of the one whose cookie merely went", async () => {
  const { page, browser } = copilot;
  const people = async () =>
    [...new Set((await readTable(browser, 'conversations')).map(({ ownerKey }) => JSON.parse(ownerKey).at(-1)))].sort();
  expect(await people()).toEqual(['admin', 'viewer']);
  await page.bringToFront();
  await page.getByRole('button', { name: 'User' }).click();
  await page.getByRole('menuitem', { name: 'Logout' }).click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /Confirm|Logout/ })
    .click();
  await expect.poll(people).toEqual(['admin']);
});
