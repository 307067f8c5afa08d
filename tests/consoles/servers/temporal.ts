import { dirname, join } from 'node:path';
import { RELEASES } from '../releases.ts';
import { installed } from './install.ts';
import { apiClient, createSandbox, freePort, until } from './sandbox.ts';

const version = RELEASES.temporal.newest;

/** The worker ends with the seed, so that afterwards nothing changes unless a test does it. */
async function seed(address) {
  const sdk = installed({ name: 'temporalio', version: 'sdk', pypi: ['temporalio'] });
  const worker = createSandbox(join(dirname(sdk), 'python'));
  await worker
    .run([join(import.meta.dirname, 'seeds/temporal_workflows.py'), address], { PYTHONDONTWRITEBYTECODE: '1' })
    .finally(worker.stop);
}

export async function startTemporal() {
  const sandbox = createSandbox(installed({ name: 'temporal', version, conda: [`temporalio-cli=${version}`] }));
  const [port, uiPort] = [await freePort(), await freePort()];
  const url = `http://127.0.0.1:${uiPort}`;
  sandbox.start(['server', 'start-dev', '--ip', '127.0.0.1', '--port', port, '--ui-port', uiPort]);
  await sandbox.answers(`${url}/api/v1/namespaces/default`);
  await seed(`127.0.0.1:${port}`);
  const api = apiClient(`${url}/api/v1/namespaces/default`);
  const failed = await until('the failures to be listed', async () => {
    const { executions = [] } = await api('GET', `/workflows?query=${encodeURIComponent('ExecutionStatus="Failed"')}`);
    return executions.length === 3 && executions.find(({ execution }) => execution.workflowId === 'orders-emea-4');
  });
  const { workflowId, runId } = failed.execution;
  const failedRunPage = `${url}/namespaces/default/workflows/${workflowId}/${runId}/history`;
  return { facts: { url, version, workflowId, failedRunId: runId, failedRunPage }, stop: sandbox.stop };
}
