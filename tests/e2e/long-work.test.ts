import { readFile } from 'node:fs/promises';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { allowSite } from '../../cli/browser/extension.ts';
import { typeMessage } from '../../cli/browser/panel.ts';
import { storeSettings } from '../../cli/browser/stored.ts';
import { startCopilot } from '../support/copilot.ts';
import { held, panelIn } from '../support/panel.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { call, read, together, write } from '../support/scripted-model.ts';
import { sendJson, serve } from '../support/serve.ts';
import { expectAccessible, openExtensionPage, sees } from '../support/settings-pages.ts';

const jobs = await startPlainConsole();
const copilot = await startCopilot(jobs.url);
const { page, model } = copilot;
const panel = panelIn(page);
const options = await openExtensionPage(copilot.browser, 'options.html#/notifications');
await options.evaluate(() => chrome.storage.local.set({ panelWidth: 320 }));
await storeSettings(copilot.browser, { goalCheck: 'ledger_and_judge' });
const posts = [];
const webhook = await serve((request, body, response) => {
  posts.push({ cookie: request.headers.cookie, ...JSON.parse(body) });
  sendJson(response, {});
});
await allowSite(copilot.browser, webhook.url);
await page.bringToFront();
afterAll(() => Promise.all([copilot.close(), jobs.close(), webhook.close()]));
beforeEach(() => panel.startNew());

const job = (id) => ({ parameters: { path: { id } } });
const banner = async () => (await panel.texts('[data-banner]'))[0];
const inRegion = (name) => panel.frame().getByRole('region', { name, exact: true });
/** The model gives these replies one after another, whatever it is asked. */
const playInOrder = (...replies) =>
  model.play((turn) => {
    const reply = replies.shift() ?? 'Done.';
    return typeof reply === 'function' ? reply(turn) : reply;
  });

/** Runs axe in both themes. With SCREENSHOTS set to a folder, also saves a picture of each there. */
async function expectSound(name) {
  expect.soft(await panel.violations(), name).toEqual([]);
  for (const colorScheme of process.env.SCREENSHOTS ? ['dark', 'light'] : []) {
    await page.emulateMedia({ colorScheme });
    await (await panel.frame().frameElement()).screenshot({
      path: `${process.env.SCREENSHOTS}/${name}-${colorScheme}.png`,
    });
  }
}

test('a plan is picked from the commands, redrafted, edited, approved and ticked off, and a question waits', async () => {
  playInOrder(
    call('propose_plan', { steps: ['Delete everything'] }),
    ({ result }) => call('propose_plan', { steps: [/says: (.*)/.exec(result)[1], 'Delete the late one'] }),
    call('tick_plan', { step: 1 }),
    call('ask_person', { question: 'Which job matters more?', choices: ['backup', 'report'] }),
    call('ask_person', { question: 'By when?' }),
    ({ results }) => results.slice(-2).join(' / '),
  );
  await panel.composer().fill('/');
  await expect.poll(() => panel.texts('[role=option] strong')).toEqual(['/plan', '/goal', '/compact', '/handover']);
  await expectSound('commands');
  await panel.composer().press('Enter');
  await expect.poll(() => panel.composer().inputValue()).toBe('/plan ');
  await typeMessage(page, '/plan Tidy the late jobs');
  await expect.poll(banner).toBe('Waiting for you to review the plan');
  await inRegion('Plan mode').waitFor();
  await panel.button('Ask for changes').click();
  await panel.find('[data-plan] textarea').fill('Look first');
  await panel.button('Ask').click();
  await expect.poll(() => panel.texts('[data-plan] li')).toEqual(['Look first', 'Delete the late one']);
  await expectSound('plan');
  await panel.button('Edit').click();
  await panel.find('[data-plan] textarea').fill('1. Read the jobs\n2. Ask which matters\n\n- Report');
  await panel.button('Approve').click();

  await panel.button('backup').waitFor();
  await inRegion('Plan').getByRole('button', { name: 'Plan · 1 of 3' }).click();
  await expect.poll(() => panel.texts('.checklist [data-done=false]')).toEqual(['Ask which matters', 'Report']);
  await expectSound('question');
  await panel.button('backup').click();
  await panel.frame().getByText('By when?').waitFor();
  await typeMessage(page, 'Friday');
  await expect.poll(panel.status).toBe('finished');
  expect((await panel.texts('[data-reply]')).at(-1)).toMatch(/answered: backup.*answered: Friday/s);
});

test('queued messages are edited, removed and sent now, and compacting keeps the history on screen', async () => {
  const slow = held();
  playInOrder(slow.reply, ({ text }) => `Heard: ${text}`, 'A summary.');
  await typeMessage(page, 'First');
  await expect.poll(banner).toBe('Working');
  for (const text of ['Second', 'Third']) {
    await expect.poll(() => panel.composer().inputValue()).toBe('');
    await typeMessage(page, text);
  }
  await expect.poll(() => panel.texts('[data-queued] p')).toEqual(['Second', 'Third']);
  await expectSound('queue');
  await panel.button('Remove queued message').last().click();
  await panel.button('Edit queued message').first().click();
  await panel.frame().getByRole('textbox', { name: 'Queued text' }).fill('Only backups');
  await panel.button('Save').click();
  await expect.poll(() => panel.texts('[data-queued] p')).toEqual(['Only backups']);
  await panel.button('Send now').click();
  await panel.frame().getByText('Arrives at the next step').waitFor();
  slow.release('One moment.');
  await expect.poll(panel.status).toBe('finished');
  await typeMessage(page, '/compact');
  await panel.find('[data-compacted]').waitFor();
  expect(await panel.texts('[data-reply]')).toEqual(['One moment.', 'Heard: Only backups']);
  expect(await panel.texts('[data-message]')).toEqual(['First', 'Only backups']);
});

test('a goal sleeps, is paused and resumed, and ends on evidence that opens its step', async () => {
  await options.bringToFront();
  await options.getByLabel('Address').fill(`${webhook.url}/hook`);
  await options.getByLabel('Address').press('Enter');
  await sees(options, 'Send a test');
  await expectAccessible(options, 'notifications');
  await page.bringToFront();
  let evidence;
  playInOrder(
    read('getJob', job('backup')),
    ({ result }) => {
      evidence = [Number(/\[step (\d+)/.exec(result)[1])];
      return call('update_goal', { note: 'The backup is still late.', evidence });
    },
    call('wait', { minutes: 30, reason: 'for the backup' }),
    () => call('update_goal', { note: 'The cause is known.', evidence, status: 'complete' }),
    'MET. The step shows the state.',
  );
  await typeMessage(page, '/goal Find out why the backup is late');
  await expect.poll(banner).toMatch(/^Looking again at /);
  await inRegion('Goal').getByRole('button', { name: 'Goal · round 1' }).click();
  await expectSound('goal');
  await panel.button('Pause').click();
  await expect.poll(banner).toBe('Paused');
  expect(await panel.button('Stop').count()).toBe(0);
  await panel.button('Resume').click();
  await expect.poll(panel.status).toBe('goal_complete');
  await expect.poll(() => posts).toMatchObject([{ status: 'goal_complete', cookie: undefined }]);
  expect(await panel.texts('main .verdict')).toEqual(['The Judge agrees. The step shows the state.']);
  await inRegion('Goal').locator('.step-link').first().click();
  await expect.poll(async () => (await panel.texts('.step[open] pre')).at(-1)).toContain('backup is late');
  await panel.button('Runs').click();
  await expect.poll(() => panel.texts('.runs-menu .badge')).toEqual(['Goal complete', 'Paused']);
  await expectSound('runs');
  await page.keyboard.press('Escape');
  await expect.poll(() => panel.texts('.runs-menu .badge')).toEqual([]);
  expect(await panel.isOpen()).toBe(true);
});

test("a sub-agent's card is answered in the parent's thread, the badge counts it, and a brief is exported", async () => {
  const slow = held();
  const brief = {
    question: 'Should the report job stay?',
    options: ['Keep it', 'Delete it'],
    evidence: ['report is late'],
    recommendation: 'Delete it, since nobody reads it.',
  };
  playInOrder(
    call('delegate', { task: 'Look at the report job and delete it' }),
    together(read('listJobs'), read('getJob', job('report'))),
    slow.reply,
    'Deleted the report job.',
    call('decision_brief', brief),
  );
  await typeMessage(page, 'Clear out the report');
  await expect.poll(() => panel.find('[data-sub-agent] [data-step=done]').count()).toBe(2);
  const runId = await panel.find('main').getAttribute('data-run-id');
  await panel.composer().press('Escape');
  await expect.poll(panel.isOpen).toBe(false);
  slow.release(write('deleteJob', job('report')));
  const badge = () => options.evaluate(() => chrome.action.getBadgeText({}));
  await expect.poll(badge).toBe('1');
  await expect.poll(() => options.evaluate(() => chrome.notifications.getAll().then(Object.keys))).toHaveLength(1);
  await page.keyboard.press('Control+/');
  await expect.poll(badge).toBe('');
  await expectSound('sub-agent');
  await panel.find(`[data-run="${runId}"] [data-decision=approve]`).click();
  await expect.poll(panel.status).toBe('finished');
  expect([await panel.find('main').getAttribute('data-run-id'), jobs.jobs.has('report')]).toEqual([runId, false]);
  await expectSound('brief');
  const [download] = await Promise.all([page.waitForEvent('download'), panel.button('Export as Markdown').click()]);
  expect(await readFile(await download.path(), 'utf8')).toMatch(
    /^# Decision brief: Should.*"report is late" \(step \d+: /s,
  );
});

test('an imported skill becomes a command', async () => {
  const buffer = Buffer.from('---\nname: triage\ndescription: Sort the late jobs.\n---\nOldest first.');
  await options.bringToFront();
  await options.goto(options.url().replace('notifications', 'harness/tools'));
  await options.locator('input[type=file]').setInputFiles({ name: 'SKILL.md', mimeType: 'text/markdown', buffer });
  await sees(options, 'Imported /triage.');
  await options.locator('.skill summary').click();
  await expectAccessible(options, 'skills');
  await page.bringToFront();
  await panel.composer().fill('/tr');
  await expect.poll(() => panel.texts('[role=option] strong')).toEqual(['/triage']);
});
