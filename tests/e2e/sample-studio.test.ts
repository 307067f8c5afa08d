import { afterAll, beforeAll, expect, test } from 'vitest';
import { findPanel, openPanel } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { call, read } from '../support/scripted-model.ts';
import { FAILED_RUN, route, startTestStudio } from '../support/studio.ts';

let studio;
let copilot;
beforeAll(async () => {
  studio = await startTestStudio();
  copilot = await startCopilot(studio.url + FAILED_RUN, { signIn: studio.signIn });
});
afterAll(async () => {
  await copilot?.close();
  await studio?.close();
});

const readOpenRun = (below) => (turn) =>
  read(route(`GET /runs/{runId}${below}`), { parameters: { path: turn.pointer.open } });

test("the cause of a failure comes from the middle of the open run's log", async () => {
  copilot.model.play(readOpenRun('/logs'), ({ result }) => /LedgerError: invoice [\w-]+/.exec(result)[0]);
  expect(await copilot.ask('Why did this fail?')).toEqual({
    status: 'finished',
    reply: 'LedgerError: invoice INV-20417',
    cards: [],
    receipts: [],
  });
  expect(JSON.stringify(copilot.model.requests[0])).not.toContain('INV-20417');
});

test("a diagnosis's card gives the cause, and one click shows the read that it came from", async () => {
  copilot.model.play(call('diagnose', {}), 'See the card.');
  await copilot.ask('Why did this fail?');
  const card = findPanel(copilot.page).locator('[data-published=diagnosis]');
  expect(await card.locator('[data-cause]').innerText()).toContain('INV-20417 has currency "CHF"');
  expect(await card.getByRole('link', { name: 'run-1042' }).getAttribute('href')).toBe(studio.url + FAILED_RUN);
  await card.locator('[data-cause]').getByRole('button').click();
  expect(await card.getByRole('dialog').innerText()).toMatch(
    /\/logs[\s\S]*run-1042[\s\S]*INV-20417[\s\S]*Rolling back/,
  );
  await card.getByRole('button', { name: 'Close' }).click();
});

test('navigate moves the Studio without a reload', async () => {
  const { page, model } = copilot;
  const loadedAt = await page.evaluate(() => performance.timeOrigin);
  model.play(
    readOpenRun(''),
    ({ pointer, result }) => {
      const workflowId = /name\W+([\w-]+)/.exec(result)[1];
      return call('navigate', { screen: 'workflow', open: { projectId: pointer.open.projectId, workflowId } });
    },
    'Opened.',
  );
  expect((await copilot.ask('Show me its workflow')).reply).toBe('Opened.');
  await page.getByRole('heading', { name: 'invoice-sync' }).waitFor();
  expect(page.url()).toBe(`${studio.url}/projects/production/workflows/invoice-sync`);
  expect(await page.evaluate(() => performance.timeOrigin)).toBe(loadedAt);
});

test('navigate refuses a screen that a viewer cannot open, and says why', async () => {
  const { page, model } = copilot;
  await studio.signIn(page, 'viewer', FAILED_RUN);
  await openPanel(page);
  model.play(
    ({ pointer }) => call('navigate', { screen: 'prompts', open: { projectId: pointer.open.projectId } }),
    ({ result }) => result,
  );
  expect((await copilot.ask('Open the prompts')).reply).toMatch(/viewer cannot open Prompts.*member/);
  expect(page.url()).toBe(studio.url + FAILED_RUN);
});
