import { DatabaseSync } from 'node:sqlite';
import { RELEASES } from '../releases.ts';
import { installed } from './install.ts';
import { apiClient, createSandbox, freePort } from './sandbox.ts';

function install(release) {
  const version = RELEASES.prefect[release];
  if (release === 'newest') return installed({ name: 'prefect', version, pypi: [`prefect==${version}`] });
  const held = ['sqlalchemy<2.1', 'greenlet'];
  return installed({
    name: 'prefect',
    version,
    conda: [`prefect=${version}`, 'python=3.11', ...held],
    // PyPI's newest FastAPI breaks this Prefect, so its server's libraries are held where conda-forge has them.
    pypi: [`prefect==${version}`, ...held, 'fastapi<0.137', 'starlette<1.7', 'pydocket<0.19', 'fakeredis<2.35'],
  });
}

const FLOWS = ['orders-etl', 'billing-sync', 'churn-model', 'weekly-report'];
const RUN_COUNT = 200;
const CAUSE = 'psycopg.errors.UndefinedColumn: column "discount_code" of relation "orders" does not exist';

function logLines() {
  const batches = (from) => Array.from({ length: 60 }, (_, n) => [20, `Loaded batch ${from + n} (5000 rows)`]);
  const trace = `Encountered exception during execution:\nTraceback (most recent call last):\n  File "flows/orders.py", line 88, in load_orders\n    cursor.executemany(INSERT_ORDERS, rows)\n${CAUSE}`;
  const cleanUp = Array.from({ length: 20 }, (_, n) => [20, `Released connection ${n + 1}`]);
  return [...batches(1), [40, trace], ...cleanUp, [40, "Finished in state Failed('1/3 states failed.')"]];
}

/** The API takes no times. Half of the runs start in the last minutes, and the rest two to six days ago. */
function backdate(databasePath, runIds) {
  const database = new DatabaseSync(databasePath, { timeout: 30_000 });
  const update = database.prepare(
    'UPDATE flow_run SET expected_start_time = :start, start_time = :start, end_time = :end WHERE id = :id',
  );
  const sqlTime = (ms) => new Date(ms).toISOString().replace('T', ' ').replace('Z', '000');
  for (const [n, id] of runIds.entries()) {
    const end = Date.now() - (n < RUN_COUNT / 2 ? n * 1000 : (2 + (n % 5)) * 86_400_000);
    update.run({ id, start: sqlTime(end - 4000), end: sqlTime(end) });
  }
  database.close();
}

async function seed(api, databasePath) {
  const deployments = [];
  for (const name of FLOWS) {
    const { id: flow_id } = await api('POST', '/flows/', { name });
    deployments.push(await api('POST', '/deployments/', { name: `${name}-nightly`, flow_id, tags: ['production'] }));
  }
  const runs = [];
  for (let n = 0; n < RUN_COUNT; n++) {
    const { id: deployment_id, flow_id } = deployments[n % FLOWS.length];
    const state = n % 6 === 0 ? { type: 'FAILED', message: '1/3 states failed.' } : { type: 'COMPLETED' };
    const name = `${FLOWS[n % FLOWS.length]}-${1000 - n}`;
    runs.push((await api('POST', '/flow_runs/', { name, flow_id, deployment_id, state })).id);
  }
  backdate(databasePath, runs);
  const now = Date.now();
  const logs = logLines().map(([level, message], n) => {
    const timestamp = new Date(now + n * 10).toISOString();
    return { name: 'prefect.flow_runs', level, message, timestamp, flow_run_id: runs[0] };
  });
  await api('POST', '/logs/', logs);
  return { failedRunId: runs[0], deploymentId: deployments[0].id, cause: CAUSE };
}

/**
 * `guarded` turns on Prefect's password and its CSRF protection, and leaves the server empty.
 * `flows` is a Python file to run first. Only the server's services record its task runs.
 */
export async function startPrefect({ release = 'newest', guarded = false, seedWith = seed, flows = '' } = {}) {
  const sandbox = createSandbox(install(release));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const password = guarded ? `admin:${crypto.randomUUID()}` : undefined;
  sandbox.start(
    ['server', 'start', '--analytics-off', ...(flows ? [] : ['--no-services']), '--host', '127.0.0.1', '--port', port],
    {
      PREFECT_HOME: sandbox.home,
      PREFECT_API_URL: `${url}/api`,
      PREFECT_SERVER_ANALYTICS_ENABLED: 'false',
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: 'false',
      PREFECT_UI_STATIC_DIRECTORY: `${sandbox.home}/ui`,
      ...(guarded && { PREFECT_SERVER_API_AUTH_STRING: password, PREFECT_SERVER_CSRF_PROTECTION_ENABLED: 'true' }),
    },
  );
  await sandbox.answers(`${url}/api/health`);
  if (flows) await sandbox.run([flows], { PREFECT_HOME: sandbox.home, PREFECT_API_URL: `${url}/api` }, 'python');
  const facts = guarded ? { password } : await seedWith(apiClient(`${url}/api`), `${sandbox.home}/prefect.db`);
  return { facts: { url, version: RELEASES.prefect[release], ...facts }, stop: sandbox.stop };
}
