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
];
