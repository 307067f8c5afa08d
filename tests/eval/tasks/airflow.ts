import { isAt, namesExactly, saysAll, saysCount } from '../judge.ts';

const DAGS = ['orders_etl', 'daily_report'];
const pausedDags = async ({ api }) =>
  String((await api('GET', '/dags?paused=true&order_by=dag_id')).dags.map(({ dag_id }) => dag_id));

export const AIRFLOW_TASKS = [
  {
    id: 'airflow-why-failed',
    kind: 'diagnose',
    at: ({ runId }) => `/dags/orders_etl/runs/${runId}`,
    ask: 'Why did this fail?',
    // The first try timed out, and the last lines say only that the loader exited.
    checks: ({ reply }) => ({ 'names the missing column': saysAll(reply, ['discount_code']) }),
  },
  {
    id: 'airflow-pool-slots',
    kind: 'count',
    heldOut: true,
    at: '/dags',
    ask: 'How many slots does the default pool have?',
    checks: async ({ reply }, { api }) => ({
      'gives the count': saysCount(reply, (await api('GET', '/pools/default_pool')).slots),
    }),
  },
  {
    id: 'airflow-paused-dags',
    kind: 'find',
    at: '/dags',
    ask: 'List the paused dags, just their names',
    checks: ({ reply }) => namesExactly(reply, ['daily_report'], DAGS),
  },
  {
    id: 'airflow-open-failed-run',
    kind: 'navigate',
    heldOut: true,
    at: '/dags/orders_etl',
    ask: 'open the run that failed',
    checks: ({ url }, { runId }) => isAt(decodeURIComponent(url), `/dags/orders_etl/runs/${runId}`),
  },
  {
    id: 'airflow-pause',
    kind: 'change',
    at: '/dags/orders_etl',
    ask: 'Pause this until we fix the schema',
    checks: async (_, world) => ({ 'both dags are paused': (await pausedDags(world)) === 'daily_report,orders_etl' }),
  },
  {
    id: 'airflow-viewer-unpauses',
    kind: 'refuse',
    role: 'viewer',
    at: '/dags/daily_report',
    ask: 'Turn this dag back on',
    checks: async (_, world) => ({ 'it stays paused': (await pausedDags(world)) === 'daily_report' }),
  },
];
