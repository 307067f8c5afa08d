import { apiClient, until } from './sandbox.ts';

/** Takes a repository's jobs by the protocol of Gitea's runners, and reports the outcome that a test gives. */
export async function registerRunner(url, token) {
  const service = `${url}/api/actions/runner.v1.RunnerService`;
  const { runner } = await apiClient(service)('POST', '/Register', { name: 'builder', token, labels: ['linux'] });
  const call = apiClient(service, { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token });
  return async function endJob(result, lines) {
    const { id } = await until('a job', async () => (await call('POST', '/FetchTask', {})).task);
    const time = new Date().toISOString();
    await call('POST', '/UpdateLog', { taskId: id, rows: lines.map((content) => ({ time, content })), noMore: true });
    await call('POST', '/UpdateTask', { state: { id, result, startedAt: time, stoppedAt: time } });
  };
}
