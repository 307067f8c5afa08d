import { afterAll, afterEach, beforeEach, expect, test } from 'vitest';
import { followRun, typeMessage, waitForPanel } from '../../cli/browser/panel.ts';
import { held, startOnStudio, words } from '../support/panel.ts';
import { read, write } from '../support/scripted-model.ts';

const { studio, copilot, page, panel, close } = await startOnStudio();
afterAll(close);
beforeEach(() => panel.startNew());
afterEach(() => studio.intercept(undefined));

const inProject = (path) => ({ parameters: { path: { projectId: 'production', ...path } } });
const readLogs = read('getRunLogs', inProject({ runId: 'run-1042' }));
const scroller = () => panel.find('.thread-scroller');

test('an empty conversation offers starters that fit the screen, and one click asks', async () => {
  copilot.model.play(({ text }) => `You asked: ${text}`);
  const starter = panel.find('.welcome button').first();
  const question = await starter.innerText();
  expect(question).toMatch(/fail/);
  expect(await panel.violations()).toEqual([]);
  await starter.click();
  expect((await followRun(page, null)).reply).toBe(`You asked: ${question}`);
  expect([copilot.model.requests.length, await panel.texts('[data-cause]')]).toEqual([1, [expect.any(String)]]);
});

test('Enter sends, Shift+Enter starts a new line, and Esc closes the panel without stopping the run', async () => {
  const slow = held();
  copilot.model.play(slow.reply);
  for (const key of ['a', 'Shift+Enter', 'b', 'Enter']) await panel.composer().press(key);
  await panel.frame().getByText('Thinking…').waitFor();
  expect(await panel.texts('[data-message]')).toEqual(['a\nb']);
  await expect.poll(() => panel.composer().inputValue()).toBe('');
  await page.keyboard.press('Escape');
  await expect.poll(panel.isOpen).toBe(false);
  slow.release('Still here');
  await page.keyboard.press('Control+/');
  await expect.poll(() => panel.texts('[data-reply]')).toEqual(['Still here']);
});

test('a reply has tables and code, links its claims to steps, and marks an id that nothing holds', async () => {
  copilot.model.play({ reasoning: 'The logs will say.', ...readLogs }, ({ result }) => {
    const error = /invoice INV-\d+ has currency/.exec(result)[0];
    return `run-1042 failed: "${error}". See run-9999.\n\n| A | B |\n|-|-|\n| 1 | 2 |\n\n\`\`\`sh\nretry --all\n\`\`\``;
  });
  await copilot.ask('Why did this fail?');
  expect(await panel.texts('[data-reply] td')).toEqual(['1', '2']);
  expect(await panel.texts('[data-unverified]')).toEqual(['run-9999']);
  expect(await panel.find('[data-step]').isVisible()).toBe(false);
  await panel
    .frame()
    .getByRole('link', { name: /^invoice INV/ })
    .click();
  await expect.poll(() => panel.find('[data-step=done]').innerText()).toMatch(/\d+ m?s.*getRunLogs.*LedgerError/s);
  expect(await panel.texts('[data-reasoning]')).toEqual(['The logs will say.']);
  expect(await panel.violations()).toEqual([]);
  await panel.button('Copy sh').click();
  await panel.composer().press('Control+v');
  expect(await panel.composer().inputValue()).toBe('retry --all');
});

test('an id that has a screen moves the console without a reload, and the panel stays', async () => {
  const other = studio.state.production.runs[1].id;
  copilot.model.play(read('listRuns', inProject()), `Before it came \`${other}\`, and you were on run-1042.`);
  await copilot.ask('Which came before?');
  const loadedAt = await page.evaluate(() => performance.timeOrigin);
  for (const id of [other, 'run-1042']) {
    await panel.frame().getByRole('link', { name: id, exact: true }).click();
    await expect.poll(() => page.url()).toBe(`${studio.url}/projects/production/runs/${id}`);
  }
  expect([await page.evaluate(() => performance.timeOrigin), await panel.isOpen()]).toEqual([loadedAt, true]);
});

test('Stop settles a step that is in flight as cancelled', async () => {
  studio.intercept(({ url }) => (url.includes('/logs') ? held().reply() : undefined));
  copilot.model.play(readLogs);
  await typeMessage(page, 'Read the logs');
  await panel.find('[data-step=running]').waitFor();
  await panel.button('Stop').click();
  await panel.find('[data-step=cancelled]').waitFor();
  expect(await panel.find('[data-step=running], .thread-thinking').count()).toBe(0);
});

test('switching conversation in mid-call leaves the result where it was asked', async () => {
  const slow = held();
  studio.intercept(({ url }) => (url.includes('/logs') ? slow.reply() : undefined));
  copilot.model.play(({ text }) => (text === 'First' ? readLogs : 'Second answer'), 'First answer');
  await panel.begin('First');
  await panel.find('[data-step=running]').waitFor();
  await panel.begin('Second');
  slow.release();
  await panel.tab('First').locator('[data-mark=unread]').waitFor();
  await expect.poll(() => panel.texts('[data-reply], [data-step]')).toEqual(['Second answer']);
  await panel.tab('First').click();
  await expect.poll(() => panel.texts('[data-reply]')).toEqual(['First answer']);
});

test('a retry counts down, an error shows inline, and Retry asks again', async () => {
  const replies = [{ status: 503, error: 'Overloaded' }, { status: 401, error: 'Bad key' }, 'Better now'];
  copilot.model.play(() => replies.shift());
  await typeMessage(page, 'Hello');
  await panel
    .frame()
    .getByText(/Trying again in \d s/)
    .waitFor();
  await panel.find('[data-reply][role=alert]').waitFor();
  await panel.button('Retry').click();
  await expect.poll(async () => (await panel.texts('[data-reply]')).at(-1)).toBe('Better now');
  expect(await panel.texts('[data-message]')).toEqual(['Hello']);
});

test('an edited message is sent in place of the old one and all that followed', async () => {
  copilot.model.play(({ text }) => `Reply to ${text}`);
  await copilot.ask('Typo');
  await panel.button('Edit and resend').click();
  await panel.frame().getByRole('textbox', { name: 'Edited text' }).fill('Fixed');
  await page.keyboard.press('Enter');
  await expect.poll(() => panel.texts('[data-reply]:visible')).toEqual(['Reply to Fixed']);
  expect(JSON.stringify(copilot.model.requests.at(-1))).not.toContain('Typo');
});

test('the thread follows a streaming reply until the reader scrolls up', async () => {
  const gap = () => scroller().evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);
  const top = () => scroller().evaluate((box) => box.scrollTop);
  copilot.model.play({ text: words(3000).replaceAll(' ', '\n\n'), tokenMs: 10 });
  await typeMessage(page, 'Go on and on');
  await expect.poll(top).toBeGreaterThan(200);
  await scroller().hover();
  // It stands still under a pressed button, or the click would land on something else.
  await page.mouse.down();
  await expect.poll(gap).toBeGreaterThan(100);
  await page.mouse.up();
  await expect.poll(gap).toBeLessThan(100);
  await page.mouse.wheel(0, -100_000);
  await panel.button('Jump to the latest').waitFor();
  const [topBefore, gapBefore] = [await top(), await gap()];
  await expect.poll(gap).toBeGreaterThan(gapBefore + 200);
  expect(await top()).toBeLessThanOrEqual(topBefore);
  await panel.button('Jump to the latest').click();
  await panel.button('Stop').click();
  await expect.poll(gap).toBeLessThan(2);
});

test('a message over 200,000 characters is refused at once and stays in the composer', async () => {
  copilot.model.play('Never asked');
  const text = 'many words '.repeat(20_000).slice(0, 200_001);
  expect(await copilot.ask(text)).toMatchObject({ status: 'failed', reply: expect.stringContaining('200,001') });
  expect(await panel.composer().inputValue()).toHaveLength(200_001);
  expect(copilot.model.requests).toEqual([]);
  await panel.composer().fill('');
});

test('a console that is down switches the panel off and keeps the message, until Check again finds it back', async () => {
  copilot.model.play('Earlier reply');
  await copilot.ask('Earlier');
  studio.intercept(() => new Response('Bad gateway', { status: 502 }));
  expect((await copilot.ask('Keep me')).status).toBe('failed');
  expect(await panel.violations()).toEqual([]);
  studio.intercept(undefined);
  await panel.button('Check again').click();
  await panel.find('[data-problem]').waitFor({ state: 'detached' });
  expect([await panel.composer().inputValue(), await panel.texts('[data-reply]')]).toEqual([
    'Keep me',
    ['Earlier reply'],
  ]);
});

test('the context menu quotes the selection into the composer, unsent, and the browser command toggles', async () => {
  // Automation reaches neither the browser's menu nor its shortcuts, so their events are raised in the worker.
  const raise = (api, event, detail) =>
    copilot.browser.context.serviceWorkers()[0].evaluate(
      async ([api, event, detail, url]) => {
        const tab = (await chrome.tabs.query({})).find((one) => one.url === url);
        chrome[api][event].dispatch(detail, tab);
      },
      [api, event, detail, page.url()],
    );
  copilot.model.play('Never asked');
  await panel.composer().fill('What is this?');
  await raise('commands', 'onCommand', 'toggle-panel');
  await expect.poll(panel.isOpen).toBe(false);
  await raise('contextMenus', 'onClicked', { menuItemId: 'quote', selectionText: 'one\ntwo' });
  await expect.poll(() => panel.composer().inputValue()).toBe('What is this?\n\n> one\n> two\n\n');
  expect([await panel.isOpen(), copilot.model.requests]).toEqual([true, []]);
  await panel.composer().fill('');
});

test('the panel says Connecting while it opens, and keeps what is typed meanwhile', async () => {
  const slow = held();
  studio.intercept(({ url }) => (url === '/api/me' ? slow.reply() : undefined));
  await page.reload();
  await (await waitForPanel(page)).getByText(/^Connecting to .+…/).waitFor();
  await panel.composer().fill('Early');
  slow.release();
  await panel.find('main').waitFor();
  expect(await panel.composer().inputValue()).toBe('Early');
});

test('a whole conversation with an approval works from the keyboard alone', async () => {
  const agentId = 'test-summarizer-bot';
  copilot.model.play(write('deleteAgent', inProject({ agentId })), 'Deleted.');
  await page.keyboard.press('Escape');
  await expect.poll(panel.isOpen).toBe(false);
  await page.keyboard.press('Control+i');
  await panel.find('textarea:focus').waitFor();
  await page.keyboard.type('Delete it\n');
  await panel.find('[data-decision=approve]:enabled').waitFor();
  expect(await panel.violations()).toEqual([]);
  await expect
    .poll(async () => (await panel.find('[data-decision=approve]:focus').count()) || page.keyboard.press('Shift+Tab'))
    .toBe(1);
  await page.keyboard.press('Enter');
  await expect.poll(() => panel.texts('[data-reply]')).toEqual(['Deleted.']);
  expect(studio.state.production.agents.map(({ id }) => id)).not.toContain(agentId);
  await panel.find('textarea:focus').waitFor();
});

test('the panel says Reconnecting when the worker drops in mid-reply, and the reply goes on', async () => {
  const replies = [held().reply, () => 'Taken up again'];
  copilot.model.play(() => replies.shift()());
  await typeMessage(page, 'Take your time');
  await expect.poll(() => copilot.model.requests).toHaveLength(1);
  await panel.frame().getByText('Thinking…').waitFor();
  await panel.find('footer').evaluate((footer) => {
    globalThis.said = '';
    new MutationObserver(() => Object.assign(globalThis, { said: said + footer.textContent })).observe(footer, {
      childList: true,
    });
  });
  await copilot.killWorker();
  expect((await followRun(page, null)).reply).toBe('Taken up again');
  expect(await panel.frame().evaluate('said')).toContain('Reconnecting');
});
