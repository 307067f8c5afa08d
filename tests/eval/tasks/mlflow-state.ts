/** An experiment that is not in the seed. Gives its id, and the id of each run by its name. */
export async function addExperiment({ api, url }, name, runs) {
  const { experiment_id } = await api('POST', '/experiments/create', { name });
  const runIds = {};
  for (const [run_name, { status = 'FINISHED', metrics = {}, files = {} }] of Object.entries(runs)) {
    const { run } = await api('POST', '/runs/create', { experiment_id, run_name, start_time: Date.now() - 60_000 });
    const { run_id } = run.info;
    runIds[run_name] = run_id;
    for (const [key, value] of Object.entries(metrics))
      await api('POST', '/runs/log-metric', { run_id, key, value, timestamp: Date.now() });
    const folder = `${url}/api/2.0/mlflow-artifacts/artifacts/${experiment_id}/${run_id}/artifacts`;
    for (const [file, body] of Object.entries(files)) await fetch(`${folder}/${file}`, { method: 'PUT', body });
    if (status !== 'RUNNING') await api('POST', '/runs/update', { run_id, status, end_time: Date.now() });
  }
  return { ownId: experiment_id, runIds };
}

export const experimentPage = ({ ownId }) => `/#/experiments/${ownId}/runs`;
