import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { RELEASES } from '../releases.ts';
import { installed } from './install.ts';
import { apiClient, createSandbox, freePort, until } from './sandbox.ts';

function install(release) {
  const version = RELEASES.airflow[release];
  if (release === 'newest') {
    // The providers ask for `apache-airflow`, which holds no code, pins the core, and can lag behind it on an index.
    return installed({
      name: 'airflow',
      version,
      pypi: [`apache-airflow-core==${version}`],
      without: ['apache-airflow'],
    });
  }
  const held = ['sqlalchemy<2.1', 'greenlet'];
  return installed({
    name: 'airflow',
    version,
    conda: [`apache-airflow-core=${version}`, 'apache-airflow-providers-standard', 'python=3.12', ...held],
    pypi: [`apache-airflow==${version}`, ...held],
  });
}

/** The scheduler runs only until the seeded run has failed, so that afterwards nothing changes unless a test does it. */
export async function startAirflow({ release = 'newest' } = {}) {
  const sandbox = createSandbox(install(release));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const passwords = { admin: crypto.randomUUID(), viewer: crypto.randomUUID() };
  const env = {
    AIRFLOW_HOME: sandbox.home,
    AIRFLOW__CORE__DAGS_FOLDER: join(sandbox.home, 'dags'),
    AIRFLOW__CORE__LOAD_EXAMPLES: 'false',
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: 'false',
    AIRFLOW__CORE__PARALLELISM: '2',
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: 'admin:admin,viewer:viewer',
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: sandbox.write('passwords.json', JSON.stringify(passwords)),
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: `${url}/execution/`,
    AIRFLOW__API__HOST: '127.0.0.1',
    AIRFLOW__API__PORT: port,
    AIRFLOW__API__BASE_URL: url,
    AIRFLOW__API__WORKERS: '1',
    AIRFLOW__API_AUTH__JWT_SECRET: crypto.randomUUID().repeat(2),
    AIRFLOW__CORE__HOSTNAME_CALLABLE: 'loopback.name',
    PYTHONPATH: sandbox.home,
  };
  // The API server asks this host for a task's log when it has no file of its own.
  sandbox.write('loopback.py', 'def name():\n    return "127.0.0.1"\n');
  cpSync(join(import.meta.dirname, 'dags'), env.AIRFLOW__CORE__DAGS_FOLDER, { recursive: true });
  await sandbox.run(['db', 'migrate'], env);
  sandbox.start(['api-server'], env);
  await sandbox.run(['dags', 'reserialize'], env);
  await sandbox.answers(`${url}/api/v2/version`);
  const scheduler = createSandbox(install(release));
  scheduler.start(['scheduler', '--skip-serve-logs'], env);

  const credentials = { username: 'admin', password: passwords.admin };
  const { access_token: token } = await apiClient(url)('POST', '/auth/token', credentials);
  const api = apiClient(`${url}/api/v2`, { authorization: `Bearer ${token}` });
  const runs = '/dags/orders_etl/dagRuns';
  const { dag_run_id: runId } = await api('POST', runs, { logical_date: '2025-06-01T00:00:00Z' });
  const hasFailed = async () => (await api('GET', `${runs}/${encodeURIComponent(runId)}`)).state === 'failed';
  await until('the seeded run to fail', hasFailed).finally(scheduler.stop);
  return { facts: { url, version: RELEASES.airflow[release], passwords, token, runId }, stop: sandbox.stop };
}
