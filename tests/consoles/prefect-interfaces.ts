import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { findPanel } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { call, read, startScriptedModel, write } from '../support/scripted-model.ts';
import { loadTime, offered, unknownToConsole } from './checks.ts';
import { apiClient } from './servers/sandbox.ts';

const diagnosis = [
  ({ pointer }) => read('GET /flow_runs/{id}', { parameters: { path: { id: pointer.open.flowRunId } } }),
  (turn) => read('POST /logs/filter', { body: JSON.parse(offered(turn, '/logs/filter').body) }),
  ({ result, request }) => {
    const [run] = request.messages.filter(({ role }) => role === 'tool');
    const ids = ['id', 'deployment_id', 'flow_id'].map((name) => new RegExp(`"${name}":"(.+?)"`).exec(run.content)[1]);
    return `${/psycopg.*/.exec(result)[0]}\n\nSee ${ids.join(' and ')}`;
  },
];

/** The tests that run on each release. `running` gives its seeded server, and `uiPaths` are its interfaces, the default first. */
export function interfaceTests(running, uiPaths) {
  test('the profile names only what this release has', async () => {
    const prefect = running();
    expect(await unknownToConsole('prefect', prefect.url, prefect.version)).toEqual([]);
  });

  test("ask on a failed run's page gives the cause from its log, and reports a refused cancel", async (context) => {
    const prefect = running();
    const model = await startScriptedModel();
    context.onTestFinished(() => model.close());
    const parameters = { path: { id: prefect.failedRunId } };
    const cancel = write('POST /flow_runs/{id}/set_state', { parameters, body: { state: { type: 'CANCELLING' } } });
    const cancelling = [cancel, 'It is cancelled.'];
    model.play(
      ...diagnosis.map((step, at) => (turn) => (turn.text.startsWith('Cancel') ? cancelling[at] : step(turn))),
    );
    const env = { ...process.env, OPENAI_BASE_URL: model.endpoint.baseUrl, OPENAI_MODEL: 'scripted' };
    const url = `${prefect.url}${uiPaths[0]}/runs/flow-run/${prefect.failedRunId}`;
    const args = ['cli/main.ts', 'ask', '--loopback', '--approve', '--url', url, 'Why did this fail?', 'Cancel it'];
    const { turns } = JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout);
    expect(turns).toMatchObject([
      { status: 'finished', reply: expect.stringContaining(prefect.cause) },
      { receipts: [{ outcome: 'refused', text: expect.stringContaining('terminal state FAILED') }] },
    ]);
  });

  test.for(uiPaths)('links and moves stay in the interface at "%s/"', async (uiPath, { onTestFinished }) => {
    const prefect = running();
    const base = prefect.url + uiPath;
    const copilot = await startCopilot(`${base}/runs/flow-run/${prefect.failedRunId}`);
    onTestFinished(() => copilot.close());
    const { page, model } = copilot;
    const loaded = await loadTime(page);
    const { flow_id } = await apiClient(`${prefect.url}/api`)('GET', `/flow_runs/${prefect.failedRunId}`);
    model.play(...diagnosis);
    await copilot.ask('Why did this fail?');
    for (const [id, screen, shown] of [
      [prefect.deploymentId, 'deployments/deployment', 'Schedules'],
      [flow_id, 'flows/flow', 'Details'],
      [prefect.failedRunId, 'runs/flow-run', 'Loaded batch 1 (5000 rows)'],
    ]) {
      const link = findPanel(page).getByRole('link', { name: id, exact: true });
      expect(await link.getAttribute('href')).toBe(`${base}/${screen}/${id}`);
      await link.click();
      await page.waitForURL(`${base}/${screen}/${id}*`);
      await page.getByText(shown, { exact: true }).first().waitFor({ state: 'attached' });
    }
    model.play(call('navigate', { screen: 'deployments' }), ({ result }) => /"title":"(.+?)"/.exec(result)[1]);
    expect((await copilot.ask('Show the deployments')).reply).toBe('Deployments');
    await page.getByText('billing-sync-nightly').first().waitFor();
    expect([new URL(page.url()).pathname, await loadTime(page)]).toEqual([`${uiPath}/deployments`, loaded]);
  });
}
