import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { allowSite } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { askInPanel, findPanel, openPanel, waitForPanel } from '../../cli/browser/panel.ts';
import { call, startScriptedModel } from '../support/scripted-model.ts';
import { confirm, expectAccessible, openPopup, press, sees } from '../support/settings-pages.ts';
import { FAILED_RUN, startTestStudio } from '../support/studio.ts';

// One newcomer's way through the settings: each test starts where the one before it ended.
let studio;
let model;
let browser;
let page;
let options;
beforeAll(async () => {
  [studio, model, browser] = await Promise.all([
    startTestStudio(),
    startScriptedModel(),
    launchBrowser({ loopbackOnly: true }),
  ]);
  browser.context.setDefaultTimeout(10_000);
  await allowSite(browser, model.url);
  await allowSite(browser, studio.url);
  page = await browser.context.newPage();
  await studio.signIn(page, 'owner', FAILED_RUN);
});
afterAll(() => Promise.all([browser?.context.close(), studio?.close(), model?.close()]));

async function visit(...links) {
  await options.bringToFront();
  for (const name of links) await options.getByRole('link', { name }).last().click();
}
const visitInstallation = (tab) => visit('Installations', studio.url, tab);
async function ask(text, decision) {
  await page.bringToFront();
  return askInPanel(page, text, decision);
}
async function instructionsSent() {
  model.play('Fine.');
  await ask('Hello');
  return model.requests[0].messages[0].content;
}
const upload = (json) =>
  options
    .locator('input[type=file]')
    .setInputFiles({ name: 'file.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(json)) });
const agent = JSON.parse(readFileSync('docs/examples/agent.json', 'utf8'));
const toolbars = () => page.locator('studio-copilot').count();

test('installing opens the first steps, where a model is listed, tested and saved', async () => {
  await expect
    .poll(() => (options = browser.context.pages().find((one) => one.url().endsWith('#/start'))))
    .toBeDefined();
  await visit();
  await options.getByLabel('Provider', { exact: true }).selectOption('Other');
  await options.getByLabel('Base URL').fill(`${model.endpoint.baseUrl}/chat/completions`);
  await options.getByLabel('API key').fill(' key-for-the-test ');
  await options.getByText('Advanced').click();
  await options.getByLabel('Custom headers').fill('X-Team: header-for-the-test\n');
  await press(options, 'List models');
  await sees(options, 'Found 1 model.');
  model.play({ status: 401, error: 'Wrong key' });
  await press(options, 'Test connection');
  await sees(options.getByRole('alert'), /key/);
  await press(options, 'Save provider');
  await sees(options.locator('.step[data-done=false] > div > [role=alert]'), 'did not accept the API key');
  await expectAccessible(options, 'start-refused');
  model.play(call('get_status', { job: 'backup' }));
  await press(options, 'Test connection');
  await sees(options.locator('.step[data-done=true]'), 'The copilot answers on scripted');
  await expectAccessible(options, 'start');
});

test('a saved key and headers are sent to the provider and never shown again', async () => {
  await visit('Models');
  await press(options, 'Edit');
  await options.getByPlaceholder('Saved. Type to replace it.').waitFor();
  const shown = await options.locator('input, textarea').evaluateAll((all) => all.map(({ value }) => value).join());
  expect(shown + (await options.content())).not.toContain('for-the-test');
  await options.getByText('Advanced').click();
  for (const label of ['API key', 'Custom headers']) {
    for (const key of ['x', 'Backspace']) await options.getByLabel(label).press(key);
  }
  await options.getByLabel('Context size').fill('50000');
  await expectAccessible(options, 'provider');
  await press(options, 'Save provider');
  // The form has a Test connection of its own until it closes.
  await options.getByRole('button', { name: 'Save provider' }).waitFor({ state: 'detached' });
  await press(options, 'Test connection');
  await sees(options, 'The model called a tool');
  expect(model.received.at(-1).headers).toMatchObject({
    authorization: 'Bearer key-for-the-test',
    'x-team': 'header-for-the-test',
  });
  await expectAccessible(options, 'models');
});

test('any provider can be tested, and an address that nothing uses any more loses its permission', async () => {
  const other = await startScriptedModel();
  onTestFinished(() => other.close());
  const isGranted = () => options.evaluate((url) => chrome.permissions.contains({ origins: [`${url}/*`] }), other.url);
  await allowSite(browser, other.url);
  await visit('Models');
  await press(options, 'Add provider');
  await options.getByLabel('Provider', { exact: true }).selectOption('Other');
  await options.getByLabel('Base URL').fill(other.endpoint.baseUrl);
  await press(options, 'Save provider');
  const item = options.locator('.box', { has: options.getByText(other.endpoint.baseUrl) });
  other.play(call('get_status', { job: 'backup' }));
  await press(item, 'Test connection');
  await sees(item, 'The model called a tool');

  await visit('Integrations', 'MCP servers');
  await press(options, 'Add server');
  await options.getByLabel('Name').fill('Tracker');
  await options.getByLabel('Address').fill(`${other.url}/mcp`);
  await press(options, 'Save server');
  await sees(options, `${other.url}/mcp`);
  await visit('Models');
  await press(item, 'Remove');
  await press(options.getByRole('dialog'), 'Remove');
  await item.waitFor({ state: 'detached' });
  await visit('Integrations', 'MCP servers');
  await press(options, 'Edit');
  expect(await isGranted()).toBe(true);
  await options.getByLabel('Address').fill(`${model.url}/mcp`);
  await press(options, 'Save server');
  await expect.poll(isGranted).toBe(false);
  await confirm(options, 'Remove');
  await sees(options, 'No server has been added.');
});

test("one click enables a site even when the browser's prompt closes the popup", async () => {
  const popup = await openPopup(browser, studio.url);
  await expectAccessible(popup, 'popup-new');
  const access = { origins: [`${studio.url}/*`] };
  await options.evaluate((wanted) => chrome.permissions.remove(wanted), access);
  // Automation cannot answer the prompt, so here it never answers the popup and the grant comes from elsewhere.
  await popup.evaluate(() => {
    chrome.permissions.request = () => {
      document.title = 'Prompting';
    };
  });
  await expect.poll(() => press(popup, 'Enable on this site').then(() => popup.title())).toBe('Prompting');
  await popup.close();
  expect(await toolbars()).toBe(0);
  await options.evaluate((wanted) => chrome.permissions.request(wanted), access);
  await expect.poll(toolbars).toBe(1);
  await page.bringToFront();
  await openPanel(page);
  model.play('The first answer.');
  expect((await ask('Hello')).reply).toBe('The first answer.');
});

test('instructions are published, kept as versions with a diff, and reset, after the standing ones', async () => {
  await visit('Agent harness');
  await options.getByLabel('Standing instructions').fill('Give times in UTC.');
  await press(options, 'Save changes');
  await visitInstallation('Instructions');
  await sees(options, 'Built-in default');
  for (const [text, save] of [
    ['Be brief.\nUse lists.', 'Save and publish'],
    ['Be brief.\nUse tables.', 'Save as a new version'],
  ]) {
    await press(options, 'Edit');
    await options.getByRole('textbox').fill(text);
    await press(options, save);
  }
  await options.getByText('Version 2', { exact: true }).click();
  expect(await options.locator('[open] :is(del, ins)').allTextContents()).toEqual(['Use lists.\n', 'Use tables.\n']);
  await expectAccessible(options, 'instructions');
  await press(options, 'Publish version 2');
  await sees(options.locator('[open]'), 'Published');
  expect(await instructionsSent()).toContain('Give times in UTC.\n\nBe brief.\nUse tables.');
  await visit();
  await confirm(options, 'Reset to built-in');
  await sees(options, 'Built-in default');
});

test('a harness setting that is out of range is refused by its label, and Reset goes back to the default', async () => {
  await visit('Agent harness', 'Session');
  const rounds = options.getByLabel('Rounds for a goal');
  await rounds.fill('0');
  await press(options, 'Save changes');
  await sees(options.getByRole('alert'), 'Rounds for a goal: Give a number of at least 1.');
  await expectAccessible(options, 'harness');
  await rounds.fill('7');
  await press(options, 'Save changes');
  await sees(options, 'Saved');
  await confirm(options, 'Reset');
  await expect.poll(() => rounds.inputValue()).toBe('20');
});

test('a replacement agent answers with its own tools on the picked model, and keeps the pointer', async () => {
  await visitInstallation(/^Agent$/);
  await upload({ ...agent, tools: [{ ...agent.tools[0], name: 'navigate' }] });
  await sees(options.getByRole('alert'), 'tools[0].name: "navigate" is one of');
  await upload({ ...agent, tools: [{ ...agent.tools[0], operationId: 'listRnus' }] });
  await sees(options, 'failed_runs will not be offered: "listRnus" is not an operation');
  await expectAccessible(options, 'agent-warning');
  await upload(agent);
  await sees(options, 'retire_agent');
  await options.getByLabel('Warnings').waitFor({ state: 'detached' });
  await options.getByLabel('Model provider').selectOption({ index: 1 });
  await options.getByRole('combobox', { name: 'Model', exact: true }).fill('=picked');
  await press(options, 'Save changes');
  await sees(options, 'Saved');
  await expectAccessible(options, 'agent');
  model.play(
    ({ pointer }) => call('failed_runs', { project: pointer.open.projectId }),
    ({ result }) => result,
  );
  expect((await ask('What failed?')).reply).toContain('run-1042');
  expect(model.requests[0].model).toBe('=picked');
  expect(model.requests[0].messages[0].content).toContain('You help whoever is on call');
});

test("the agent's write waits on a card, which the popup lists and opens", async () => {
  model.play(call('retire_agent', { project: 'production', agent: 'test-summarizer-bot' }), 'Gone.');
  expect((await ask('Retire it')).status).toBe('waiting');
  expect(studio.writes()).toEqual([]);
  await findPanel(page).getByRole('button', { name: 'New conversation' }).press('Enter');
  await findPanel(page).locator('[data-card]').waitFor({ state: 'detached' });
  const popup = await openPopup(browser, studio.url);
  await sees(popup, 'Waiting for you');
  await expectAccessible(popup, 'popup-enabled');
  await popup.getByRole('button', { name: 'Waiting for you' }).click();
  await sees((await waitForPanel(page)).locator('[data-card]'), 'test-summarizer-bot');
});

test('runs show their steps and estimated tokens, filter by agent, and export with cells that stay text', async () => {
  await visit('Runs');
  await expect.poll(() => options.locator('tbody tr').count()).toBe(4);
  await options.locator('tbody button').nth(1).click();
  await sees(options.locator('tbody'), 'failed_runs done');
  await sees(options, '~ marks an estimate');
  await expectAccessible(options, 'runs');
  await options.getByLabel('Agent', { exact: true }).selectOption('on-call');
  const [file] = await Promise.all([options.waitForEvent('download'), press(options, 'Export CSV')]);
  const { data } = Papa.parse(readFileSync(await file.path(), 'utf8'), { header: true });
  expect(data).toMatchObject(Array(2).fill({ agent: 'on-call', model: "'=picked", estimated: 'true' }));
});

test('the runs of the person before are hidden once someone else has signed in', async () => {
  await studio.signIn(page, 'viewer', FAILED_RUN);
  await visit();
  await sees(options, 'No runs here');
});

test('a profile with a wrong field is refused by that field, and a bad document address changes nothing', async () => {
  await visit('Profiles');
  const [file] = await Promise.all([options.waitForEvent('download'), press(options, 'Export')]);
  const profile = JSON.parse(readFileSync(await file.path(), 'utf8'));
  await upload({ ...profile, navigation: 'teleport' });
  await sees(options.getByRole('alert'), 'navigation');
  await upload({ ...profile, id: 'copy', name: 'A copy' });
  await options.getByText('A copy', { exact: true }).waitFor();
  await expectAccessible(options, 'profiles');
  await visitInstallation('Connection');
  const document = options.getByLabel('OpenAPI document');
  await document.fill('ftp://127.0.0.1/api');
  await document.press('Enter');
  await sees(options.getByRole('alert'), 'http://');
  await document.fill('');
  await options.getByLabel('API address').fill('api.example.test');
  await options.getByLabel('API address').press('Enter');
  await sees(options, /^Give an address that starts with http:\/\/ or https:\/\/\.$/);
  await upload({ openapi: '3.1.0', paths: { '/picked': { get: {} } } });
  await sees(options, 'Read from the file');
  const popup = await openPopup(browser, studio.url);
  await sees(popup, 'Enabled on');
  expect(await popup.locator('.notice').count()).toBe(0);
  await popup.close();
  await options.getByLabel('Pasted token').fill('token-for-the-test');
  await options.getByLabel('Pasted token').press('Enter');
  await sees(options, 'Remove token');
  await expectAccessible(options, 'connection');
  await press(options, 'Remove token');
  await press(options, 'Use the default');
  await sees(options, "The console's cookie");
});

test('the on switch takes the toolbar off open consoles and brings it back', async () => {
  await page.bringToFront();
  await findPanel(page).getByRole('textbox', { name: 'Message' }).press('Escape');
  await visit('Get started', 'General');
  await options.getByRole('switch').click();
  await expect.poll(toolbars).toBe(0);
  await expectAccessible(options, 'general');
  await options.getByRole('switch').click();
  await expect.poll(toolbars).toBe(1);
});

test("an installation is renamed and made read only, and removing it takes back the site's access", async () => {
  await visitInstallation('General');
  await options.getByLabel('Name').fill('Production');
  await options.getByRole('radio', { name: 'red', exact: true }).check();
  await options.getByRole('radio', { name: 'Read only' }).check();
  await press(options, 'Save changes');
  await options.getByRole('heading', { name: 'Production', level: 1 }).waitFor();
  await expectAccessible(options, 'installation');
  await confirm(options, 'Remove');
  await sees(options, 'No console is enabled yet.');
  await expect.poll(toolbars).toBe(0);
  await expect
    .poll(() => options.evaluate(async () => (await chrome.permissions.getAll()).origins))
    .toEqual([`${model.url}/*`]);
});
