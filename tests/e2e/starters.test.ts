import { afterAll, expect, test } from 'vitest';
import { enableConsole } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { followRun, openPanel } from '../../cli/browser/panel.ts';
import { panelIn } from '../support/panel.ts';
import { FAILED_RUN, startTestStudio } from '../support/studio.ts';

const studio = await startTestStudio();
const browser = await launchBrowser({ loopbackOnly: true });
afterAll(() => Promise.all([browser.context.close(), studio.close()]));
const page = await browser.context.newPage();
const panel = panelIn(page);
await studio.signIn(page);
await page.goto(studio.url + FAILED_RUN);
await enableConsole(browser, page);
await openPanel(page);

async function expectCalm(name) {
  expect(await panel.texts('[role=alert], [data-problem]')).toEqual([]);
  expect(await panel.button('Set up a model').isVisible()).toBe(true);
  expect(await panel.violations()).toEqual([]);
  for (const colorScheme of process.env.SCREENSHOTS ? ['dark', 'light'] : []) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${colorScheme}.png` });
  }
}

test('with no model, only the starters that run a step are offered, and the card gives the cause', async () => {
  await expect.poll(() => panel.texts('.welcome button')).toEqual(['Why did this fail?']);
  await expectCalm('starters');
  await panel.button('Why did this fail?').click();
  expect((await followRun(page, null)).status).toBe('finished');
  await expect.poll(() => panel.texts('[data-cause]')).toContainEqual(expect.stringContaining('LedgerError'));
  await expectCalm('diagnosis');
});

test('the health card shows the read behind a fact, and a fact leads to its screen', async () => {
  studio.plant('agents', { id: 'pager', status: 'error', error: 'The model key has expired' });
  studio.intercept(({ url }) => (url.includes('/approvals?') ? Response.json({}, { status: 403 }) : undefined));
  await page.goto(`${studio.url}/projects/production/runs`);
  await openPanel(page);
  await panel.startNew();
  await panel.button('What is wrong right now?').click();
  await expect.poll(() => panel.texts('[data-unchecked]')).toEqual([expect.stringMatching(/Approvals: .*403/)]);
  await expectCalm('health');
  const down = 'Agent pager is down: The model key has expired';
  await panel.button(`Show the read behind: ${down}`).click();
  expect(await panel.find('dialog').innerText()).toMatch(/GET \S+\/agents[\s\S]+"status": "error"/);
  await panel.find('dialog').getByRole('button', { name: 'Close' }).click();
  await panel.frame().getByRole('link', { name: down }).click();
  await page.waitForURL('**/agents/pager');
});
