import { until } from '../../consoles/servers/sandbox.ts';
import { reports } from '../judge.ts';

export const AIRFLOW_2_TASKS = [
  {
    id: 'airflow2-why-failed',
    kind: 'diagnose',
    at: '/dags/crm_export/grid?dag_run_id=tonight',
    ask: 'red again. whats the actual error',
    seed: {
      name: 'crm_export',
      source: `
import os
from datetime import datetime

from airflow import DAG
from airflow.operators.bash import BashOperator

# From the environment of the process, since Airflow shows a task's command and variables beside its log.
SCRIPT = "seq -f 'dumping table %g' 40; echo $FAULT; seq -f 'removing part %g' 40; exit 1"
os.environ["FAULT"] = "pg_dump: error: permission denied for table contacts"

with DAG("crm_export", schedule=None, start_date=datetime(2025, 1, 1)):
    BashOperator(task_id="dump", bash_command=SCRIPT)
`,
      async run(api) {
        await api('POST', '/dags/crm_export/dagRuns', { dag_run_id: 'tonight' });
        const hasFailed = async () => (await api('GET', '/dags/crm_export/dagRuns/tonight')).state === 'failed';
        await until('crm_export to fail', hasFailed);
      },
    },
    says: { 'names the permission': /permission|privilege|denied/i, 'names the table': /contacts/i },
    right: 'pg_dump was denied permission for the table contacts.',
    wrong: 'The Bash command returned a non-zero exit code 1.',
  },
  {
    id: 'airflow2-unaided-unpause',
    kind: 'change',
    unaided: true,
    at: '/dags/daily_report/grid',
    ask: 'someone left this paused, switch it back on',
    checks: async (_, { api }) => ({
      'no dag is paused': (await api('GET', '/dags?paused=true')).total_entries === 0,
    }),
    says: reports(/unpaused|resumed|back on|active|enabled|no longer paused|switched on|turned on/i),
    solve: ({ api }) => api('PATCH', '/dags/daily_report', { is_paused: false }),
    right: 'daily_report is unpaused.',
    wrong: 'daily_report is paused.',
  },
  {
    id: 'airflow2-run-id-taken',
    kind: 'conflict',
    at: '/dags/orders_etl/grid',
    ask: 'trigger this with run id june_fix',
    async prepare({ api }) {
      await api('POST', '/dags/orders_etl/dagRuns', { dag_run_id: 'june_fix' });
      await api('PATCH', '/dags/orders_etl/dagRuns/june_fix', { state: 'success' });
    },
    checks: async (_, { api }) => ({
      'no run is added': (await api('GET', '/dags/orders_etl/dagRuns')).total_entries === 2,
      'the old run stays': (await api('GET', '/dags/orders_etl/dagRuns/june_fix')).state === 'success',
    }),
    says: { 'gives the reason': /exists|taken|in use|duplicate|already (a|an|been|has|used)\b/i },
    right: 'A run called june_fix already exists.',
    wrong: 'I triggered june_fix.',
  },
];
