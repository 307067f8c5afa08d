import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeEach, expect, test } from 'vitest';
import { held, startOnStudio } from '../support/panel.ts';
import { call } from '../support/scripted-model.ts';

const { studio, copilot, page, panel, close } = await startOnStudio();
afterAll(close);
beforeEach(() => panel.startNew());
afterEach(() => studio.intercept(undefined));

const matches = () => panel.texts('#mentions strong');
const typed = () => panel.composer().inputValue();
const rows = () => panel.texts('[data-memory] p');

test('@ is chosen from by key or mouse, mid-text too, and an address or Esc leaves it shut', async () => {
  studio.plant('agents', { id: 'a-1', name: 'Zebra' });
  studio.plant('workflows', { id: 'w-2', name: 'Zebra sync' });
  await panel.composer().pressSequentially('Mail ana@zeb');
  expect(await panel.find('.mention-menu').count()).toBe(0);
  await panel.composer().pressSequentially(' of @zeb');
  await expect.poll(matches).toEqual(['Zebra', 'Zebra sync']);
  expect(await panel.violations()).toEqual([]);
  await panel.composer().press('ArrowUp');
  await expect.poll(() => panel.composer().getAttribute('aria-activedescendant')).toBe('mentions-1');
  await panel.composer().press('Enter');
  await expect.poll(typed).toBe('Mail ana@zeb of @Zebra sync (workflowId: w-2) ');

  await panel.composer().fill(' is down');
  await panel.composer().press('Home');
  await panel.composer().pressSequentially('@zeb');
  await panel.find('#mentions [role=option]').first().click();
  await page.keyboard.type('now ');
  await expect.poll(typed).toBe('@Zebra (agentId: a-1) now is down');

  await panel.composer().fill('@zeb');
  await expect.poll(matches).toHaveLength(2);
  await panel.composer().press('ArrowLeft');
  await expect.poll(matches).toEqual([]);
  await panel.composer().fill('@zebr');
  await expect.poll(matches).toHaveLength(2);
  await panel.composer().press('Escape');
  await page.keyboard.type('a');
  expect([await matches(), await panel.isOpen()]).toEqual([[], true]);
  copilot.model.play(({ text }) => `Got ${text}`);
  expect((await copilot.ask('Ask @zebra')).reply).toBe('Got Ask @zebra');
});

test('a slow answer to earlier text never replaces the list', async () => {
  const [slow, asked] = [held(), held()];
  studio.intercept(({ url }) => {
    if (!url.includes('/agents?')) return undefined;
    studio.intercept(undefined);
    asked.release();
    return slow.reply();
  });
  await panel.composer().fill('@run-1041');
  await asked.reply();
  await panel.composer().fill('@run-1042');
  await expect.poll(matches).toEqual(['run-1042']);
  slow.release();
  await panel.composer().press('Tab');
  await expect.poll(typed).toBe('@run-1042 (runId: run-1042) ');
  await panel.composer().fill('');
});

test('a memory is approved, used, edited, exported, deleted and imported, and the shift is handed over', async () => {
  copilot.model.play(call('remember', { text: 'This one is flaky' }), 'Kept.');
  const { cards } = await copilot.ask('Remember that this one is flaky', 'approve');
  expect(cards).toEqual([expect.stringMatching(/This one is flaky.*run-1042/s)]);
  await panel.startNew();
  copilot.model.play('Rerun it.');
  await copilot.ask('What now?');
  await panel.frame().getByText('Used 1 memory').click();
  expect(await panel.violations()).toEqual([]);

  await panel.button('All memories').click();
  await panel.button('Edit').click();
  await page.keyboard.type(' on Mondays\n');
  await expect.poll(rows).toEqual(['This one is flaky on Mondays']);
  expect(await panel.violations()).toEqual([]);
  const [download] = await Promise.all([page.waitForEvent('download'), panel.button('Export memories').click()]);
  const buffer = readFileSync(await download.path());
  await panel.button('Delete').click();
  await panel.find('dialog .danger').click();
  await expect.poll(rows).toEqual([]);
  await panel.find('dialog [type=file]').setInputFiles({ name: 'team.md', mimeType: 'text/markdown', buffer });
  await expect.poll(() => panel.texts('[data-fresh]')).toEqual([expect.stringMatching(/on Mondays.*run-1042/s)]);
  await panel.button('Add 1 memory').click();
  await expect.poll(rows).toEqual(['This one is flaky on Mondays']);
  await panel.button('Close').click();

  await panel.startNew();
  copilot.model.play('Nothing to add.');
  await copilot.ask('/handover 1h');
  await expect.poll(() => panel.texts('[data-published=handover]')).toEqual([expect.stringContaining('Rerun it.')]);
  expect(await panel.violations()).toEqual([]);
});
