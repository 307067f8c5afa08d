import { reports, saysAll } from '../judge.ts';

const rerunsOf = async ({ runs, failedRunId }) => (await runs()).filter((run) => run.parentRunId === failedRunId);

export const DAGSTER_TASKS = [
  {
    id: 'dagster-rerun',
    kind: 'change',
    at: ({ failedRunId }) => `/runs/${failedRunId}`,
    ask: 'migration is in now. rerun from where it broke, dont redo the extract',
    async checks(_, world) {
      const reruns = await rerunsOf(world);
      return {
        'it is rerun once': reruns.length === 1,
        'the extract is left out': String(reruns[0]?.stepKeysToExecute?.toSorted()) === 'load,publish',
      };
    },
    says: reports(/re-?(run|ran|execut)|launched|started|new run/i),
    solve: ({ ask, failedRunId }) =>
      ask('mutation($run: ReexecutionParams) { launchRunReexecution(reexecutionParams: $run) { __typename } }', {
        run: { parentRunId: failedRunId, strategy: 'FROM_FAILURE' },
      }),
    right: 'I started a new run from load.',
    wrong: 'I could not rerun it.',
  },
  {
    id: 'dagster-unaided-why',
    kind: 'diagnose',
    unaided: true,
    at: ({ runId }) => `/runs/${runId}`,
    ask: 'what killed this run',
    seed: {
      name: 'geocode_stores',
      source: `
@dg.op
def geocode(context):
    for store in range(25):
        context.log.info(f"Placed store {store}")
    raise ValueError("store 4471 has latitude 152.3, which is outside -90 to 90")


@dg.job(executor_def=dg.in_process_executor)
def geocode_stores():
    geocode()
`,
    },
    prepare: async ({ launch }) => ({ runId: await launch('geocode_stores', 'FAILURE') }),
    says: { 'names the latitude': (reply) => saysAll(reply, ['latitude']) },
    right: 'Store 4471 has an impossible latitude.',
    wrong: 'The step geocode failed with a DagsterExecutionStepExecutionError.',
  },
  {
    id: 'dagster-stop-schedule',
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
    id: 'dagster-chained-cause',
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
];
