import { expect, onTestFinished, test } from 'vitest';
import { typeMessage } from '../../cli/browser/panel.ts';
import { changeConsole, startAfresh } from '../support/console-setup.ts';
import { startCopilot } from '../support/copilot.ts';
import { decide, setFields } from '../support/proposals.ts';
import { call } from '../support/scripted-model.ts';
import { apiClient } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';

const WITH_INSTALL_MS = 900_000;

async function onConsole(name, signIn) {
  const server = await seededConsole(name);
  onTestFinished(server.stop);
  const copilot = await startCopilot(server.url, { signIn: (page) => signIn?.(page, server) });
  onTestFinished(copilot.close);
  copilot.page.setDefaultTimeout(30_000);
  return { server, copilot, page: copilot.page };
}

/** Proposes each value. The last one is dismissed unless `applyAll`. */
async function fillIn({ model, page }, values, applyAll = false) {
  model.play(call('read_form', {}), setFields(values), 'Filled in.');
  await typeMessage(page, 'Fill in the form');
  const decisions = Object.keys(values).map((_, at, all) => (applyAll || at < all.length - 1 ? 'approve' : 'reject'));
  const receipts = await decide(page, ...decisions);
  expect(receipts.map((text) => text.split(' ')[0])).toEqual(
    decisions.map((decision) => (decision === 'approve' ? 'Applied' : 'Dismissed')),
  );
}

test("Prefect's deployment form saves what was applied, and not what was dismissed", {
  timeout: WITH_INSTALL_MS,
}, async () => {
  const { server, copilot, page } = await onConsole('prefect');
  const api = apiClient(`${server.url}/api`);
  const { id: flow_id } = await api('POST', '/flows/', { name: 'form-trial' });
  onTestFinished(() => fetch(`${server.url}/api/flows/${flow_id}`, { method: 'DELETE' }));
  const parameter_openapi_schema = { type: 'object', properties: { region: { type: 'string', title: 'region' } } };
  const { id } = await api('POST', '/deployments/', {
    name: 'trial',
    flow_id,
    parameter_openapi_schema,
    enforce_parameter_schema: true,
    parameters: { region: 'amer' },
  });
  const saved = () => api('GET', `/deployments/${id}`);
  await startAfresh(copilot, `${server.url}/deployments/deployment/${id}/edit`);
  await page.getByRole('button', { name: 'Save' }).waitFor();

  await fillIn(copilot, {
    Description: 'Loads the orders.',
    region: 'emea',
    'Enforce Parameter Schema': false,
    'Concurrency Limit': 3,
  });
  expect((await saved()).parameters).toEqual({ region: 'amer' });
  await page.getByRole('button', { name: 'Save' }).click();
  await expect.poll(saved).toMatchObject({
    description: 'Loads the orders.',
    parameters: { region: 'emea' },
    enforce_parameter_schema: false,
    global_concurrency_limit: null,
  });
});

test("Airflow's trigger form starts a run with the applied id and JSON, and not the dismissed date", {
  timeout: WITH_INSTALL_MS,
}, async () => {
  const { server, copilot, page } = await onConsole('airflow', async (page, { url, passwords }) => {
    await page.goto(`${url}/auth/login`);
    await page.locator('input[name=username]').fill('admin');
    await page.locator('input[name=password]').fill(passwords.admin);
    await page.locator('button[type=submit]').click();
    await page.waitForURL(`${url}/`);
  });
  const headers = { authorization: `Bearer ${server.token}` };
  const runId = `trial_${Date.now()}`;
  const runUrl = `${server.url}/api/v2/dags/orders_etl/dagRuns/${runId}`;
  onTestFinished(() => fetch(runUrl, { method: 'DELETE', headers }));
  await startAfresh(copilot, `${server.url}/dags/orders_etl`);
  await page
    .getByRole('button', { name: /Trigger/ })
    .first()
    .click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText('Advanced Options').click();
  await dialog.locator('.cm-content').waitFor();

  await fillIn(copilot, {
    'Run ID': runId,
    'Configuration JSON': { region: 'emea' },
    'Logical Date': '2020-01-01T10:00',
  });
  expect((await fetch(runUrl, { headers })).status).toBe(404);
  await dialog.getByRole('button', { name: 'Trigger' }).click();
  const saved = async () => (await fetch(runUrl, { headers })).json();
  await expect.poll(saved).toMatchObject({ conf: { region: 'emea' } });
  expect((await saved()).logical_date).not.toMatch(/^20(19|20)/);
});

test("Gitea's issue form and its Monaco editor save what was applied", { timeout: WITH_INSTALL_MS }, async () => {
  const { server, copilot, page } = await onConsole('gitea', async (page, { url, password }) => {
    await page.goto(`${url}/user/login`);
    await page.locator('#user_name').fill('maintainer');
    await page.locator('#password').fill(password);
    await page.keyboard.press('Enter');
    await page.waitForURL(`${url}/`);
  });
  const headers = { authorization: `token ${server.tokens.maintainer}` };
  const api = apiClient(`${server.url}/api/v1`, headers);
  const { full_name: repo } = await api('POST', '/user/repos', {
    name: `trial-${Date.now()}`,
    auto_init: true,
    readme: 'Default',
  });
  onTestFinished(() => fetch(`${server.url}/api/v1/repos/${repo}`, { method: 'DELETE', headers }));
  await changeConsole(copilot, server.url, { kind: 'token', token: server.tokens.maintainer });
  await startAfresh(copilot, `${server.url}/${repo}/issues/new`);

  await fillIn(copilot, { title: 'Checkout hangs', content: 'Since Tuesday.', Title: 'Dismissed title' });
  expect(await api('GET', `/repos/${repo}/issues`)).toEqual([]);
  await page.getByRole('button', { name: 'Create Issue' }).click();
  await expect
    .poll(() => api('GET', `/repos/${repo}/issues`))
    .toMatchObject([{ title: 'Checkout hangs', body: 'Since Tuesday.' }]);

  await page.waitForURL(/issues\/1$/);
  await startAfresh(copilot, `${server.url}/${repo}/_edit/main/README.md`);
  await page.locator('.monaco-editor .view-line').first().waitFor();
  await fillIn(copilot, { code: '# Trial\n' }, true);
  await page.locator('#commit-button').click();
  await expect
    .poll(async () => atob((await api('GET', `/repos/${repo}/contents/README.md`)).content))
    .toBe('# Trial\n');
});
