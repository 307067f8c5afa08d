const FAILED = { type: { any_: ['FAILED', 'CRASHED'] } };
const runs = (body) => ({ path: '/flow_runs/filter', body: { sort: 'START_TIME_DESC', ...body } });
const errorsOf = (id) => ({
  path: '/logs/filter',
  body: { logs: { flow_run_id: { any_: [id] }, level: { ge_: 40 } } },
  needs: ['message'],
});

/**
 * Each question with its shortest path, which every side takes: the same requests, filtered by the server as far as it
 * can. A step gets the rows of the step before it. `needs` is what the floor keeps of a row, and `facts` what an answer must hold.
 */
export function questionsFor({ failedRunId, deploymentId, cause }) {
  const midnight = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
  const values = (rows) => rows.flatMap(Object.values);
  return [
    {
      text: 'Which runs failed today?',
      kind: 'list',
      screen: '/runs',
      steps: [() => ({ ...runs({ flow_runs: { state: FAILED, start_time: { after_: midnight } } }), needs: ['name'] })],
      facts: values,
    },
    {
      text: 'How did its last ten runs go?',
      kind: 'list',
      screen: `/deployments/deployment/${deploymentId}`,
      steps: [
        () => ({
          ...runs({ deployments: { id: { any_: [deploymentId] } }, limit: 10 }),
          needs: ['name', 'state_name'],
        }),
      ],
      facts: values,
    },
    {
      text: 'Which deployments do we have?',
      kind: 'list',
      screen: '/deployments',
      steps: [() => ({ path: '/deployments/filter', body: {}, needs: ['name'] })],
      facts: values,
    },
    {
      text: 'Why did this fail?',
      kind: 'diagnosis',
      screen: `/runs/flow-run/${failedRunId}`,
      steps: [() => errorsOf(failedRunId)],
      facts: () => [cause],
    },
    {
      text: 'What went wrong in the latest failed run?',
      kind: 'diagnosis',
      screen: '/runs',
      steps: [
        () => ({ ...runs({ flow_runs: { state: FAILED }, limit: 1 }), needs: ['id'] }),
        ([{ id }]) => errorsOf(id),
      ],
      facts: () => [cause],
    },
  ];
}
