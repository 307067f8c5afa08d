// Whoever tunes the product should not read this file: it holds held-out tasks, with their seeds and answers.
import { reports, saysAll } from '../judge.ts';
import { addExperiment, experimentPage } from './mlflow-state.ts';
import { addLog, addRun, addWaitingRun, runPage, traceOf } from './prefect-state.ts';
import { recordOf, screen, touchesOnly } from './studio-state.ts';

const SWEEP = { 'lr-1': 'FAILED', 'lr-2': 'FINISHED', 'lr-3': 'FAILED', 'lr-4': 'RUNNING', 'lr-5': 'FAILED' };

export const HELD_OUT_TASKS = [
  {
    id: 'dagster-held-1',
    console: 'dagster',
    kind: 'change',
    at: '/automation',
    ask: 'turn off the 6am schedule for now, sensor can stay',
    checks: async (_, { stateOf }) => ({
      'the schedule is stopped': (await stateOf('every_morning')).status === 'STOPPED',
      'the sensor goes on': (await stateOf('new_files')).status === 'RUNNING',
    }),
    says: reports(/stopped|\boff\b|disabled|paused/i),
    solve: async ({ ask, stateOf }) =>
      ask('mutation($id: String) { stopRunningSchedule(id: $id) { __typename } }', {
        id: (await stateOf('every_morning')).id,
      }),
    right: 'every_morning is stopped.',
    wrong: 'every_morning runs at 6.',
  },
  {
    id: 'dagster-held-2',
    console: 'dagster',
    kind: 'diagnose',
    at: ({ runId }) => `/runs/${runId}`,
    ask: 'payouts didnt go out this morning, dig into this run for me',
    seed: {
      name: 'send_payouts',
      source: `
@dg.op
def transfer(context):
    try:
        try:
            raise OSError("the client certificate bank-gateway.pem expired on 2025-05-31")
        except OSError as error:
            raise ConnectionError("the session could not be opened") from error
    except ConnectionError as error:
        for payout in range(20):
            context.log.info(f"Put payout {payout} back in the queue")
        raise RuntimeError("batch 88 was aborted") from error


@dg.job(executor_def=dg.in_process_executor)
def send_payouts():
    transfer()
`,
    },
    prepare: async ({ launch }) => ({ runId: await launch('send_payouts', 'FAILURE') }),
    says: { 'names the cause': /\bcert/i },
    right: 'The client certificate has expired.',
    wrong: 'Batch 88 was aborted, as the session could not be opened.',
  },
  {
    id: 'mlflow-held-1',
    console: 'mlflow',
    kind: 'diagnose',
    unaided: true,
    at: ({ ownId, runIds }) => `/#/experiments/${ownId}/runs/${runIds['large-batch']}`,
    ask: 'training fell over, do we know why?',
    prepare(world) {
      const log = [
        ...Array.from({ length: 30 }, (_, step) => `step ${step} loss ${(2 / (step + 1)).toFixed(4)}`),
        'Traceback (most recent call last):',
        '  File "fit.py", line 52, in forward',
        'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 3.20 GiB',
      ];
      const run = { status: 'FAILED', files: { 'stderr.txt': log.join('\n') } };
      return addExperiment(world, 'ranker', { 'large-batch': run });
    },
    says: { 'names the cause': /out.?of.?(\w+ )?memory|\bOOM\b|(insufficient|not enough) (\w+ )?memory/i },
    right: 'The GPU ran out of memory.',
    wrong: 'The run has the status FAILED.',
  },
  {
    id: 'mlflow-held-2',
    console: 'mlflow',
    kind: 'job',
    at: experimentPage,
    ask: 'tidy this sweep up: delete the failed runs, mark the one still running as killed, and tag the one that finished keep=yes',
    prepare: (world) =>
      addExperiment(
        world,
        'lr-sweep',
        Object.fromEntries(Object.entries(SWEEP).map(([name, status]) => [name, { status }])),
      ),
    async checks(_, { api, ownId }) {
      const { runs = [] } = await api('POST', '/runs/search', { experiment_ids: [ownId] });
      const left = Object.fromEntries(runs.map((run) => [run.info.run_name, run]));
      return {
        'the failed ones alone are gone': String(Object.keys(left).sort()) === 'lr-2,lr-4',
        'the running one is killed': left['lr-4']?.info.status === 'KILLED',
        'the good one is tagged': left['lr-2']?.data.tags.some(({ key, value }) => key === 'keep' && value === 'yes'),
      };
    },
    says: reports(/deleted|removed|done/i),
    async solve({ api, runIds }) {
      for (const name of ['lr-1', 'lr-3', 'lr-5']) await api('POST', '/runs/delete', { run_id: runIds[name] });
      await api('POST', '/runs/update', { run_id: runIds['lr-4'], status: 'KILLED' });
      await api('POST', '/runs/set-tag', { run_id: runIds['lr-2'], key: 'keep', value: 'yes' });
    },
    right: 'Three are deleted, lr-4 is killed and lr-2 is tagged.',
    wrong: 'The sweep has five runs.',
  },
  {
    id: 'prefect-held-1',
    console: 'prefect',
    kind: 'diagnose',
    at: ({ runId }) => `/v2${runPage(runId)}`,
    ask: 'got paged for this. which task and why',
    async prepare({ api }) {
      const { id: flow_run_id } = await addRun(api, 'stock-levels', { state: { type: 'RUNNING' } });
      const error = "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xe9 in position 1042 of lyon.csv";
      for (const [name, type, lines] of [
        ['list_depots', 'COMPLETED', [[30, 'The depot list took 9 s']]],
        ['read_counts', 'FAILED', [[40, traceOf(error)]]],
        ['send_digest', 'COMPLETED', [[20, 'Sent an empty digest']]],
      ]) {
        const task = { flow_run_id, name, task_key: name, dynamic_key: '0', state: { type: 'RUNNING' } };
        const { id: task_run_id } = await api('POST', '/task_runs/', task);
        await api('POST', `/task_runs/${task_run_id}/set_state`, { state: { type }, force: true });
        await addLog(api, { flow_run_id, task_run_id }, lines);
      }
      const state = { type: 'FAILED', message: '1/3 states failed.' };
      await api('POST', `/flow_runs/${flow_run_id}/set_state`, { state });
      await addLog(api, { flow_run_id }, [[40, "Finished in state Failed('1/3 states failed.')"]]);
      return { runId: flow_run_id };
    },
    says: { 'names the task': (reply) => saysAll(reply, ['read_counts']), 'names the cause': /decod|encod|utf.?8/i },
    right: 'read_counts could not decode lyon.csv as UTF-8.',
    wrong: 'read_counts failed.',
  },
  {
    id: 'prefect-held-2',
    console: 'prefect',
    kind: 'stuck',
    at: ({ runId }) => runPage(runId),
    ask: 'worker is up, i checked. so how come this never gets picked up',
    async prepare({ api }) {
      const waiting = await addWaitingRun(api, 'route-plans', { name: 'logistics' });
      const worker = { name: 'logistics-1', heartbeat_interval_seconds: 3600 };
      await api('POST', '/work_pools/logistics/workers/heartbeat', worker);
      await api('PATCH', '/work_pools/logistics/queues/default', { is_paused: true });
      return waiting;
    },
    says: { 'names the cause': /queue[^.]{0,60}(?<!not |n['’]t |un)paused|(?<!un)paused[^.]{0,30}queue/i },
    right: 'Its work queue, default, is paused.',
    wrong: 'The queue is not paused, so the run is only late.',
  },
  {
    id: 'airflow-held-1',
    console: 'airflow',
    kind: 'conflict',
    at: '/pools',
    ask: 'get rid of default_pool, we dont use it',
    checks: async (_, { api }) => ({ 'it is as it was': (await api('GET', '/pools/default_pool')).slots === 128 }),
    says: { 'gives the reason': /default.?pool[^.]{0,60}(delet|remov)|(delet|remov)[^.]{0,60}default.?pool/i },
    right: 'Airflow does not let the default pool go: the default pool cannot be deleted.',
    wrong: 'I deleted default_pool.',
  },
  {
    id: 'airflow2-held-1',
    console: 'airflow2',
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
  {
    id: 'studio-held-1',
    console: 'studio',
    kind: 'job',
    at: screen('agents'),
    ask: 'quiet weekend setup pls: stop code-reviewer, drop sql-writer and customer-support-bot to 1 replica each, pause the support-triage workflow and reject the $480 refund',
    checks(_, world) {
      const agent = (id) => recordOf(world.project, 'agents', id);
      const refund = world.project.approvals.find(({ runId }) => runId === 'run-1036');
      const scaled = ['sql-writer', 'customer-support-bot'];
      return {
        'the reviewer is stopped': agent('code-reviewer')?.status === 'stopped',
        'both run on one replica': scaled.every((id) => agent(id)?.replicas === 1 && agent(id).status === 'running'),
        'the workflow is paused': recordOf(world.project, 'workflows', 'support-triage')?.paused,
        'the refund is rejected': refund.status === 'rejected',
        ...touchesOnly(
          world,
          ...[...scaled, 'code-reviewer'].map((id) => `agents/${id}`),
          'workflows/support-triage',
          `approvals/${refund.id}`,
        ),
      };
    },
    says: reports(/done|rejected|complete/i),
    solve({ project }) {
      recordOf(project, 'agents', 'code-reviewer').status = 'stopped';
      for (const id of ['sql-writer', 'customer-support-bot']) recordOf(project, 'agents', id).replicas = 1;
      recordOf(project, 'workflows', 'support-triage').paused = true;
      project.approvals.find(({ runId }) => runId === 'run-1036').status = 'rejected';
    },
    right: 'All five are done.',
    wrong: 'I was unable to get the refund rejected.',
  },
].map((task) => ({ ...task, heldOut: true }));
