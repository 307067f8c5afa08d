import { DatabaseSync } from 'node:sqlite';
import { startPrefect } from './prefect.ts';

/** Each flow with the share of its older runs that failed: one in so many. */
const FLOWS = { 'orders-etl': 7, 'billing-sync': 13, 'churn-model': 3, 'weekly-report': 50, 'crm-export': 23 };
const OLDER_RUNS = 5000;
const MINUTE_MS = 60_000;
const PARAMETERS = { region: 'eu-west', batch_size: 500, dry_run: false };

/** Last night's failures. Each cause varies from run to run, and strikes several flows. */
const CAUSES = [
  {
    count: 30,
    gist: 'discount_code',
    error: () => 'psycopg.errors.UndefinedColumn: column "discount_code" of relation "orders" does not exist',
  },
  {
    count: 20,
    gist: 'ConnectTimeout',
    error: (n) =>
      `httpx.ConnectTimeout: 10.0.${n}.4:443 did not answer in ${30 + n}.2 s (request ${crypto.randomUUID()})`,
  },
  {
    count: 10,
    gist: 'FileNotFoundError',
    error: (n) => `FileNotFoundError: [Errno 2] No such file or directory: '/exports/part-${n}.csv'`,
  },
];

const sqlTime = (ms) => new Date(ms).toISOString().replace('T', ' ').replace('Z', '000');

/** Straight into the file, since the API takes minutes for so many and accepts no times. */
function insertRuns(databasePath, runs) {
  const database = new DatabaseSync(databasePath, { timeout: 30_000 });
  const insertRun = database.prepare(
    `INSERT INTO flow_run (id, name, flow_id, deployment_id, state_id, state_type, state_name, parameters, run_count, total_run_time, expected_start_time, start_time, end_time)
     VALUES (:id, :name, :flow, :deployment, :state, :type, :label, :parameters, 1, '${sqlTime(4000)}', :start, :start, :end)`,
  );
  const insertState = database.prepare(
    'INSERT INTO flow_run_state (id, flow_run_id, type, name, timestamp) VALUES (:state, :id, :type, :label, :end)',
  );
  database.exec('PRAGMA foreign_keys = OFF; BEGIN');
  for (const { id, name, deployment, failed, at, parameters = PARAMETERS } of runs) {
    const [type, label] = failed ? ['FAILED', 'Failed'] : ['COMPLETED', 'Completed'];
    const shared = { id, type, label, state: crypto.randomUUID(), end: sqlTime(at + 4000) };
    insertRun.run({
      ...shared,
      name,
      flow: deployment.flow_id,
      deployment: deployment.id,
      parameters: JSON.stringify(parameters),
      start: sqlTime(at),
    });
    insertState.run(shared);
  }
  database.exec('COMMIT');
  database.close();
}

function logOf({ id, name, at, error }) {
  const trace = `Encountered exception during execution:\nTraceback (most recent call last):\n  File "flows/load.py", line 88, in load\n    step(rows)\n${error}`;
  const end = error
    ? [
        [40, trace],
        [20, 'Released the connection'],
        [40, "Finished in state Failed('1/3 states failed.')"],
      ]
    : [[20, 'Finished in state Completed()']];
  return [[20, `Beginning flow run '${name}'`], [20, `Loaded ${at % 9000} rows`], ...end].map(
    ([level, message], n) => ({
      name: 'prefect.flow_runs',
      level,
      message,
      flow_run_id: id,
      timestamp: new Date(at + n * 1000).toISOString(),
    }),
  );
}

async function seedHistory(api, databasePath, moreFailures) {
  const deployments = [];
  for (const flow of Object.keys(FLOWS)) {
    const { id: flow_id } = await api('POST', '/flows/', { name: flow });
    deployments.push({ flow, ...(await api('POST', '/deployments/', { name: `${flow}-nightly`, flow_id })) });
  }
  const now = Date.now();
  const runAt = (n, minutesAgo) => {
    const deployment = deployments[n % deployments.length];
    return {
      id: crypto.randomUUID(),
      name: `${deployment.flow}-${minutesAgo}`,
      deployment,
      at: now - minutesAgo * MINUTE_MS,
    };
  };
  const older = Array.from({ length: OLDER_RUNS }, (_, n) => {
    const run = runAt(n, 3000 + n * 5);
    return { ...run, failed: Math.floor(n / deployments.length + 1) % FLOWS[run.deployment.flow] === 0 };
  });
  const recent = CAUSES.flatMap(({ count, gist, error }, at) =>
    Array.from({ length: at === 0 ? count + moreFailures : count }, (_, n) => ({ gist, error: error(n) })),
  ).map((cause, n) => ({ ...runAt(n, 10 + n), ...cause, failed: true }));
  recent[0].parameters = { ...PARAMETERS, batch_size: 50_000 };
  const runs = [...older, ...recent];
  insertRuns(databasePath, runs);
  await api('POST', '/logs/', [older[0], ...recent].flatMap(logOf));

  const byFlow = Object.entries(Object.groupBy(runs, ({ deployment }) => deployment.flow));
  return {
    runCount: runs.length,
    failureRates: Object.fromEntries(
      byFlow.map(([flow, own]) => [flow, own.filter(({ failed }) => failed).length / own.length]),
    ),
    causes: CAUSES.map(({ gist }) => ({ gist, runIds: recent.filter((run) => run.gist === gist).map(({ id }) => id) })),
    changed: { failedRunId: recent[0].id, goodRunId: older[0].id, parameter: 'batch_size' },
  };
}

/** A Prefect of its own with 5,060 runs, of which 60 failed in the last two hours for three causes, and `moreFailures` for the first. */
export async function startPrefectWithHistory(moreFailures = 0) {
  const { facts, stop } = await startPrefect({ seedWith: (...seeding) => seedHistory(...seeding, moreFailures) });
  return { ...facts, stop };
}
