import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { allowSite, inNewPage } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { followRun, openPanel } from '../../cli/browser/panel.ts';
import recording from '../fixtures/database-v1.json' with { type: 'json' };
import { restoreDatabase } from '../releases/stored-data.ts';
import { startTracker } from '../support/integrations/tracker-server.ts';
import { panelIn } from '../support/panel.ts';
import { call, read, startScriptedModel } from '../support/scripted-model.ts';
import { FAILED_RUN, startTestStudio } from '../support/studio.ts';

const HOUR_MS = 3_600_000;
const [studio, tracker, model] = await Promise.all([startTestStudio(), startTracker(), startScriptedModel()]);
const { skills, agents } = studio.state.production;
const summarize = skills.find(({ id }) => id === 'summarize');
const { description } = summarize;
const other = skills.find(({ id }) => id !== 'summarize');
const errors = [];
let profile, browser, page, panel;

/** The recording as if it had been made an hour ago, against the servers of this test. */
function recordedHere() {
  const { origins, recordedAt } = recording;
  const ports = new Map(
    Object.entries({ studio, tracker, model }).map(([name, { url }]) => [
      new URL(origins[name]).port,
      new URL(url).port,
    ]),
  );
  const text = JSON.stringify(recording).replace(/(?<=127\.0\.0\.1:)\d+/g, (port) => ports.get(port) ?? port);
  const isTime = (value) => typeof value === 'number' && Math.abs(value - recordedAt) < HOUR_MS;
  return JSON.parse(text, (_key, value) => (isTime(value) ? value - recordedAt + Date.now() - HOUR_MS : value));
}

function reply({ request, result = '' }) {
  if (!request.tools) return 'MET. The step shows the run.';
  if (!JSON.stringify(request.messages).includes('Goal: Watch the run')) return 'Carried on.';
  if (result.startsWith('It is now'))
    return read('getRun', { parameters: { path: { projectId: 'production', runId: 'run-1042' } } });
  const step = result.includes('run-1042') && /\[step (\d+)/.exec(result)?.[1];
  return step ? call('update_goal', { note: 'Seen.', evidence: [Number(step)], status: 'complete' }) : 'Watched.';
}

// The browser closes on what release 2208f22 stored, and opens on today's build.
beforeAll(async () => {
  const { database, storage } = recordedHere();
  summarize.description = 'Three bullets.';
  model.play(reply);
  profile = await mkdtempDisposable(join(tmpdir(), 'copilot-'));
  browser = await launchBrowser({ loopbackOnly: true, profilePath: profile.path });
  for (const { url } of [studio, tracker, model]) await allowSite(browser, url);
  await inNewPage(browser, '/managed-schema.json', async (own) => {
    await own.evaluate((values) => chrome.storage.local.set(values), storage);
    await own.evaluate(restoreDatabase, database);
  });
  await browser.context.close();

  browser = await launchBrowser({ loopbackOnly: true, profilePath: profile.path });
  page = await browser.context.newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  panel = panelIn(page);
  await studio.signIn(page, 'owner', FAILED_RUN);
  await openPanel(page);
  page.setDefaultTimeout(15_000);
});
afterAll(async () => {
  await browser?.context.close();
  await Promise.all([studio.close(), tracker.close(), model.close(), profile?.remove()]);
});

async function show(title) {
  await panel.button('Chat history').click();
  await panel.row(title).locator('.history-open').click();
  await expect.poll(panel.title).toBe(title);
  await panel.find('[data-message]').first().waitFor();
}

test('every conversation is shown with its last message, in a panel as wide as it was', async () => {
  const { conversations, events } = recording.database.tables;
  for (const { id, title } of conversations.rows) {
    const last = events.rows.findLast((one) => one.conversationId === id && one.type === 'message' && !one.agentId);
    await show(title);
    await expect.poll(async () => (await panel.texts('[data-message]')).at(-1)).toContain(last.text);
  }
  expect(errors).toEqual([]);
  expect(await page.evaluate(() => innerWidth - document.documentElement.offsetWidth)).toBe(462);
});

test('the goal that slept is met, with the stored key and instructions, and the cut reply is written again', async () => {
  await show('/goal Watch the run');
  await expect.poll(panel.status, { timeout: 30_000 }).toBe('goal_complete');
  await show('Tell me all about it');
  await expect.poll(() => panel.texts('[data-reply]')).toEqual(['Carried on.']);
  expect(new Set(model.received.map(({ headers }) => headers.authorization))).toEqual(
    new Set(['Bearer key-for-the-test']),
  );
  expect(model.requests[0].messages[0].content).toContain('Give times in UTC.\n\nName the project in every answer.');
});

test('the Undo of an old receipt puts the value back', async () => {
  await show('Describe the skill anew');
  expect(await panel.composer().inputValue()).toBe('And the other one?');
  const before = await panel.find('main').getAttribute('data-run-id');
  await panel.button('Undo').click();
  expect(await followRun(page, before, 'approve')).toMatchObject({
    status: 'finished',
    receipts: [{ outcome: 'done' }],
  });
  expect(summarize.description).toBe(description);
});

test('the card that waited is approved, and its write is sent once', async () => {
  studio.received.length = 0;
  await show('Delete the other skill');
  expect(await followRun(page, null, 'approve')).toMatchObject({
    reply: 'Carried on.',
    receipts: [{ outcome: 'done' }],
  });

  expect(studio.writes()).toMatchObject([{ method: 'DELETE', url: `/api/projects/production/skills/${other.id}` }]);
});

test("the MCP server's card is approved under the stored sign-in", async () => {
  tracker.reset({ token: recording.database.tables.keys.rows[0].value.tokens.access_token });
  await show('File another ticket');
  expect((await followRun(page, null, 'approve')).reply).toBe('Carried on.');
  expect(tracker.calls).toEqual([['create_ticket', { title: 'Look at the reviewer' }]]);
});

// A proposal belongs to the tab that it was made in, and to a reading of the draft. Neither outlasts the browser.
test('the proposal that waited is shown, and its run ends without overwriting the draft', async () => {
  await page.goto(`${studio.url}/projects/production/agents/code-reviewer/edit`);
  await panel.reload();
  await show('Rename the reviewer');
  expect(await followRun(page, null, 'approve')).toMatchObject({
    status: 'finished',
    reply: 'Carried on.',
    cards: [expect.stringContaining('code-reviewer → strict-reviewer')],
  });
  expect(agents.find(({ id }) => id === 'code-reviewer').draft.name).toBe('code-reviewer');
});
