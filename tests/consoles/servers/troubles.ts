import { join } from 'node:path';
import { startAirflow } from './airflow.ts';
import { startPrefect } from './prefect.ts';
import { until } from './sandbox.ts';

async function seedPrefect(api) {
  const { id: flow_id } = await api('POST', '/flows/', { name: 'ledger' });
  const deploy = (name, more) => api('POST', '/deployments/', { name, flow_id, ...more });
  async function run(name, { id: deployment_id }, state, more) {
    const { id } = await api('POST', '/flow_runs/', {
      name,
      flow_id,
      deployment_id,
      state: { type: 'RUNNING' },
      ...more,
    });
    await api('POST', `/flow_runs/${id}/set_state`, { state, force: true });
  }
  const schedules = [{ schedule: { cron: '0 3 1 1 *' }, active: true }];
  await deploy('yearly', { paused: true, schedules });

  await api('POST', '/work_pools/', { name: 'idle', type: 'process' });
  await api('POST', '/work_pools/', { name: 'narrow', type: 'process', concurrency_limit: 1 });
  await api('POST', '/work_pools/narrow/workers/heartbeat', { name: 'only', heartbeat_interval_seconds: 3600 });
  const start = async ({ id }, name, type) => {
    const state = { type, state_details: { scheduled_time: new Date(Date.now() - 600_000).toISOString() } };
    await api('POST', `/deployments/${id}/create_flow_run`, { name, state });
  };
  await start(await deploy('unattended', { work_pool_name: 'idle' }), 'unpicked', 'SCHEDULED');
  const crowded = await deploy('crowded', { work_pool_name: 'narrow' });
  await start(crowded, 'hog', 'RUNNING');
  await start(crowded, 'queued', 'SCHEDULED');

  const nightly = await deploy('nightly');
  const killed = { type: 'CRASHED', message: 'Flow run process exited with non-zero status code -9.' };
  await run('good', nightly, { type: 'COMPLETED' }, { parameters: { rows: 500 }, flow_version: 'a1' });
  for (const name of ['first-killed', 'killed'])
    await run(name, nightly, killed, { parameters: { rows: 900_000 }, flow_version: 'b2' });

  // Task runs and logs reach the server some time after their flows have ended.
  const lastLine = { logs: { text: { query: '"no subject"' } } };
  const isRecorded = async () =>
    (await api('POST', '/task_runs/count', { task_runs: { state: { type: { any_: ['FAILED'] } } } })) >= 5 &&
    (await api('POST', '/logs/filter', lastLine)).length > 0;
  await until('the task runs to be recorded', isRecorded);
  return {};
}

/** A Prefect with runs that failed, crashed or wait, each for another reason. */
export const startTroubledPrefect = (release = 'newest') =>
  startPrefect({ release, flows: join(import.meta.dirname, 'seeds/prefect_flows.py'), seedWith: seedPrefect });

const IMPORTS = 'import os, signal, time\nfrom datetime import timedelta\nfrom airflow.sdk import DAG, task\n';
const dagFile = (name, options, body, more = '') => `${IMPORTS}
with DAG("${name}", schedule=None):
    @task(${options})
    def work():
        ${body.join('\n        ')}
    ${more || 'work()'}
`;

const trigger = (api, dag, id, conf = {}) =>
  api('POST', `/dags/${dag}/dagRuns`, { dag_run_id: id, logical_date: null, conf });
async function runToEnd(api, dag, id, conf) {
  await trigger(api, dag, id, conf);
  await until(`${dag} to end`, async () => (await api('GET', `/dags/${dag}/dagRuns/${id}`)).end_date);
}
const failing = (name, options, body) => ({
  name,
  source: dagFile(name, options, body),
  run: (api) => runToEnd(api, name, 'once'),
});

const AIRFLOW_SEEDS = [
  failing('chained', '', [
    'try:',
    '    open("/etc/rates.csv")',
    'except OSError as error:',
    '    raise RuntimeError("the rates could not be loaded") from error',
  ]),
  failing('slow', 'execution_timeout=timedelta(seconds=1)', ['time.sleep(30)']),
  failing('killed', '', ['os.kill(os.getpid(), signal.SIGKILL)']),
  {
    name: 'branches',
    source: `${IMPORTS}
def fail(name, message):
    def work():
        raise ValueError(message)
    return task(work, task_id=name)()

with DAG("branches", schedule=None):
    fail("left", "the left feed is empty") >> fail("after_left", "") >> fail("end_left", "")
    fail("right", "the right feed is empty") >> fail("after_right", "") >> fail("end_right", "")
`,
    run: (api) => runToEnd(api, 'branches', 'once'),
  },
  { name: 'unparsed', source: 'from airflow.sdk import DAG\nimport snowplough\n' },
  {
    name: 'starved',
    source: dagFile('starved', 'pool="gpus"', ['pass']),
    async run(api) {
      await api('POST', '/pools', { name: 'gpus', slots: 0 });
      await trigger(api, 'starved', 'waiting');
      const task = '/dags/starved/dagRuns/waiting/taskInstances/work';
      await until('the task to be scheduled', async () => (await api('GET', task)).state === 'scheduled');
    },
  },
  {
    name: 'edited',
    source: dagFile('edited', '', ['return 10 / 2']),
    async run(api, rewrite) {
      await runToEnd(api, 'edited', 'good', { day: 'monday' });
      await rewrite('edited', dagFile('edited', 'retries=0, priority_weight=2', ['return 10 / 0']));
      await runToEnd(api, 'edited', 'first_bad', { day: 'monday' });
      await runToEnd(api, 'edited', 'bad', { day: 'friday' });
    },
  },
];

/** The same of Airflow. Its scheduler has stopped by the time that it is handed over. */
export const startTroubledAirflow = (release = 'newest') => startAirflow({ release, seeds: AIRFLOW_SEEDS });
