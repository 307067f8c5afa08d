import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectWebhook } from '../../cli/browser/extension.ts';
import { waitForPanel } from '../../cli/browser/panel.ts';
import { panelIn, startOnStudio } from '../support/panel.ts';
import { write } from '../support/scripted-model.ts';
import { sendJson, serve } from '../support/serve.ts';
import { openPopup } from '../support/settings-pages.ts';

let studio, copilot, page, panel, close, hook;
beforeAll(async () => {
  ({ studio, copilot, page, panel, close } = await startOnStudio());
  hook = await serve((_request, _body, response) => sendJson(response, {}));
  await connectWebhook(copilot.browser, hook.url);
  await page.bringToFront();
});
afterAll(() => Promise.all([close?.(), hook?.close()]));

const role = (kind, name) => panel.frame().getByRole(kind, { name, exact: typeof name === 'string' });
const field = (label) => panel.frame().getByLabel(label, { exact: true });
const press = (duty, name) => role('listitem', duty).getByRole('button', { name, exact: true }).click();
const focused = () =>
  panel.frame().evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.innerText);
const badge = () => copilot.browser.context.serviceWorkers()[0].evaluate('chrome.action.getBadgeText({})');
const shown = async () => (await panel.texts('[role=tabpanel]'))[0];

async function openTab(name) {
  if ((await panel.title()) !== 'Inbox') await role('button', /^Inbox/).click();
  await role('tab', new RegExp(`^${name}`)).click();
}

test('a schedule is made in a form that says what is wrong and when it will run', async () => {
  await role('button', 'Inbox').click();
  await expect.poll(shown).toContain('Nothing needs you');
  await page.keyboard.press('ArrowRight');
  await panel.button('New schedule').click();
  await field('Repeat').selectOption('Cron');
  await field('Cron line').fill('0 25 * * *');
  await panel.button('Save').click();
  await expect.poll(shown).toMatch(/Give it a name.*Write the question.*cannot be read as a schedule/s);
  expect(await panel.violations()).toEqual([]);

  await field('Name').fill('Late runs');
  await field('Question').fill('Which runs are late?');
  await field('Repeat').selectOption('Every week');
  await field('On').selectOption('Friday');
  await field('At').fill('17:30');
  await expect.poll(() => panel.texts('.inbox-times li')).toEqual(Array(3).fill(expect.stringMatching(/^Fri.*17:30$/)));
  await field('At').press('Enter');
  await expect.poll(shown).toMatch(/Late runs\s+At 17:30, only on Friday\s+Next Fri.*17:30\s+Not run yet/);

  await press('Late runs', 'Edit');
  expect(await field('At').inputValue()).toBe('17:30');
  await page.keyboard.press('Escape');
  await expect.poll(focused).toBe('Edit');
  expect(await panel.isOpen()).toBe(true);
  await press('Late runs', 'Pause');
  await expect.poll(shown).toContain('Paused by you');
  await press('Late runs', 'Resume');
  await panel.button('Add morning check').dblclick();
  await expect.poll(shown).toMatch(/Morning check\s+At 08:00, Monday through Friday/);
  expect(await role('listitem', 'Morning check').count()).toBe(1);
  expect(await panel.violations()).toEqual([]);
});

test('a run is told by badge and webhook without its reply, and its finding opens the conversation', async () => {
  copilot.model.play('Only run-1042 is late.');
  await press('Late runs', 'Run now');
  await expect.poll(badge).toBe('1');
  await expect.poll(() => hook.received.length).toBe(1);
  const [{ body }] = hook.received;
  expect(JSON.parse(body)).toMatchObject({ formatVersion: 1, status: 'finished', title: 'Late runs: Finished' });
  expect(body).not.toContain('run-1042');
  await openTab('Findings');
  expect(await panel.violations()).toEqual([]);
  await role('button', /Late runs: Finished Unread/).press('Enter');
  await expect.poll(() => panel.texts('[data-reply]')).toEqual(['Only run-1042 is late.']);
  await expect.poll(badge).toBe('');
});

test('a card that waits is in the popup, and opens in a tab of its own project', async () => {
  const path = { projectId: 'production', agentId: 'customer-support-bot' };
  copilot.model.play(write('stopAgent', { parameters: { path } }));
  await openTab('Schedules');
  await press('Late runs', 'Run now');
  await expect.poll(badge).toBe('1');
  await page.goto(`${studio.url}/projects/staging/runs`);
  const popup = await openPopup(copilot.browser, studio.url);
  const waiting = popup.getByRole('region', { name: 'Waiting for you' }).getByRole('button', { name: 'Late runs' });
  await waiting.waitFor();
  const [opened] = await Promise.all([copilot.browser.context.waitForEvent('page'), waiting.click()]);
  await (await waitForPanel(opened)).locator('[data-card]').waitFor();
  expect(opened.url()).toContain('/projects/production/');
  expect(studio.writes()).toEqual([]);
  await Promise.all([popup.close(), page.close()]);
  [page, panel] = [opened, panelIn(opened)];
});

test('a new failure is noticed, and its finding opens the diagnosis', async () => {
  await openTab('Schedules');
  await role('switch', 'Investigate new failures').click();
  await expect.poll(() => role('switch', 'Investigate new failures').isChecked()).toBe(true);
  const at = new Date().toISOString();
  studio.plant('runs', { id: 'run-1042', createdAt: at });
  await panel.button('Look now').click();
  await openTab('Findings');
  copilot.model.play('The ledger refused an invoice.');
  await panel.find('[aria-label=Findings] [data-unread=true][data-tone=stopped] [data-row]').dblclick();
  await expect.poll(async () => (await panel.texts('main'))[0]).toMatch(/LedgerError.*refused an invoice/s);
  expect(copilot.model.requests).toHaveLength(1);
  expect(hook.received.at(-1).body).not.toContain('LedgerError');
  expect(JSON.parse(hook.received.at(-1).body).link).toBe(`${studio.url}/projects/production/runs/run-1042`);
});

test('another person sees none of it, and an import is shown first and becomes theirs', async () => {
  await openTab('Schedules');
  const [download] = await Promise.all([page.waitForEvent('download'), panel.button('Export').click()]);
  const file = { name: 'schedules.json', mimeType: 'application/json', buffer: await readFile(await download.path()) };
  await studio.signIn(page, 'viewer');
  await expect.poll(panel.title).toBe('Inbox');
  await openTab('Findings');
  await expect.poll(shown).toContain('Nothing needs you');
  await openTab('Schedules');
  await panel.find('.inbox input[type=file]').setInputFiles(file);
  await expect.poll(shown).toMatch(/Late runs\s+New.*Which runs are late\?/s);
  expect(await panel.violations()).toEqual([]);
  await panel.button('Import 3').click();
  await role('listitem', 'Morning check').waitFor();
  await panel.find('.inbox input[type=file]').setInputFiles(file);
  await expect.poll(shown).toContain('There is nothing new in this file.');
  await panel.button('Close').click();
  await press('Late runs', 'Delete');
  await expect.poll(focused).toBe('Keep');
  await press('Late runs', 'Delete');
  await expect.poll(shown).not.toContain('Late runs');
});
