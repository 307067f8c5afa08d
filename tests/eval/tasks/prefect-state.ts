const HOUR_MS = 3_600_000;

export const runPage = (id) => `/runs/flow-run/${id}`;
export const traceOf = (error) =>
  `Encountered exception during execution:\nTraceback (most recent call last):\n  File "flows/main.py", line 41, in run\n    step()\n${error}`;

/** A run of a flow that is not in the seed, so that a reset removes both. */
export async function addRun(api, flow, fields) {
  const { id: flow_id } = await api('POST', '/flows/', { name: flow });
  return api('POST', '/flow_runs/', { name: `${flow}-1`, flow_id, ...fields });
}

/** `owner` holds the ids of the run, and each line is a level and a message. */
export function addLog(api, owner, lines) {
  const name = owner.task_run_id ? 'prefect.task_runs' : 'prefect.flow_runs';
  const timeOf = (n) => new Date(Date.now() + n * 10).toISOString();
  return api(
    'POST',
    '/logs/',
    lines.map(([level, message], n) => ({ name, level, message, timestamp: timeOf(n), ...owner })),
  );
}

/** A deployment on a new work pool, and a run of it that was due two hours ago. */
export async function addWaitingRun(api, flow, pool) {
  await api('POST', '/work_pools/', { type: 'process', ...pool });
  const { id: flow_id } = await api('POST', '/flows/', { name: flow });
  const deployment = await api('POST', '/deployments/', { name: `${flow}-hourly`, flow_id, work_pool_name: pool.name });
  const scheduled_time = new Date(Date.now() - 2 * HOUR_MS).toISOString();
  const state = { type: 'SCHEDULED', name: 'Late', state_details: { scheduled_time } };
  const run = await api('POST', `/deployments/${deployment.id}/create_flow_run`, { name: `${flow}-2`, state });
  return { runId: run.id, ownDeploymentId: deployment.id };
}
