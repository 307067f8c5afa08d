import { afterAll, beforeAll, expect, test } from 'vitest';
import { inNewPage } from '../../cli/browser/extension.ts';
import { followRun, typeMessage } from '../../cli/browser/panel.ts';
import { readTable } from '../../cli/browser/stored.ts';
import { panelIn, startOnStudio } from '../support/panel.ts';
import { call, read, write } from '../support/scripted-model.ts';
import { FAILED_RUN, route } from '../support/studio.ts';

let studio, copilot, page, panel, close;
beforeAll(async () => {
  ({ studio, copilot, page, panel, close } = await startOnStudio());
});
afterAll(() => close?.());

const prompt = 'Which runs failed overnight, and why?\nIf the support bot caused them, stop it.';
const path = { projectId: 'production' };

/** As sleep leaves it: its time has passed. Nothing tells the worker but its alarm. */
function makeOverdue() {
  return inNewPage(copilot.browser, '/popup.html', (popup) =>
    popup.evaluate(async () => {
      const done = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve));
      const opening = indexedDB.open('studio-copilot');
      await done(opening, 'success');
      const duties = opening.result.transaction('duties', 'readwrite').objectStore('duties');
      const reading = duties.getAll();
      await done(reading, 'success');
      duties.put({ ...reading.result[0], nextAt: Date.now() - 3_600_000 });
      await done(duties.transaction, 'complete');
      const alarm = await chrome.alarms.get('shift');
      await chrome.alarms.create(alarm.name, { when: Date.now() + 3000 });
    }),
  );
}

test('a question is scheduled on a card, runs with no console tab open, and its write is approved from a new tab', async () => {
  copilot.model.play(call('schedule_question', { name: 'Overnight failures', prompt, cron: '0 8 * * 1-5' }), 'Done.');
  const before = await typeMessage(page, 'Check this every weekday at 8');
  const card = panel.find('.card');
  await card.waitFor();
  expect(await card.innerText()).toContain(prompt);
  expect(await card.innerText()).toMatch(/At 08:00, Monday through Friday.*Next(\s+\w{3},? \d+ \w+[ \d]*, 08:00){3}/s);
  expect(await panel.violations()).toEqual([]);
  expect((await followRun(page, before, 'approve')).receipts).toMatchObject([{ outcome: 'done' }]);

  const stop = write('stopAgent', { parameters: { path: { ...path, agentId: 'customer-support-bot' } } });
  copilot.model.play(read(route('GET /runs'), { parameters: { path } }), stop, 'I stopped it.');
  await page.goto('about:blank');
  await makeOverdue();
  await copilot.killWorker();
  await expect.poll(() => copilot.model.requests.length, { timeout: 20_000 }).toBe(2);
  expect(copilot.model.requests[1].messages.at(-1).content).toContain('run-1042');
  const findings = () => readTable(copilot.browser, 'findings');
  await expect.poll(findings).toMatchObject([{ title: 'Overnight failures: Waiting for you' }]);
  expect(studio.writes()).toEqual([]);

  const later = await copilot.browser.context.newPage();
  await later.goto(studio.url + FAILED_RUN);
  const [{ conversationId }] = await findings();
  await inNewPage(copilot.browser, '/popup.html', (popup) =>
    popup.evaluate(
      (id) => chrome.runtime.sendMessage({ type: 'inbox', action: { kind: 'open_conversation', id } }),
      conversationId,
    ),
  );
  await expect.poll(panelIn(later).title).toBe('Overnight failures');
  expect(await followRun(later, null, 'approve')).toMatchObject({ status: 'finished', reply: 'I stopped it.' });
  expect(studio.writes()).toHaveLength(1);
});
