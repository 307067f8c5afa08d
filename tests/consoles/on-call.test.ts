import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connectWebhook, inNewPage } from '../../cli/browser/extension.ts';
import { findPanel, followRun, openPanel } from '../../cli/browser/panel.ts';
import { readTable } from '../../cli/browser/stored.ts';
import { startCopilot } from '../support/copilot.ts';
import { serve } from '../support/serve.ts';
import { startAirflow } from './servers/airflow.ts';
import { startPrefect } from './servers/prefect.ts';
import { apiClient, until } from './servers/sandbox.ts';

const CAUSE = 'the warehouse refused the connection';
const FAILS_ONCE = `
from airflow.sdk import dag, get_current_context, task

@dag(schedule=None)
def nightly_load():
    @task
    def load():
        if get_current_context()["ti"].try_number == 1:
            raise ConnectionError("${CAUSE}")

    load()

nightly_load()
`;

/** The scheduler runs the task, which fails at its first try. */
async function airflowShift() {
  const { facts, stop } = await startAirflow({ scheduling: true, seeds: [{ name: 'nightly', source: FAILS_ONCE }] });
  const api = apiClient(`${facts.url}/api/v2`, { authorization: `Bearer ${facts.token}` });
  const reaches = (state) =>
    until(
      `the run to be ${state}`,
      async () => (await api('GET', '/dags/nightly_load/dagRuns/night_1')).state === state,
    );
  return {
    stop,
    page: `${facts.url}/dags`,
    async signIn(page) {
      await page.goto(`${facts.url}/auth/login`);
      await page.locator('input[name=username]').fill('admin');
      await page.locator('input[name=password]').fill(facts.passwords.admin);
      await page.locator('button[type=submit]').click();
      await page.waitForURL(`${facts.url}/`);
    },
    async fail() {
      await api('POST', '/dags/nightly_load/dagRuns', { dag_run_id: 'night_1', logical_date: null });
      await reaches('failed');
      // The rerun then waits until the test lets it go.
      await api('PATCH', '/dags/nightly_load', { is_paused: true });
    },
    finish: () => api('PATCH', '/dags/nightly_load', { is_paused: false }).then(() => reaches('success')),
    ending: 'Run night_1 of nightly_load succeeded',
  };
}

/** The test reports states and logs as a worker does. Its rerun fails again. */
async function prefectShift() {
  async function seedWith(api) {
    const { id: flow_id } = await api('POST', '/flows/', { name: 'nightly-load' });
    const { id } = await api('POST', '/deployments/', { name: 'nightly', flow_id });
    return { runId: (await api('POST', `/deployments/${id}/create_flow_run`, { name: 'night_1' })).id };
  }
  const { facts, stop } = await startPrefect({ seedWith });
  const api = apiClient(`${facts.url}/api`);
  async function fail() {
    const enter = (type) => api('POST', `/flow_runs/${facts.runId}/set_state`, { state: { type } });
    await enter('PENDING');
    await enter('RUNNING');
    const line = {
      name: 'prefect.flow_runs',
      level: 40,
      timestamp: new Date().toISOString(),
      flow_run_id: facts.runId,
    };
    await api('POST', '/logs/', [{ ...line, message: `ConnectionError: ${CAUSE}` }]);
    await enter('FAILED');
  }
  return { stop, page: `${facts.url}/v2/runs`, fail, finish: fail, ending: 'Flow run night_1 failed', failures: 2 };
}

const consoles = { Prefect: prefectShift(), Airflow: airflowShift() };
afterAll(() => Promise.allSettled(Object.values(consoles).map(async (starting) => (await starting).stop())));

describe.each(Object.keys(consoles))('on %s', (name) => {
  let [site, copilot, hook] = [];
  beforeAll(async () => {
    [site, hook] = await Promise.all([consoles[name], serve((_request, _body, response) => response.end())]);
    copilot = await startCopilot(site.page, { signIn: site.signIn });
    await connectWebhook(copilot.browser, hook.url);
    await copilot.page.bringToFront();
    copilot.model.play('The warehouse was down.');
  });
  afterAll(() => Promise.all([copilot?.close(), hook?.close()]));

  const panel = () => findPanel(copilot.page);
  const notices = () => hook.received.map(({ body }) => JSON.parse(body).title);
  const dutyOf = async (kind) => (await readTable(copilot.browser, 'duties')).find((duty) => duty.kind === kind);

  /** Run now, as the popup asks for it, in place of waiting for the next look. */
  async function look(kind) {
    const [before, now] = [await dutyOf(kind), Date.now()];
    if (!before) return;
    const message = { type: 'shift', action: { kind: 'run_now', id: before.id } };
    await inNewPage(copilot.browser, '/popup.html', (popup) =>
      popup.evaluate((one) => chrome.runtime.sendMessage(one), message),
    );
    await expect
      .poll(async () => ((await dutyOf(kind)) ?? { lastRun: { at: now } }).lastRun?.at >= now, { timeout: 30_000 })
      .toBe(true);
    await copilot.page.bringToFront();
  }

  test('a run fails while the panel is closed, and one notice leads to its cause', async () => {
    await panel()
      .getByRole('button', { name: /^Inbox/ })
      .click();
    await panel().getByRole('tab', { name: 'Schedules' }).click();
    await panel().getByRole('switch', { name: 'Investigate new failures' }).click();
    await panel().getByRole('switch', { checked: true }).waitFor();
    await panel()
      .getByRole('button', { name: /^Inbox/ })
      .click();
    await panel().getByRole('textbox', { name: 'Message' }).waitFor();
    await panel().getByRole('button', { name: 'Close panel' }).click();
    await copilot.page.locator('studio-copilot:not([open])').waitFor({ state: 'attached' });

    await site.fail();
    await look('investigation');
    await look('investigation');
    await expect.poll(notices).toEqual([expect.stringMatching(/^Failed: .*night_1/)]);
    expect(hook.received[0].body).not.toContain('warehouse');
    expect(copilot.model.requests).toEqual([]);

    await openPanel(copilot.page);
    await panel().getByRole('button', { name: 'Inbox, 1 unread' }).click();
    await panel().locator('.inbox-finding [data-row]').click();
    expect(await panel().locator('[data-published=diagnosis] [data-cause]').first().innerText()).toContain(CAUSE);
    await followRun(copilot.page, null);
  });

  test('Rerun with "Tell me when it ends" reports the end with no model call', async () => {
    copilot.model.play('Not asked.');
    const before = await panel().locator('main').getAttribute('data-run-id');
    await panel().getByRole('button', { name: 'Rerun', exact: true }).click();
    await followRun(copilot.page, before, 'approve');
    await panel().getByRole('button', { name: 'Tell me when it ends' }).click();
    await panel().getByText('You will be told when it ends.').waitFor();
    await look('watcher');
    expect(await dutyOf('watcher')).toMatchObject({ lastRun: { status: 'finished' } });

    await site.finish();
    await look('watcher');
    await look('investigation');
    await expect.poll(() => notices().slice(1)).toEqual([site.ending]);
    expect(await panel().locator('[data-ends=told]').innerText()).toContain(site.ending);
    const [failure] = (await readTable(copilot.browser, 'findings')).filter(({ signature }) => signature);
    expect([failure.count, copilot.model.requests]).toEqual([site.failures ?? 1, []]);
  });
});
