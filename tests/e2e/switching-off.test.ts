import { afterAll, beforeAll, expect, test } from 'vitest';
import { findPanel, openPanel, typeMessage } from '../../cli/browser/panel.ts';
import { readTable } from '../../cli/browser/stored.ts';
import { startCopilot } from '../support/copilot.ts';
import { write } from '../support/scripted-model.ts';
import { openExtensionPage, sees } from '../support/settings-pages.ts';
import { FAILED_RUN, startTestStudio } from '../support/studio.ts';

let studio, copilot, options;
beforeAll(async () => {
  studio = await startTestStudio();
  copilot = await startCopilot(studio.url + FAILED_RUN, { signIn: studio.signIn });
  options = await openExtensionPage(copilot.browser, 'options.html#/general');
  await copilot.page.bringToFront();
});
afterAll(() => Promise.all([copilot?.close(), studio?.close()]));

const soon = (look) => expect.poll(look, { timeout: 20_000 });

test('the switch stops a run in mid-request, its write never leaves, and the thread says why', async () => {
  const { model, page, browser } = copilot;
  const reply = Promise.withResolvers();
  model.play(() => reply.promise, 'Stopped it.');
  await typeMessage(page, 'Stop the support bot');
  await soon(() => model.requests.length).toBe(1);
  await options.bringToFront();
  await options.getByRole('switch').first().click();
  await soon(async () => (await readTable(browser, 'conversations'))[0].status).toBe('cancelled');
  const path = { projectId: 'production', agentId: 'customer-support-bot' };
  reply.resolve(write('stopAgent', { parameters: { path } }));

  await options.getByRole('switch').first().click();
  await page.bringToFront();
  await page.reload();
  await sees(await openPanel(page), 'The copilot is turned off in Settings.');
  expect([studio.writes(), model.requests.length]).toEqual([[], 1]);
  model.play('Here again.');
  await findPanel(page).getByRole('button', { name: 'Retry' }).click();
  await sees(findPanel(page), 'Here again.');
});

test('storage is exempt from eviction, and a run that finds it full says so and goes on when there is room', async () => {
  expect(await options.evaluate(() => chrome.permissions.contains({ permissions: ['unlimitedStorage'] }))).toBe(true);
  const worker = copilot.browser.context.serviceWorkers().at(-1);
  const fill = () => {
    const { add } = IDBObjectStore.prototype;
    globalThis.makeRoom = () => Object.assign(IDBObjectStore.prototype, { add }) && true;
    IDBObjectStore.prototype.add = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  };
  copilot.model.play(() => worker.evaluate(fill).then(() => 'Saved late.'));
  await typeMessage(copilot.page, 'Anything new?');
  const panel = findPanel(copilot.page);
  await sees(panel, 'storage is full. Free some disk space');
  expect(await panel.locator('[data-banner]').count()).toBe(0);
  await worker.evaluate('makeRoom()');
  await panel.locator('[data-problem]').waitFor({ state: 'detached' });
  await soon(async () => (await readTable(copilot.browser, 'conversations'))[0].status).toBe('finished');
});

test("a sign-in from another window takes the first person's history off a panel that nobody touches", async () => {
  const panel = findPanel(copilot.page);
  await panel.getByRole('button', { name: 'Chat history' }).click();
  await sees(panel, 'Stop the support bot');
  await studio.signIn(await copilot.browser.context.newPage(), 'viewer');
  await soon(() => panel.getByText('Stop the support bot').count()).toBe(0);
  expect(await panel.evaluate(() => document.hidden)).toBe(false);
});
