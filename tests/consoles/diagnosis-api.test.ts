import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { call } from '../support/scripted-model.ts';
import { startWorkerRig } from '../support/worker-rig.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';

const rig = await startWorkerRig();
afterAll(() => rig.close());

/** No diagnosis here may lack a read, or outgrow a small model. */
async function diagnoseAt(url, cookie, given = {}) {
  await rig.open(url, cookie);
  const { result } = await rig.ask('Why did this fail?', call('diagnose', given));
  const diagnosis = result.publication?.diagnosis;
  expect(diagnosis?.unchecked, result.output).toEqual([]);
  expect(countTokens(result.output)).toBeLessThanOrEqual(300);
  return { ...diagnosis, output: result.output, opening: result.output.split('\n')[0] };
}
const textsOf = (facts) => facts.map(({ text }) => text);

describe('on Prefect', () => {
  let prefect;
  beforeAll(async () => {
    prefect = await seededConsole('troubled_prefect');
  });
  afterAll(() => prefect?.stop());
  const named = (name) => diagnoseAt(`${prefect.url}/v2/runs`, '', { name });

  test.each([
    ['nested', /^price-/, "KeyError: 'NOK'"],
    ['catalogue', /^price-/, "KeyError: 'NOK'"],
    ['clean-up', /^write_rows-/, 'No space left on device'],
    ['shell', /^$/, 'role "backup" does not exist'],
    ['slow', /^$/, 'timeout of 0.2'],
    ['survived', /^$/, 'the template has no subject'],
  ])('%s failed first at %s, because of %s', async (name, step, cause) => {
    const found = await named(name);
    expect([found.verdict, found.step?.name ?? '', found.opening]).toEqual([
      'failed',
      expect.stringMatching(step),
      expect.stringContaining(cause),
    ]);
  });

  test('a task that the flow went on past, and a clean-up that failed, are named as such', async () => {
    const others = async (name) => (await named(name)).context.map(({ role, text }) => `${role} ${text}`);
    expect(await others('survived')).toEqual([expect.stringMatching(/^survived task warm_cache/)]);
    expect(await others('clean-up')).toEqual([
      expect.stringMatching(/^also_failed task drop_staging.*no staging table/),
    ]);
  });

  test('a run that was killed with no log gives its signal, its history and what changed', async () => {
    const { output, since, lastGood, differences, rerun } = await named('ledger/nightly');
    expect(output).toMatch(/^Cause: .*-9[\s\S]*out of memory/);
    expect([since.first.name, since.count, lastGood.name, rerun.length]).toEqual(['first-killed', 2, 'good', 1]);
    expect(textsOf(differences)).toEqual(['parameters.rows: 500 → 900000', 'flow_version: "a1" → "b2"']);
  });

  test.each([
    ['unpicked', 'stuck', 'No worker is online in the work pool idle'],
    ['idle', 'stuck', 'No worker is online in the work pool idle'],
    ['queued', 'stuck', 'narrow has no free slot'],
    ['yearly', 'stuck', 'yearly is paused'],
    ['hog', 'running', 'has not failed'],
    ['good', 'succeeded', 'did not fail'],
  ])('%s is %s: %s', async (name, verdict, opening) => {
    expect(await named(name)).toMatchObject({ verdict, opening: expect.stringContaining(opening) });
  });

  test('a task’s screen gives its own attempt and its run, and the dashboard the latest failure', async () => {
    const tasks = await apiClient(`${prefect.url}/api`)('POST', '/task_runs/filter', {
      task_runs: { name: { like_: 'price-' }, state: { type: { any_: ['FAILED'] } } },
    });
    const [subflow, { id, flow_run_id }] = [true, false].map((is) =>
      tasks.find(({ name }) => name.startsWith('price-shops') === is),
    );
    expect((await diagnoseAt(`${prefect.url}/v2/runs/task-run/${subflow.id}`, '')).opening).toContain(
      "KeyError: 'NOK'",
    );
    const { attempt, run, step } = await diagnoseAt(`${prefect.url}/v2/runs/task-run/${id}`, '');
    expect([attempt, run.ids, step.url]).toEqual([2, { flowRunId: flow_run_id }, expect.stringContaining(id)]);
    expect((await diagnoseAt(`${prefect.url}/v2/dashboard`, '')).run.name).toBe('killed');
  });
});

describe('on Airflow', () => {
  let airflow;
  beforeAll(async () => {
    airflow = await seededConsole('troubled_airflow');
  });
  afterAll(() => airflow?.stop());
  const on = (path, given) =>
    diagnoseAt(airflow.url + path.replace('RUN', encodeURIComponent(airflow.runId)), `_token=${airflow.token}`, given);

  test.each(['/runs/RUN', '/runs/RUN/tasks/publish', '/runs/RUN/tasks/load', '/tasks/load', ''])(
    'orders_etl%s leads to the last attempt of the mapped task that failed',
    async (path) => {
      const { step, attempt, opening, context, rerun } = await on(`/dags/orders_etl${path}`);
      expect([step.name, attempt, opening]).toEqual(['load[1]', 2, expect.stringContaining('column "discount_code"')]);
      expect(context).toContainEqual(
        expect.objectContaining({ role: 'earlier_attempt', text: expect.stringContaining('TimeoutError') }),
      );
      expect(JSON.parse(rerun[0]).body.task_ids).toEqual([['load', 1]]);
    },
  );

  test.each([
    ['/dags/chained', 'failed', 'FileNotFoundError'],
    ['/dags/slow', 'failed', 'AirflowTaskTimeout'],
    ['/dags/killed', 'failed', /SIGKILL|signal|-9/],
    ['/dags/branches/runs/once/tasks/end_left', 'failed', 'the left feed'],
    ['/dags/branches/runs/once/tasks/end_right', 'failed', 'the right feed'],
    ['/dags/starved', 'stuck', 'gpus has no free slot'],
    ['/dags/daily_report', 'stuck', 'daily_report is paused'],
    ['/dags/unparsed', 'stuck', "No module named 'snowplough'"],
    ['/dags/edited/runs/good', 'succeeded', 'did not fail'],
  ])('%s is %s: %s', async (path, verdict, opening) => {
    expect(await on(path)).toMatchObject({ verdict, opening: expect.stringMatching(opening) });
  });

  test('what changed since the last good run includes its conf, its version and its code', async () => {
    const { since, lastGood, differences, sourceDiff } = await on('/dags/edited');
    expect([since.first.ids.dag_run_id, since.count, lastGood.ids.dag_run_id]).toEqual(['first_bad', 2, 'good']);
    expect(textsOf(differences)).toEqual(['conf.day: "monday" → "friday"', 'dag_version: 1 → 2']);
    expect(sourceDiff.text).toMatch(/^- +return 10 \/ 2$[\s\S]*^\+ +return 10 \/ 0$/m);
  });

  test.each([
    { dag_id: 'edited', dag_run_id: 'first_bad' },
    { run: { dagId: 'edited', run_id: 'first_bad' } },
    { id: 'first_bad' },
  ])('%j names a run, whatever task is open', async (given) => {
    const { run, step } = await on('/dags/orders_etl/runs/RUN/tasks/load', given);
    expect([run.ids, step.name]).toEqual([{ dag_id: 'edited', dag_run_id: 'first_bad' }, 'work']);
  });

  test('the home screen gives the run that failed last', async () => {
    const api = apiClient(`${airflow.url}/api/v2`, { authorization: `Bearer ${airflow.token}` });
    const { dag_runs: failed } = await api('GET', '/dags/~/dagRuns?state=failed');
    const { dag_id, dag_run_id } = failed.sort((one, other) => one.end_date.localeCompare(other.end_date)).at(-1);
    expect((await on('/')).run.ids).toEqual({ dag_id, dag_run_id });
  });
});
