import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import profile from '../../lib/profiles/consoles/mlflow.json' with { type: 'json' };
import { call, read } from '../support/scripted-model.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';
import { lineOf, profileFaults, startWriter, unsaidSentences } from './writer.ts';

const API = '/ajax-api/2.0/mlflow';
let mlflow;
let writer;
let api;
let own;
let experiment_id;
let run_id;

const post = (path, body) => writer.write(`POST ${API}/${path}`, { body });
const said = async (path, body) => lineOf(await post(path, body)).replaceAll(own, 'X');
const run = async () => (await api('GET', `/runs/get?run_id=${run_id}`)).run;
const tag = async () => (await run()).data.tags.find(({ key }) => key === 'stage')?.value;
const on = (...steps) => writer.outputOn(mlflow.failedRunPage, ...steps);

beforeAll(async () => {
  mlflow = await seededConsole('mlflow');
  api = apiClient(mlflow.url + API);
  writer = await startWriter(`${mlflow.url}/`);
});
beforeEach(async () => {
  own = `t${crypto.randomUUID().slice(0, 8)}`;
  ({ experiment_id } = await api('POST', '/experiments/create', { name: own }));
  ({ run_id } = (await api('POST', '/runs/create', { experiment_id, run_name: 'a', start_time: 1 })).run.info);
});
afterAll(async () => {
  await writer?.close();
  await mlflow?.stop();
});

test('it is recognised with no document, and its rules name only its own routes', async () => {
  expect(await profileFaults(mlflow.url)).toEqual({ id: 'mlflow', faults: [] });
});

test("a failed run's cause is two reads away", async () => {
  const files = read(`GET ${API}/artifacts/list`, { parameters: { query: { run_id: mlflow.failedRunId } } });
  const query = { run_uuid: mlflow.failedRunId, path: 'train.log' };
  expect(await on(files)).toContain('train.log');
  expect(await on(read('GET /get-artifact', { parameters: { query } }))).toContain("KeyError: 'discount_code'");
});

test('triage counts the failures of every experiment, and says which has no log', async () => {
  expect(await on(call('triage_failures', {}))).toMatch(
    /^2 failures, 1 cause\.\n1\. 2 runs: KeyError: 'discount_code'/m,
  );
  await api('POST', '/runs/update', { run_id, status: 'FAILED', end_time: Date.now() });
  const output = await on(call('triage_failures', {}));
  await api('POST', '/runs/delete', { run_id });
  expect(output).toMatch(/^3 failures, 2 causes[\s\S]*2\. 1 run: The run has no log/m);
  expect(await on(call('triage_failures', { since: '2001-01-01', until: '2001-01-02' }))).toContain('No run failed.');
});

test('diagnose gives the cause from an artifact, and the parameter that changed', async () => {
  expect(await on(call('diagnose', {}))).toMatch(
    /^Cause: KeyError: 'discount_code'.*features: "v1" → "v2".*Failing since: wider-window.*Last good run: baseline/s,
  );
});

test('health groups the failures, and doubts only a run that has been running for days', async () => {
  await api('POST', '/runs/create', { experiment_id, run_name: own, start_time: Date.now() - 3 * 86_400_000 });
  const output = await on(call('check_health', {}));
  expect(output).toContain(`${own} has been running for 3 days`);
  expect(output).toContain("2 runs, such as with-discounts: KeyError: 'discount_code'");
  expect(output).not.toContain('grid-search');
});

test('the open run is compared with the last good one', async () => {
  expect(await on(call('compare_runs', {}))).toMatch(/Failed: with-discounts[\s\S]*Last good: baseline[\s\S]*v1.*v2/);
});

test('marking a run as killed says that its process goes on', async () => {
  const result = await post('runs/update', { run_id, status: 'KILLED' });
  expect(lineOf(result)).toBe(
    'Mark run a as killed. | Only the record changes. MLflow does not stop the process behind it. | done',
  );
  expect([result.card.access, (await run()).info.status]).toEqual(['confirm', 'KILLED']);
  expect(await said('runs/update', { run_id, end_time: 5 })).toBe('Change run a. | done');
  expect((await run()).info.end_time).toBe(5);
});

test('a rename is undone', async () => {
  const result = await post('runs/update', { run_id, run_name: 'b' });
  expect([lineOf(result), (await run()).info.run_name]).toEqual(['Rename run a to b. | done', 'b']);
  await result.undo();
  expect((await run()).info).toMatchObject({ run_name: 'a', status: 'RUNNING' });
  expect(await said('experiments/update', { experiment_id, new_name: `${own}2` })).toBe(
    'Rename experiment X to X2. | done',
  );
  expect(await said('experiments/update', { experiment_id, new_name: 'Default' })).toMatch(/ \| (refused|failed)/);
  expect((await api('GET', `/experiments/get?experiment_id=${experiment_id}`)).experiment.name).toBe(`${own}2`);
});

test('a tag is set, replaced, removed and put back', async () => {
  expect(await said('runs/set-tag', { run_id, key: 'stage', value: 'x' })).toBe('Tag run a with stage = x. | done');
  expect(await said('runs/set-tag', { run_id, key: 'stage', value: 'y' })).toBe(
    'Tag run a with stage = y. | It replaces the value x. | done',
  );
  const removal = await post('runs/delete-tag', { run_id, key: 'stage' });
  expect([lineOf(removal), await tag()]).toEqual(['Remove the tag stage from run a. | done', undefined]);
  await removal.undo();
  expect(await tag()).toBe('y');
});

test('a deleted run takes no tag until it is restored', async () => {
  expect(await said('runs/delete', { run_id })).toMatch(/^Delete run a\. \| It can be restored .* \| done$/);
  expect(await said('runs/set-tag', { run_id, key: 'stage', value: 'x' })).toMatch(/\| refused \| .*active/);
  expect([(await run()).info.lifecycle_stage, await tag()]).toEqual(['deleted', undefined]);
  expect(await said('runs/restore', { run_id })).toBe('Restore run a. | done');
  expect((await run()).info.lifecycle_stage).toBe('active');
});

test('moving an alias names the version that loses it', async () => {
  await api('POST', '/registered-models/create', { name: own });
  for (const _ of [1, 2])
    await api('POST', '/model-versions/create', { name: own, run_id, source: `runs:/${run_id}/m` });
  const point = (version) => said('registered-models/alias', { name: own, alias: 'champion', version });
  expect(await point('1')).toBe('Point the alias champion of model X at version 1. | done');
  expect(await point('2')).toMatch(/at version 2\. \| It now points at version 1\..* \| done$/);
  expect(await point('9')).toMatch(/\| refused/);
  const { aliases } = (await api('GET', `/registered-models/get?name=${own}`)).registered_model;
  expect(aliases).toEqual([{ alias: 'champion', version: '2' }]);
});

test('those were all the writes that the profile describes', async () => {
  expect(await unsaidSentences(profile, mlflow.version)).toEqual([]);
});

test('@ finds an experiment, a run and a model, and a quote does not leave the filter', async () => {
  const name = `${own}'"%`;
  await api('POST', '/runs/update', { run_id, run_name: name });
  await api('POST', '/registered-models/create', { name: own });
  const run = `Run @${name} (experiment_id: ${experiment_id}, run_id: ${run_id})`;
  expect(await writer.mentions(own.slice(1).toUpperCase())).toEqual([
    `Experiment @${own} (experiment_id: ${experiment_id})`,
    run,
    `Model @${own} (model_name: ${own})`,
  ]);
  expect(await writer.mentions(name)).toEqual([run]);
  expect(await writer.mentions('')).toContain(run);
});
