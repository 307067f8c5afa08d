import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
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

/** Copies a run that really failed, with its task and its log. The scheduler would take minutes over as many. */
function copyFailedRun(home, dagId, runId, copies) {
  using database = new DatabaseSync(join(home, 'airflow.db'), { timeout: 30_000 });
  const rowOf = (table) => database.prepare(`SELECT * FROM ${table} WHERE dag_id = ? AND run_id = ?`).get(dagId, runId);
  const insert = (table, row) => {
    const columns = Object.keys(row);
    const sql = `INSERT INTO ${table} ("${columns.join('", "')}") VALUES (${columns.map(() => '?')})`;
    database.prepare(sql).run(...Object.values(row));
  };
  const [run, task] = [rowOf('dag_run'), rowOf('task_instance')];
  const logsOf = (id) => join(home, 'logs', `dag_id=${dagId}`, `run_id=${id}`);
  database.exec('BEGIN');
  for (let copy = 1; copy <= copies; copy++) {
    const id = `${runId}_${copy}`;
    insert('dag_run', { ...run, id: null, run_id: id });
    insert('task_instance', { ...task, id: crypto.randomUUID().replaceAll('-', ''), run_id: id });
    cpSync(logsOf(runId), logsOf(id), { recursive: true });
  }
  database.exec('COMMIT');
}

/**
 * The scheduler runs only until the seeded runs have ended, so that afterwards nothing changes unless a test does it.
 * An `estate` has over a hundred more Dags, and 230 failed runs in all, of which one timed out.
 * An `open` one also answers at `openUrl`, where everybody is an admin without signing in.
 * One that is `scheduling` keeps its scheduler, and has no run yet.
 * Each of `seeds` adds the `source` of a Dag file, and may `run` something with the API while the scheduler is up.
 */
export async function startAirflow({
  release = 'newest',
  estate = false,
  open = false,
  seeds = [],
  scheduling = false,
} = {}) {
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
  cpSync(join(import.meta.dirname, 'dags'), env.AIRFLOW__CORE__DAGS_FOLDER, {
    recursive: true,
    filter: (path) => estate || !path.endsWith('estate.py'),
  });
  for (const { name, source } of seeds) sandbox.write(`dags/${name}.py`, source);
  await sandbox.run(['db', 'migrate'], env);
  sandbox.start(['api-server'], env);
  const openUrl = open ? `http://127.0.0.1:${await freePort()}` : undefined;
  if (openUrl) {
    sandbox.start(['api-server'], {
      ...env,
      AIRFLOW__API__PORT: new URL(openUrl).port,
      AIRFLOW__API__BASE_URL: openUrl,
      AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS: 'true',
    });
  }
  await sandbox.run(['dags', 'reserialize'], env);
  await sandbox.answers(`${url}/api/v2/version`);

  const credentials = { username: 'admin', password: passwords.admin };
  const { access_token: token } = await apiClient(url)('POST', '/auth/token', credentials);
  const api = apiClient(`${url}/api/v2`, { authorization: `Bearer ${token}` });
  if (scheduling) {
    sandbox.start(['scheduler', '--skip-serve-logs'], env);
    return { facts: { url, passwords, token }, stop: sandbox.stop };
  }
  const trigger = (dag, id) => api('POST', `/dags/${dag}/dagRuns`, { dag_run_id: id, logical_date: null });
  const { dag_run_id: runId } = await api('POST', '/dags/orders_etl/dagRuns', { logical_date: '2025-06-01T00:00:00Z' });
  const failing = [`orders_etl/dagRuns/${encodeURIComponent(runId)}`];
  if (estate) {
    await trigger('slow_export', 'in_time');
    await api('PATCH', '/dags/slow_export/dagRuns/in_time', { state: 'success' });
    await trigger('slow_export', 'too_slow');
    await trigger('partner_sync', 'hourly');
    await trigger('release_gate', 'release');
    failing.push('slow_export/dagRuns/too_slow', 'partner_sync/dagRuns/hourly');
  }
  const scheduler = createSandbox(install(release));
  scheduler.start(['scheduler', '--skip-serve-logs'], env);
  try {
    const rewrite = (name, source) =>
      sandbox.write(`dags/${name}.py`, source) && sandbox.run(['dags', 'reserialize'], env);
    await Promise.all(seeds.map(({ run }) => run?.(api, rewrite)));
    for (const run of failing)
      await until(`${run} to fail`, async () => (await api('GET', `/dags/${run}`)).state === 'failed');
    const isAsking = async () => (await api('GET', '/dags/~/dagRuns/~/hitlDetails')).total_entries > 0;
    if (estate) await until('the release to ask for approval', isAsking);
  } finally {
    await scheduler.stop();
  }
  if (estate) copyFailedRun(sandbox.home, 'partner_sync', 'hourly', 227);
  if (openUrl) await sandbox.answers(`${openUrl}/api/v2/version`);
  return { facts: { url, openUrl, version: RELEASES.airflow[release], passwords, token, runId }, stop: sandbox.stop };
}
