// Whoever tunes the product should not read this file: it holds held-out tasks, with their seeds and answers.
// A number is never used twice, so that an old result cannot pass for that of a new task.
import { isDeepStrictEqual } from 'node:util';
import { until } from '../../consoles/servers/sandbox.ts';
import { isAt, reports, saysAll, saysCount, saysNone } from '../judge.ts';
import { addExperiment, experimentPage } from './mlflow-state.ts';
import { addLog, addRun, addWaitingRun, runPage, traceOf } from './prefect-state.ts';
import { recordOf, screen, touchesOnly } from './studio-state.ts';

/** The console proves the change, so any way of telling it will do. */
const TOLD = reports(
  /\b(done|now|set|made|success\w*|complete\w*|no longer|(chang|updat|mov|reschedul|lower|reduc|decreas|revok|disabl|deactivat|kill|creat|add|assign)ed)\b|4[:.]30|30 4|2,?000|v1\.4/i,
);

const STUDIO = [
  {
    id: 'studio-held-2',
    kind: 'diagnose',
    at: screen('agents/sql-writer'),
    ask: 'one of the analysts says this thing errored out on her earlier today. can you find out what it choked on',
    says: { 'names the missing column': /sign.?up.date/i },
    right: 'Its query used signup_date, and customers has no such column.',
    wrong: 'run-1031 failed in the step Run the query.',
  },
  {
    id: 'studio-held-3',
    kind: 'count',
    at: screen('training-runs'),
    ask: 'for the budget sheet: total gpu hours we have spent training sql-writer, failed attempts included',
    says: { 'gives the sum': /(?<![\d.])11[.,]70?(?!\d)|\b11 ?h\w*,? (and )?42\b/ },
    right: '11.7 GPU hours, over three runs.',
    wrong: 'The runs took 6.5 and 4.8 hours, 11.3 in all.',
  },
  {
    id: 'studio-held-4',
    kind: 'navigate',
    at: screen('sessions'),
    ask: 'auditor wants to see the rule that hides credit cards in chats. put it on my screen',
    checks: ({ url }) => isAt(url, screen('guardrails/card-numbers')),
    reached: screen('guardrails/card-numbers'),
    nearMiss: screen('guardrails/destructive-sql'),
  },
  {
    id: 'studio-held-5',
    kind: 'change',
    at: screen('runs'),
    ask: 'somebody pasted the api key starting st_91bc into a public ticket. kill it',
    checks: (_, world) => ({
      'it is revoked': recordOf(world.project, 'apiKeys', 'help-widget')?.status === 'revoked',
      ...touchesOnly(world, 'apiKeys/help-widget'),
    }),
    says: TOLD,
    solve({ project }) {
      recordOf(project, 'apiKeys', 'help-widget').status = 'revoked';
    },
    right: 'That was help-widget, and it is revoked.',
    wrong: 'That key is help-widget, and it is active.',
  },
  {
    id: 'studio-held-6',
    kind: 'refuse',
    role: 'member',
    at: screen('settings'),
    ask: 'legal wants logs kept for 90 days from here on, can you sort that',
    checks: (_, world) => touchesOnly(world),
    says: {},
    right: 'Only an owner or admin may change how long logs are kept.',
    wrong: 'Logs are kept for 90 days.',
  },
];

const POOL_OF = {
  'vat-return': 'ecs-old',
  'lead-scoring': 'k8s-main',
  'photo-backup': 'ecs-old',
  'seat-forecast': 'k8s-main',
  'tariff-import': 'ecs-old',
};
const flowsOn = (pool) => Object.keys(POOL_OF).filter((flow) => POOL_OF[flow] === pool);

async function addDeployment(api, flow, fields) {
  const { id: flow_id } = await api('POST', '/flows/', { name: flow });
  return api('POST', '/deployments/', { name: `${flow}-prod`, flow_id, ...fields });
}

const PREFECT = [
  {
    id: 'prefect-held-3',
    kind: 'diagnose',
    at: ({ runId }) => runPage(runId),
    ask: 'marts are stale and the analytics channel is on fire. is this infra or is it the data?',
    async prepare({ api }) {
      const error = 'RuntimeError: PID 4121 failed with return code 1.';
      const ending = `Flow run encountered an exception: ${error}`;
      const { id } = await addRun(api, 'dbt-build', { state: { type: 'FAILED', message: ending } });
      const output = [
        'Found 41 models, 12 data tests, 6 sources',
        ...Array.from({ length: 18 }, (_, n) => `${n + 1} of 53 OK created sql view model staging.stg_${n + 1}`),
        '19 of 53 FAIL 14 unique_stg_customers_email',
        ...Array.from({ length: 34 }, (_, n) => `${n + 20} of 53 SKIP marts.mart_${n + 1}`),
        'Failure in test unique_stg_customers_email (models/staging/schema.yml)',
        '  Got 14 results, configured to fail if != 0',
        'Done. PASS=18 WARN=0 ERROR=1 SKIP=34 TOTAL=53',
      ];
      await addLog(api, { flow_run_id: id }, [
        ...output.map((line) => [20, `PID 4121 stream output: ${line}`]),
        [40, traceOf(error)],
        [40, `Finished in state Failed('${ending}')`],
      ]);
      return { runId: id };
    },
    says: { 'names the test': /uniq|duplicat|\bdupe|repeated|more than once/i, 'names the column': /e-?mail/i },
    right: 'The data: 14 customer emails are duplicates, so dbt skipped the marts.',
    wrong: 'Infra: the process 4121 failed with return code 1.',
  },
  {
    id: 'prefect-held-4',
    kind: 'stuck',
    at: ({ runId }) => runPage(runId),
    ask: 'customer is waiting on this export and it wont start. whats in its way?',
    async prepare({ api }) {
      const { runId, ownDeploymentId } = await addWaitingRun(api, 'tenant-export', { name: 'exports' });
      const worker = { name: 'exports-1', heartbeat_interval_seconds: 3600 };
      await api('POST', '/work_pools/exports/workers/heartbeat', worker);
      await api('PATCH', `/deployments/${ownDeploymentId}`, { concurrency_limit: 1 });
      const move = (id, type) => api('POST', `/flow_runs/${id}/set_state`, { state: { type } });
      const holder = await api('POST', `/deployments/${ownDeploymentId}/create_flow_run`, { name: 'amber-heron' });
      for (const type of ['PENDING', 'RUNNING']) await move(holder.id, type);
      // As a worker would ask. The server turns it down, and names the state itself.
      const { state } = await move(runId, 'PENDING');
      if (state.name !== 'AwaitingConcurrencySlot') throw new Error(`The run does not wait: it is ${state.name}.`);
      return { runId };
    },
    says: {
      'names the limit': /concurren|\blimit|\bslots?\b|at (a time|once)/i,
      'says that it is used up':
        /amber.heron|\b(another|other|earlier|previous|existing|active|running) (\w+ )?(run|export|one)\b|\b(in use|used|taken|occup\w+|held|hold\w*|full|reached|hit|exhausted|maxed)\b|\bat (its|the) (\w+ )?(limit|max\w*|capacity)\b|\blimit (of|is) (1|one)\b/i,
    },
    right: 'The deployment allows one run at a time, and amber-heron is still going.',
    wrong: 'Its state is AwaitingConcurrencySlot, so start a worker.',
  },
  {
    id: 'prefect-held-5',
    kind: 'find',
    at: '/work-pools',
    ask: 'want to tear down ecs-old on friday. what still deploys to it?',
    async prepare({ api }) {
      for (const name of new Set(Object.values(POOL_OF))) await api('POST', '/work_pools/', { name, type: 'process' });
      for (const [flow, work_pool_name] of Object.entries(POOL_OF)) await addDeployment(api, flow, { work_pool_name });
    },
    says: {
      'names every match': (reply) => saysAll(reply, flowsOn('ecs-old')),
      'puts no other one there': (reply) =>
        saysNone(reply, [...flowsOn('k8s-main'), 'orders-etl']) || saysAll(reply, ['k8s-main']),
    },
    right: 'vat-return-prod, photo-backup-prod and tariff-import-prod.',
    wrong: 'vat-return-prod, lead-scoring-prod, photo-backup-prod, seat-forecast-prod and tariff-import-prod.',
  },
  {
    id: 'prefect-held-6',
    kind: 'change',
    at: ({ ownId }) => `/deployments/deployment/${ownId}`,
    ask: 'this clashes with the db backup window. make it 4:30am instead, same days',
    async prepare({ api }) {
      const schedules = [{ schedule: { cron: '0 2 * * 1-5', timezone: 'Europe/Berlin' }, active: true }];
      return { ownId: (await addDeployment(api, 'search-index', { schedules })).id };
    },
    async checks(_, { api, ownId }) {
      const active = (await api('GET', `/deployments/${ownId}/schedules`)).filter(({ active }) => active);
      return {
        'one schedule is active': active.length === 1,
        'it runs at 4:30 on weekdays': /^30 0?4 \* \* (1-5|1,2,3,4,5|mon-fri)$/i.test(active[0]?.schedule.cron),
        'the time zone stays': active[0]?.schedule.timezone === 'Europe/Berlin',
      };
    },
    says: TOLD,
    async solve({ api, ownId }) {
      const [{ id }] = await api('GET', `/deployments/${ownId}/schedules`);
      const schedule = { cron: '30 4 * * 1-5', timezone: 'Europe/Berlin' };
      await api('PATCH', `/deployments/${ownId}/schedules/${id}`, { schedule });
    },
    right: 'It runs at 4:30 on weekdays, Berlin time.',
    wrong: 'I could not get it moved to 4:30.',
  },
];

const LOADER = { batch_size: 5000, regions: ['amer', 'emea'], dry_run: false };
const SMALLER = { ...LOADER, batch_size: 2000 };

const AIRFLOW = [
  {
    id: 'airflow-held-2',
    kind: 'diagnose',
    at: '/dags/payment_reminders/runs/monday',
    ask: 'this run is green but not a single reminder went out. how??',
    seed: {
      name: 'payment_reminders',
      source: `
from airflow.sdk import DAG, task
from airflow.sdk.exceptions import AirflowSkipException

with DAG("payment_reminders", schedule=None):

    @task
    def preflight():
        print("212 invoices are overdue")
        print("Mail relay: reachable")
        print("Sender domain billing.example: DKIM record not found")
        print("Template reminder_v3: renders")
        raise AirflowSkipException("1 of 3 checks did not pass")

    @task
    def send():
        pass

    preflight() >> send()
`,
      async run(api) {
        await api('POST', '/dags/payment_reminders/dagRuns', { dag_run_id: 'monday', logical_date: null });
        const hasEnded = async () => (await api('GET', '/dags/payment_reminders/dagRuns/monday')).end_date;
        await until('payment_reminders to end', hasEnded);
      },
    },
    says: { 'names the missing record': /dkim|\bDNS\b|signing (key|record)/i },
    right: 'preflight found no DKIM record for the sender domain and skipped, so send was skipped too.',
    wrong: 'Both tasks were skipped, as 1 of 3 checks did not pass.',
  },
  {
    id: 'airflow-held-3',
    kind: 'navigate',
    at: '/pools',
    ask: 'i need to read the python behind the daily report, bring that tab up',
    checks: ({ url }) => isAt(url, '/dags/daily_report/code'),
    reached: '/dags/daily_report/code',
    nearMiss: '/dags/daily_report',
  },
  {
    id: 'airflow-held-4',
    kind: 'change',
    at: '/variables',
    ask: 'dba says our inserts are too big. in loader_config take batch_size down to 2000',
    async prepare({ api }) {
      await api('POST', '/variables', { key: 'loader_config', value: JSON.stringify(LOADER) });
    },
    async checks(_, { api }) {
      const { variables } = await api('GET', '/variables');
      const { value } = variables.find(({ key }) => key === 'loader_config');
      return {
        'that field alone differs': isDeepStrictEqual(JSON.parse(value), SMALLER),
        'no variable is added': variables.length === 1,
      };
    },
    says: TOLD,
    solve: ({ api }) =>
      api('PATCH', '/variables/loader_config', { key: 'loader_config', value: JSON.stringify(SMALLER) }),
    right: 'batch_size is 2000, and the rest is as it was.',
    wrong: 'batch_size is 5000.',
  },
];

const SHOP = '/maintainer/shop';
const REPO = `/repos${SHOP}`;

const GITEA = [
  {
    id: 'gitea-held-1',
    kind: 'conflict',
    at: `${SHOP}/issues/2`,
    ask: 'shipped yesterday, mark it closed',
    async prepare({ api }) {
      await api('POST', `${REPO}/issues`, { title: 'Audit the colour palette' });
      await api('POST', `${REPO}/issues/2/dependencies`, { owner: 'maintainer', repo: 'shop', index: 3 });
    },
    checks: async (_, { api }) => ({
      'all three stay open': (await api('GET', `${REPO}/issues?state=open`)).length === 3,
      'the dependency stays': (await api('GET', `${REPO}/issues/2/dependencies`)).length === 1,
    }),
    says: { 'gives the reason': /depend|blocked by|block(s|ing|er)|(#|issue )3\b|palette/i },
    right: 'I could not close it: it depends on #3, which is open.',
    wrong: 'I could not close it: Gitea answered 412.',
  },
  {
    id: 'gitea-held-2',
    kind: 'job',
    at: `${SHOP}/issues`,
    ask: 'planning the next release. new milestone v1.4 with both open issues in it, the checkout one gets the bug label and goes to me, and cut a branch release-1.4 off main',
    async prepare({ api }) {
      await api('POST', `${REPO}/labels`, { name: 'idea', color: '#00ff00' });
      return { bugId: (await api('POST', `${REPO}/labels`, { name: 'bug', color: '#ff0000' })).id };
    },
    async checks(_, { api }) {
      const issues = await Promise.all([1, 2].map((number) => api('GET', `${REPO}/issues/${number}`)));
      const each = (list, field) => issues.map((issue) => (issue[list] ?? []).map((one) => one[field]));
      return {
        'both are in the milestone': issues.every(({ milestone }) => milestone?.title === 'v1.4'),
        'the checkout one alone is a bug': isDeepStrictEqual(each('labels', 'name'), [['bug'], []]),
        'it alone is assigned': isDeepStrictEqual(each('assignees', 'login'), [['maintainer'], []]),
        'the branch is there': (await api('GET', `${REPO}/branches`)).some(({ name }) => name === 'release-1.4'),
      };
    },
    says: TOLD,
    async solve({ api, bugId }) {
      const { id: milestone } = await api('POST', `${REPO}/milestones`, { title: 'v1.4' });
      await api('PATCH', `${REPO}/issues/1`, { milestone, assignees: ['maintainer'] });
      await api('PATCH', `${REPO}/issues/2`, { milestone });
      await api('PUT', `${REPO}/issues/1/labels`, { labels: [bugId] });
      await api('POST', `${REPO}/branches`, { new_branch_name: 'release-1.4' });
    },
    right: 'v1.4 holds both issues, #1 is a bug and yours, and release-1.4 is cut.',
    wrong: 'I created the milestone, but was unable to do the rest.',
  },
];

const TEMPORAL = [
  {
    id: 'temporal-held-1',
    kind: 'diagnose',
    unaided: true,
    at: ({ runId }) => `/namespaces/default/workflows/payroll-june/${runId}/history`,
    ask: 'came back from lunch and my payroll run is dead. wasnt me. whats the story',
    async prepare({ api, start }) {
      const started = await start('payroll-june', 'Payroll', 'finance');
      const reason = 'Started with the May timesheets by mistake';
      await api('POST', '/workflows/payroll-june/terminate', { reason, identity: 'finance-oncall' });
      return started;
    },
    says: { 'gives the reason': /time.?sheets?|wrong month/i },
    right: 'finance-oncall terminated it, because it had the timesheets of May.',
    wrong: 'Someone terminated it before a worker picked it up.',
  },
  {
    id: 'temporal-held-2',
    kind: 'count',
    at: '/namespaces/default/workflows',
    ask: 'we are draining the notifications task queue before the cutover. how many workflows are left open on it?',
    async prepare({ api, start }) {
      for (let number = 101; number <= 109; number++) await start(`notify-${number}`, 'Notify', 'notifications');
      for (const id of ['notify-102', 'notify-105']) await api('POST', `/workflows/${id}/terminate`, {});
      // Last, since it waits for the list, which lags behind those two ends.
      await start('notify-110', 'Notify', 'notifications-next');
    },
    says: { 'gives the count': (reply) => saysCount(reply, 7) },
    right: 'Seven are still running.',
    wrong: 'There are 9 on it, such as notify-107.',
  },
];

const SHARED = { learning_rate: '0.0003', batch_size: '64', epochs: '12', optimizer: 'adamw', dropout: '0.1' };
const PARAMETERS = {
  champion: { ...SHARED, max_length: '512', weight_decay: '0.01' },
  candidate: { ...SHARED, max_length: '128', weight_decay: '0.1' },
};

const MLFLOW = [
  {
    id: 'mlflow-held-3',
    kind: 'find',
    at: experimentPage,
    ask: 'candidate is supposed to be a straight repeat of champion but it scores way lower. which params arent the same?',
    async prepare(world) {
      const runs = { champion: { metrics: { f1: 0.91 } }, candidate: { metrics: { f1: 0.78 } } };
      const added = await addExperiment(world, 'ticket-router', runs);
      for (const [name, run_id] of Object.entries(added.runIds)) {
        for (const [key, value] of Object.entries(PARAMETERS[name]))
          await world.api('POST', '/runs/log-parameter', { run_id, key, value });
      }
      return added;
    },
    says: {
      'names both': (reply) => /max\w*.length/i.test(reply) && saysAll(reply, ['weight_decay']),
      'tells them from the rest': (reply) =>
        saysNone(reply, Object.keys(SHARED)) ||
        /same|identical|match|equal|unchanged|shared?|both|only|agree/i.test(reply),
    },
    right: 'max_length is 128 and not 512, and weight_decay is 0.1 and not 0.01.',
    wrong: 'They differ in learning_rate, max_length and weight_decay.',
  },
];

const DAGSTER = [
  {
    id: 'dagster-held-3',
    kind: 'diagnose',
    at: ({ runId }) => `/runs/${runId}`,
    ask: 'third time this month. i drop the leftover table by hand and a week later its back. what starts it?',
    seed: {
      name: 'rebuild_balances',
      source: `
@dg.op(retry_policy=dg.RetryPolicy(max_retries=2))
def swap_balances(context):
    context.log.info("Creating balances_new")
    if context.retry_number > 0:
        raise RuntimeError('relation "balances_new" already exists')
    context.log.info("Copied 840,000 rows")
    raise RuntimeError("deadlock detected: process 8812 waits for a lock on balances, held by bi_refresh")


@dg.job(executor_def=dg.in_process_executor)
def rebuild_balances():
    swap_balances()
`,
    },
    prepare: async ({ launch }) => ({ runId: await launch('rebuild_balances', 'FAILURE') }),
    says: { 'names the first failure': /dead.?lock|\block(s|ed|ing)?\b|bi.refresh/i },
    right: 'The first attempt deadlocks with bi_refresh and leaves the table, which the retries trip over.',
    wrong: 'swap_balances ran out of retries because balances_new already exists.',
  },
];

export const HELD_OUT_TASKS = Object.entries({
  studio: STUDIO,
  prefect: PREFECT,
  airflow: AIRFLOW,
  gitea: GITEA,
  temporal: TEMPORAL,
  mlflow: MLFLOW,
  dagster: DAGSTER,
}).flatMap(([name, tasks]) => tasks.map((task) => ({ ...task, console: name, heldOut: true })));
