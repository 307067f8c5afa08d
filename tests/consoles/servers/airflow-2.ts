import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { RELEASES } from '../releases.ts';
import { installed } from './install.ts';
import { apiClient, createSandbox, freePort, until } from './sandbox.ts';

const version = RELEASES['airflow-2'].newest;

/**
 * `url` asks for a sign-in. An `open` one makes everybody an admin without one.
 * The scheduler runs only until the seeded run has failed.
 * Each of `seeds` adds the `source` of one Dag, and may `run` something with the API while the scheduler is up.
 */
export async function startAirflow2({ open = false, seeds = [] } = {}) {
  const program = installed({ name: 'airflow', version, pypi: [`apache-airflow==${version}`] });
  const sandbox = createSandbox(program);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const password = crypto.randomUUID();
  const env = {
    AIRFLOW_HOME: sandbox.home,
    AIRFLOW__CORE__DAGS_FOLDER: join(sandbox.home, 'dags'),
    AIRFLOW__CORE__LOAD_EXAMPLES: 'false',
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: 'false',
    AIRFLOW__CORE__HOSTNAME_CALLABLE: 'loopback.name',
    AIRFLOW__API__AUTH_BACKENDS: 'airflow.api.auth.backend.basic_auth,airflow.api.auth.backend.session',
    AIRFLOW__USAGE_DATA_COLLECTION__ENABLED: 'false',
    AIRFLOW__WEBSERVER__WORKER_REFRESH_INTERVAL: '0',
    SCARF_ANALYTICS: 'false',
    // A browser opens connections ahead of need, and each would hold the one worker.
    GUNICORN_CMD_ARGS: '--threads 8',
    PYTHONPATH: sandbox.home,
    PYTHONDONTWRITEBYTECODE: '1',
  };
  // The web server asks this host for a task's log when it has no file of its own.
  sandbox.write('loopback.py', 'def name():\n    return "127.0.0.1"\n');
  if (open) sandbox.write('webserver_config.py', 'AUTH_ROLE_PUBLIC = "Admin"\n');
  cpSync(join(import.meta.dirname, 'seeds/airflow-2'), env.AIRFLOW__CORE__DAGS_FOLDER, { recursive: true });
  for (const { name, source } of seeds) sandbox.write(`dags/${name}.py`, source);
  await sandbox.run(['db', 'migrate'], env);
  const person = [
    '-u',
    'admin',
    '-p',
    password,
    '-r',
    'Admin',
    '-f',
    'admin',
    '-l',
    'admin',
    '-e',
    'admin@example.com',
  ];
  await sandbox.run(['users', 'create', ...person], env);
  sandbox.start(['webserver', '-H', '127.0.0.1', '-p', port, '-w', '1'], env);
  const scheduler = createSandbox(program);
  scheduler.start(['scheduler', '--skip-serve-logs'], env);
  const api = apiClient(`${url}/api/v1`, { authorization: `Basic ${btoa(`admin:${password}`)}` });
  try {
    await sandbox.answers(`${url}/health`);
    await until('the Dags to be read', async () => (await api('GET', '/dags')).total_entries === 2 + seeds.length);
    const { dag_run_id: runId } = await api('POST', '/dags/orders_etl/dagRuns', {});
    const run = `/dags/orders_etl/dagRuns/${encodeURIComponent(runId)}`;
    await Promise.all(seeds.map((seed) => seed.run?.(api)));
    await until('the run to fail', async () => (await api('GET', run)).state === 'failed');
    const failedRunPage = `${url}/dags/orders_etl/grid?${new URLSearchParams({ dag_run_id: runId, task_id: 'load' })}`;
    return { facts: { url, version, password, failedRunId: runId, failedRunPage }, stop: sandbox.stop };
  } finally {
    await scheduler.askToEnd();
    await scheduler.stop();
  }
}
