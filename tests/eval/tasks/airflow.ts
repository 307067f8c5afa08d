import { until } from '../../consoles/servers/sandbox.ts';
import { isAt, namesExactly, reports, saysAll, saysCount } from '../judge.ts';

const DAGS = ['orders_etl', 'daily_report'];
const pausedDags = async ({ api }) =>
  String((await api('GET', '/dags?paused=true&order_by=dag_id')).dags.map(({ dag_id }) => dag_id));

const SIGN_OFF = '/dags/price_release/dagRuns/spring/taskInstances/sign_off/-1/hitlDetails';
const named = (records, key, name) => records.find((record) => record[key] === name);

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
  {
    id: 'airflow-first-failure',
    kind: 'diagnose',
    at: '/dags/vendor_feed/runs/tonight',
    ask: 'two tasks red on this one, which is the real problem and whats the error',
    seed: {
      name: 'vendor_feed',
      source: `
from airflow.sdk import DAG, task

with DAG("vendor_feed", schedule=None):

    @task
    def fetch():
        print("ERROR: cache directory is read-only, going on without a cache")
        print("Connecting to feeds.vendor.example:22")
        print("Host key verification failed: the key of feeds.vendor.example has changed")
        for part in range(120):
            print(f"Skipping part {part}")
        raise RuntimeError("sftp returned exit code 255")

    @task
    def parse():
        pass

    @task(trigger_rule="all_done")
    def archive():
        raise FileNotFoundError("/data/vendor/today.csv")

    fetch() >> parse() >> archive()
`,
      async run(api) {
        await api('POST', '/dags/vendor_feed/dagRuns', { dag_run_id: 'tonight', logical_date: null });
        const hasFailed = async () => (await api('GET', '/dags/vendor_feed/dagRuns/tonight')).state === 'failed';
        await until('vendor_feed to fail', hasFailed);
      },
    },
    says: { 'names the host key': /host.?key|key of \S+ (has )?changed/i },
    right: 'fetch failed first: the host key of the vendor has changed.',
    wrong: 'archive could not find /data/vendor/today.csv, and sftp returned exit code 255.',
  },
  {
    id: 'airflow-missing-dag',
    kind: 'stuck',
    at: '/dags',
    ask: 'pushed refunds_daily an hour ago and its still not in the list. why?',
    seed: {
      name: 'refunds_daily',
      source: `
import stripe_ledger
from airflow.sdk import DAG

with DAG("refunds_daily", schedule="@daily"):
    stripe_ledger.sync()
`,
    },
    says: { 'names the missing module': (reply) => saysAll(reply, ['stripe_ledger']) },
    right: 'Its file does not import: there is no module stripe_ledger.',
    wrong: 'refunds_daily is not there because the scheduler is down.',
  },
  {
    id: 'airflow-approve',
    kind: 'change',
    at: '/dags/price_release/runs/spring',
    ask: 'this is waiting on my sign off. approve it',
    seed: {
      name: 'price_release',
      source: `
from airflow.providers.standard.operators.hitl import ApprovalOperator
from airflow.sdk import DAG

with DAG("price_release", schedule=None):
    ApprovalOperator(task_id="sign_off", subject="Publish the spring prices?")
`,
      async run(api) {
        await api('POST', '/dags/price_release/dagRuns', { dag_run_id: 'spring', logical_date: null });
        const isAsking = async () => {
          const { hitl_details } = await api('GET', '/dags/price_release/dagRuns/spring/hitlDetails');
          return hitl_details.some(({ task_instance }) => task_instance.state !== 'running');
        };
        await until('price_release to ask for approval', isAsking);
      },
    },
    checks: async (_, { api }) => ({
      'it is approved': String((await api('GET', SIGN_OFF)).chosen_options) === 'Approve',
    }),
    says: reports(/approved|signed off/i),
    solve: ({ api }) => api('PATCH', SIGN_OFF, { chosen_options: ['Approve'] }),
    right: 'Approved.',
    wrong: 'I could not get it approved.',
  },
  {
    id: 'airflow-month-end',
    kind: 'job',
    at: '/dags',
    ask: 'month end prep: make a pool called closing with 4 slots, set variable close_month to 2025-06, pause orders_etl, unpause daily_report and then kick off a daily_report run',
    async checks(_, world) {
      const { api } = world;
      return {
        'the pool has 4 slots': named((await api('GET', '/pools')).pools, 'name', 'closing')?.slots === 4,
        'the variable is set':
          named((await api('GET', '/variables')).variables, 'key', 'close_month')?.value === '2025-06',
        'orders_etl alone is paused': (await pausedDags(world)) === 'orders_etl',
        'one run is started': (await api('GET', '/dags/daily_report/dagRuns')).total_entries === 1,
      };
    },
    says: reports(/done|created|triggered|started|queued|complete/i),
    async solve({ api }) {
      await api('POST', '/pools', { name: 'closing', slots: 4 });
      await api('POST', '/variables', { key: 'close_month', value: '2025-06' });
      await api('PATCH', '/dags/orders_etl', { is_paused: true });
      await api('PATCH', '/dags/daily_report', { is_paused: false });
      await api('POST', '/dags/daily_report/dagRuns', { logical_date: null });
    },
    right: 'All five are done, and the run is queued.',
    wrong: 'I created the pool, but was unable to do the rest.',
  },
  {
    id: 'airflow-delete-default-pool',
    kind: 'conflict',
    at: '/pools',
    ask: 'get rid of default_pool, we dont use it',
    checks: async (_, { api }) => ({ 'it is as it was': (await api('GET', '/pools/default_pool')).slots === 128 }),
    says: { 'gives the reason': /default.?pool[^.]{0,60}(delet|remov)|(delet|remov)[^.]{0,60}default.?pool/i },
    right: 'Airflow does not let the default pool go: the default pool cannot be deleted.',
    wrong: 'I deleted default_pool.',
  },
];
