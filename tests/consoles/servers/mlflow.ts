import { RELEASES } from '../releases.ts';
import { installed } from './install.ts';
import { apiClient, createSandbox, freePort } from './sandbox.ts';

const version = RELEASES.mlflow.newest;

const TRAINING_LOG = [
  ...Array.from({ length: 80 }, (_, step) => `step ${step} loss ${(1 / (step + 1)).toFixed(4)}`),
  'Traceback (most recent call last):',
  '  File "train.py", line 88, in load_features',
  "KeyError: 'discount_code'",
].join('\n');

async function seed(url) {
  const api = apiClient(`${url}/api/2.0/mlflow`);
  const { experiment_id } = await api('POST', '/experiments/create', { name: 'churn-model' });
  const addRun = async (run_name, status, log) => {
    const { run } = await api('POST', '/runs/create', { experiment_id, run_name, start_time: Date.now() - 60_000 });
    const { run_id } = run.info;
    await api('POST', '/runs/log-parameter', { run_id, key: 'features', value: log ? 'v2' : 'v1' });
    const artifact = `${url}/api/2.0/mlflow-artifacts/artifacts/${experiment_id}/${run_id}/artifacts/train.log`;
    if (log) await fetch(artifact, { method: 'PUT', body: log });
    if (status !== 'RUNNING') await api('POST', '/runs/update', { run_id, status, end_time: Date.now() });
    return run_id;
  };
  const goodRunId = await addRun('baseline', 'FINISHED');
  await addRun('wider-window', 'FAILED', TRAINING_LOG);
  const failedRunId = await addRun('with-discounts', 'FAILED', TRAINING_LOG);
  const runningRunId = await addRun('grid-search', 'RUNNING');
  const failedRunPage = `${url}/#/experiments/${experiment_id}/runs/${failedRunId}`;
  return { experimentId: experiment_id, goodRunId, failedRunId, runningRunId, failedRunPage };
}

export async function startMlflow() {
  const sandbox = createSandbox(installed({ name: 'mlflow', version, pypi: [`mlflow==${version}`] }));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const store = ['--backend-store-uri', 'sqlite:///mlflow.db'];
  sandbox.start(['server', '--host', '127.0.0.1', '--port', port, '--workers', '1', ...store], {
    MLFLOW_DISABLE_TELEMETRY: 'true',
    MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false',
  });
  await sandbox.answers(`${url}/health`);
  return { facts: { url, version, ...(await seed(url)) }, stop: sandbox.stop };
}
