import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { endsIn, withEnds } from '../../../lib/profiles/ends.ts';
import { parseProfile } from '../../../lib/profiles/parse-profile.ts';
import { ruleFor } from '../../../lib/profiles/rules.ts';

function offer(name, route, facts, outcome = 'done') {
  const profile = parseProfile(readFileSync(`lib/profiles/consoles/${name}.json`, 'utf8'));
  return withEnds({ outcome }, ruleFor(profile, { route }), { path: {}, query: {}, body: {}, ...facts }).ends;
}
const ended = (change, after) => endsIn(change, after)?.map(({ end }) => end);

const CLEAR = 'POST /api/v2/dags/{dag_id}/clearTaskInstances';
const cleared = (...ids) => ({
  path: { dag_id: 'etl' },
  dry: { task_instances: ids.map((dag_run_id) => ({ dag_id: 'etl', dag_run_id, run_after: '2026-01-05' })) },
});

test('Airflow: tasks cleared in one run wait for that run, and in several for all of those and no other', () => {
  expect(offer('airflow', CLEAR, cleared('a', 'a')).read.parameters.path).toEqual({ dag_id: 'etl', dag_run_id: 'a' });
  const change = offer('airflow', CLEAR, cleared('a', 'b', 'a'));
  const runs = (states) => ({ dag_runs: Object.entries(states).map(([dag_run_id, state]) => ({ dag_run_id, state })) });
  expect(ended(change, runs({ a: 'success', b: 'queued' }))).toBeUndefined();
  expect(ended(change, runs({ a: 'success' }))).toBeUndefined();
  expect(ended(change, runs({ a: 'success', b: 'failed', c: 'running' }))).toEqual(['succeeded', 'failed']);
});

test('nothing is offered where the run would keep its old state, or the write did not take', () => {
  expect(offer('airflow', CLEAR, { ...cleared('a'), body: { reset_dag_runs: false } })).toBeUndefined();
  expect(offer('airflow', CLEAR, cleared('a'), 'unchanged')).toBeUndefined();
  const older = CLEAR.replace('/api/v2', '');
  expect(offer('airflow-2', older, cleared('a'))).toBeUndefined();
  expect(offer('airflow-2', older, { ...cleared('a'), body: { reset_dag_runs: true } }).name).toBe('Run a of etl');
});

test('Prefect: the failed state from before a rerun is not its end, and a new one is', () => {
  const body = { state: { type: 'SCHEDULED' } };
  const old = { id: 'a', name: 'night', state_id: 's1', state_type: 'FAILED' };
  const one = offer('prefect', 'POST /flow_runs/{id}/set_state', { path: { id: 'a' }, body, target: old });
  expect([ended(one, old), ended(one, { ...old, state_id: 's4' })]).toEqual([undefined, ['failed']]);

  const results = [
    { flow_run_id: 'a', status: 'ACCEPT' },
    { flow_run_id: 'b', status: 'ABORT' },
  ];
  const bulk = offer(
    'prefect',
    'POST /flow_runs/bulk_set_state',
    { body, items: [old], result: { results } },
    'partly',
  );
  expect(bulk.read.body.flow_runs.id.any_).toEqual(['a']);
  expect([ended(bulk, [old]), ended(bulk, [{ state_id: 's4', state_type: 'COMPLETED' }])]).toEqual([
    undefined,
    ['succeeded'],
  ]);
});

test('Dagster and Temporal wait for the new run, and not for the one that was run again', () => {
  const dagster = offer('dagster', 'mutation launchRunReexecution', { result: { run: { id: 'new' } } });
  expect(dagster.read).toEqual({
    operationId: 'query runOrError',
    body: { runId: 'new' },
    fields: 'id jobName status',
  });
  expect([ended(dagster, { status: 'STARTED' }), ended(dagster, { status: 'FAILURE' })]).toEqual([
    undefined,
    ['failed'],
  ]);

  const reset = 'POST /api/v1/namespaces/{namespace}/workflows/{workflow_id}/reset';
  const temporal = offer('temporal', reset, { path: { workflow_id: 'orders' }, result: { runId: 'new' } });
  const info = (status) => ({ workflowExecutionInfo: { status: `WORKFLOW_EXECUTION_STATUS_${status}` } });
  expect(temporal.read.parameters.query).toEqual({ 'execution.runId': 'new' });
  expect([ended(temporal, info('RUNNING')), ended(temporal, info('COMPLETED'))]).toEqual([undefined, ['succeeded']]);
});
