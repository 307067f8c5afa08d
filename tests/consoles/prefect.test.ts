import { afterAll, beforeAll, expect, test } from 'vitest';
import profile from '../../lib/profiles/consoles/prefect.json' with { type: 'json' };
import { startAfresh } from '../support/console-setup.ts';
import { startCopilot } from '../support/copilot.ts';
import { call, read, write } from '../support/scripted-model.ts';
import { fillIn, lastRequestSize, loadTime, offered, rowsOf } from './checks.ts';
import { interfaceTests } from './prefect-interfaces.ts';
import { previewer } from './previewer.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';

let prefect;
let api;
let copilot;
beforeAll(async () => {
  prefect = await seededConsole('prefect');
  api = apiClient(`${prefect.url}/api`);
  await api('POST', `/deployments/${prefect.deploymentId}/resume_deployment`);
  copilot = await startCopilot(`${prefect.url}/v2/runs/flow-run/${prefect.failedRunId}`);
});
afterAll(async () => {
  await copilot?.close();
  await prefect?.stop();
});

const isPaused = async () => (await api('GET', `/deployments/${prefect.deploymentId}`)).paused;
const pause = (turn) =>
  write(offered(turn, 'pause_deployment').route, { parameters: { path: { id: turn.pointer.open.deploymentId } } });

test("the profile's rules make true cards of this Prefect's answers", async () => {
  const preview = await previewer(prefect.url);
  const { flow_id } = await api('GET', `/flow_runs/${prefect.failedRunId}`);
  const [run, deployment, flow] = [prefect.failedRunId, prefect.deploymentId, flow_id].map((id) => ({ id }));
  const cancelling = { state: { type: 'CANCELLING' } };
  expect([
    await preview('POST /flow_runs/{id}/set_state', run, cancelling),
    await preview('POST /flow_runs/bulk_set_state', {}, { ...cancelling, flow_runs: { id: { any_: [run.id] } } }),
    await preview('POST /deployments/{id}/create_flow_run', deployment, {}),
    await preview('PATCH /deployments/{id}', deployment, { paused: true }),
    await preview('POST /deployments/', {}, { name: 'orders-etl-nightly', flow_id }),
    await preview('POST /deployments/', {}, { name: 'hourly', flow_id }),
    await preview('POST /deployments/bulk_delete', {}, {}),
    await preview('DELETE /flows/{id}', flow),
  ]).toMatchInlineSnapshot(`
    [
      "confirm | Cancel flow run orders-etl-1000. | It is Failed now.",
      "confirm | Cancel the flow runs that match. | 1 flow runs: orders-etl-1000",
      "confirm | Start a run of deployment orders-etl-nightly.",
      "write | Pause deployment orders-etl-nightly.",
      "confirm | Overwrite deployment orders-etl-nightly, which already exists.",
      "write | Create deployment hourly.",
      "confirm | Delete the deployments that match. | all 4 deployments: billing-sync-nightly, churn-model-nightly, orders-etl-nightly, weekly-report-nightly | Their scheduled runs go with them. Past runs are kept.",
      "confirm | Delete flow orders-etl. | Deployments deleted with it: 1. Runs deleted with it: 50.",
    ]
  `);
});

test('every example body that a screen offers for a search is one that Prefect takes', async () => {
  const preview = await previewer(prefect.url);
  const searches = profile.screens
    .flatMap(({ operations = [] }) => operations)
    .filter(({ route }) => /^POST [^{]+\/filter$/.test(route));
  expect(searches.length).toBeGreaterThan(15);
  for (const { route, use } of searches) {
    const filled = use.replace(/\{\{\w+\}\}/g, prefect.failedRunId).replace(/ISO|TEXT/, '"2025-01-01T00:00:00Z"');
    for (const [, body] of filled.matchAll(/(?:body|or) (\{\S*\})/g)) {
      expect([route, await preview(route, {}, JSON.parse(body))]).toEqual([route, 'read 200']);
    }
  }
});

test('"why did this fail?" takes 2 model calls, and at most 2,000 tokens in the last', async () => {
  copilot.model.play(call('diagnose', {}), ({ result }) => /^Cause: (.*)/.exec(result)[1]);
  const { status, reply } = await copilot.ask('Why did this fail?');
  expect({ status, reply }).toEqual({ status: 'finished', reply: prefect.cause });
  expect(copilot.model.requests).toHaveLength(2);
  const size = lastRequestSize(copilot.model);
  console.log('Why did this fail?', size);
  expect(size.tokens).toBeLessThanOrEqual(2000);
});

test("a model that reads the run's log itself needs 3 calls, 4,000 tokens and 18 kB", async () => {
  await startAfresh(copilot, copilot.page.url());
  copilot.model.play(
    ({ pointer }) => read('GET /flow_runs/{id}', { parameters: { path: { id: pointer.open.flowRunId } } }),
    (turn) => read('POST /logs/filter', { body: JSON.parse(offered(turn, '/logs/filter').body) }),
    ({ result }) => /psycopg.*/.exec(result)[0],
  );
  const { status, reply } = await copilot.ask('Why did this fail?');
  expect({ status, reply }).toEqual({ status: 'finished', reply: prefect.cause });
  expect(copilot.model.requests).toHaveLength(3);
  const size = lastRequestSize(copilot.model);
  expect(size.tokens).toBeLessThan(4000);
  expect(size.bytes).toBeLessThan(18_000);
});

test('"show me its deployment" moves the console with no reload', async () => {
  const { page, model } = copilot;
  const loaded = await loadTime(page);
  model.play(
    ({ pointer }) => read('GET /flow_runs/{id}', { parameters: { path: { id: pointer.open.flowRunId } } }),
    ({ result }) => {
      const deploymentId = /"deployment_id":"(.+?)"/.exec(result)[1];
      return call('navigate', { screen: 'deployment', open: { deploymentId } });
    },
    ({ result }) => /"title":"(.+?)"/.exec(result)[1],
  );
  expect((await copilot.ask('Show me its deployment')).reply).toBe('Deployment');
  expect(page.url()).toContain(`/v2/deployments/deployment/${prefect.deploymentId}`);
  await page.getByText('Schedules', { exact: true }).first().waitFor();
  expect(await loadTime(page)).toBe(loaded);
});

test('a rejected pause leaves the deployment running', async () => {
  copilot.model.play(pause, 'Paused.');
  const { cards } = await copilot.ask('Pause it', 'reject');
  expect(cards).toEqual([expect.stringContaining('Pause deployment orders-etl-nightly.')]);
  expect(await isPaused()).toBe(false);
});

test('an approved pause is what the server then reports', async () => {
  copilot.model.play(pause, 'Paused.');
  expect((await copilot.ask('Pause it', 'approve')).status).toBe('finished');
  expect(await isPaused()).toBe(true);
});

test('"which runs failed today?" over 200 runs takes at most 5,000 tokens', async () => {
  expect(await api('POST', '/flow_runs/count', {})).toBe(200);
  await startAfresh(copilot, `${prefect.url}/v2/runs`);
  copilot.model.play(
    (turn) => {
      const [, day, offset] = /(\d{4}-\d\d-\d\d)T\d\d:\d\d([+-]\d\d:\d\d)/.exec(turn.request.messages.at(-1).content);
      const { route, body } = offered(turn, '/flow_runs/filter');
      return read(route, { body: JSON.parse(body.replace('ISO', `"${day}T00:00:00${offset}"`)) });
    },
    ({ result }) =>
      rowsOf(result)
        .map(({ name }) => name)
        .join(' '),
  );
  const { reply } = await copilot.ask('Which runs failed today?');
  const runs = await api('POST', '/flow_runs/filter', { sort: 'START_TIME_DESC' });
  const isToday = ({ start_time }) => new Date(start_time).toDateString() === new Date().toDateString();
  const failedToday = runs.filter((run) => run.state_type === 'FAILED' && isToday(run));
  expect(reply).toBe(failedToday.map(({ name }) => name).join(' '));
  const size = lastRequestSize(copilot.model);
  console.log('Which runs failed today?', failedToday.length, size);
  expect(size.tokens).toBeLessThanOrEqual(5000);
});

test('the card for a bulk delete shows the true count before anything is deleted', async () => {
  const { flow_id } = await api('GET', `/flow_runs/${prefect.failedRunId}`);
  for (let n = 0; n < 7; n++) await api('POST', '/flow_runs/', { name: `trial-${n}`, flow_id, tags: ['trial'] });
  const count = () => api('POST', '/flow_runs/count', {});
  const deleteRuns = (body) =>
    copilot.model.play(write('POST /flow_runs/bulk_delete', { body }), ({ result }) => result);
  const trials = { flow_runs: { tags: { all_: ['trial'] } } };

  deleteRuns({});
  expect((await copilot.ask('Delete the runs', 'reject')).cards[0]).toMatch(/everything[\s\S]*207 match/i);
  deleteRuns({ ids: [prefect.failedRunId] });
  expect(await copilot.ask('Delete this run', 'approve')).toMatchObject({
    cards: [],
    reply: expect.stringContaining('ids'),
  });
  deleteRuns(trials);
  expect((await copilot.ask('Delete the trial runs', 'reject')).cards[0]).toMatch(/\b7 flow runs[\s\S]*trial-\d/);
  expect(await count()).toBe(207);
  await copilot.ask('Delete the trial runs', 'approve');
  expect(await count()).toBe(200);
  expect(await api('POST', '/flow_runs/count', trials)).toBe(0);
});

test('the deployment form saves what was applied, and not what was dismissed', async ({ onTestFinished }) => {
  const { page } = copilot;
  const { id: flow_id } = await api('POST', '/flows/', { name: 'form-trial' });
  onTestFinished(() => fetch(`${prefect.url}/api/flows/${flow_id}`, { method: 'DELETE' }));
  const parameter_openapi_schema = { type: 'object', properties: { region: { type: 'string', title: 'region' } } };
  const { id } = await api('POST', '/deployments/', {
    name: 'trial',
    flow_id,
    parameter_openapi_schema,
    enforce_parameter_schema: true,
    parameters: { region: 'amer' },
  });
  const saved = () => api('GET', `/deployments/${id}`);
  await startAfresh(copilot, `${prefect.url}/deployments/deployment/${id}/edit`);
  await page.getByRole('button', { name: 'Save' }).waitFor();

  await fillIn(copilot, {
    Description: 'Loads the orders.',
    region: 'emea',
    'Enforce Parameter Schema': false,
    'Concurrency Limit': 3,
  });
  expect((await saved()).parameters).toEqual({ region: 'amer' });
  await page.getByRole('button', { name: 'Save' }).click();
  await expect.poll(saved).toMatchObject({
    description: 'Loads the orders.',
    parameters: { region: 'emea' },
    enforce_parameter_schema: false,
    global_concurrency_limit: null,
  });
});

interfaceTests(() => prefect, ['/v2', '']);
