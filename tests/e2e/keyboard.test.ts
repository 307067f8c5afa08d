import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { followRun, openPanel, typeMessage } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { startOpsConsole } from '../support/hostile/ops-console.ts';
import { panelIn } from '../support/panel.ts';
import { call, together, write } from '../support/scripted-model.ts';

const html = `<form><input aria-label="Note" name="note"></form><div contenteditable class="cm-editor">code</div>
<script>window.heard = []; addEventListener('keydown', ({ key, ctrlKey }) => ctrlKey || heard.push(key), true)</script>`;
const PLAN = call('propose_plan', { steps: ['Read the jobs', 'Delete the late one'] });
const QUESTION = call('ask_person', { question: 'Which job?', choices: ['j1', 'j2'] });

let ops;
let copilot;
let page;
let panel;
beforeAll(async () => {
  ops = await startOpsConsole({ html });
  copilot = await startCopilot(`${ops.url}/jobs`);
  page = copilot.page;
  panel = panelIn(page);
});
beforeEach(async () => {
  ops.reset();
  await panel.startNew();
});
afterAll(async () => {
  await copilot?.close();
  await ops?.close();
});

async function throttle(target) {
  const devtools = await page.context().newCDPSession(target);
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: 6 });
  return () => devtools.send('Emulation.setCPUThrottlingRate', { rate: 1 });
}

test.each([
  ['an approval', 'Delete it', write('DELETE /jobs/j1'), '[data-card]'],
  [
    'a password field',
    'Add it',
    write('POST /sources', { body: { host: 'db', pin: 'x' } }),
    '[data-card] [type=password]',
  ],
  ['a card of several', 'Delete both', together(write('DELETE /jobs/j1'), write('DELETE /jobs/j2')), '[data-card]'],
  ["the guard's card", 'Go on', call('set_goal', { objective: 'Watch the jobs' }), '[data-card]'],
  ['a proposal', 'Fill it in', call('set_field', { field: 'Note', value: 'x' }), '.proposal[data-card]'],
  ['a question', 'Ask me', QUESTION, '[data-question]'],
  ['a plan', '/plan Tidy up', PLAN, '[data-plan]'],
])('on a slow machine no key is lost through a page load, Ctrl+I, Enter and %s', async (_, message, reply, card) => {
  copilot.model.play(reply, 'Done.');
  await page.keyboard.press('Escape');
  await expect.poll(panel.isOpen).toBe(false);
  const restorePage = await throttle(page);
  await page.reload();
  const restorePanel = await throttle(panel.frame());
  await page.keyboard.press('Control+i');
  await page.keyboard.type(`${message}\nwait,`);
  let typed = 'wait,';
  for (let after = 0; after < 2; after += await panel.find(card).count()) {
    await page.keyboard.type(' no');
    typed += ' no';
  }
  expect(await panel.composer().inputValue()).toBe(typed);
  await page.keyboard.type('\nand more');
  await Promise.all([restorePage(), restorePanel()]);

  await expect.poll(() => panel.texts('[data-queued] p')).toEqual([typed]);
  expect(await panel.composer().inputValue()).toBe('and more');
  expect(await panel.texts('[data-message]')).toEqual([expect.stringContaining(message.replace('/plan ', ''))]);
  expect([await panel.status(), await panel.find(card).count(), ops.changes]).toEqual(['waiting', 1, []]);
  expect(await page.evaluate('heard')).toEqual([]);
});

test('a card leaves an empty composer the keyboard, is announced, and is reached with Tab', async () => {
  copilot.model.play(call('set_field', { field: 'Note', value: 'x' }), 'Done.');
  await typeMessage(page, 'Fill it in');
  await panel.find('[role=log] [data-decision=approve]:enabled').waitFor();
  expect(await panel.texts('[role=status][data-banner]')).toEqual(['Waiting for you to approve or reject']);
  expect(await panel.find('textarea:focus').count()).toBe(1);
  for (let presses = 0; presses < 6 && !(await panel.find('[data-decision]:focus').count()); presses++) {
    await page.keyboard.press('Shift+Tab');
  }
  expect(await panel.texts('[data-decision]:focus')).toEqual(['Dismiss']);
  await page.keyboard.type('dont remove that\n');
  await expect.poll(() => panel.texts('[data-queued] p')).toEqual(['dont remove that']);
  expect([await panel.find('[data-card]').count(), await page.getByLabel('Note').inputValue()]).toEqual([1, '']);
});

test('ticks and an unfinished edit outlast the history and a reload, and a refused edit stays in its form', async () => {
  const patch = write('PATCH /jobs/j2', { body: { retries: 2 } });
  copilot.model.play(together(write('DELETE /jobs/j1'), patch, write('DELETE /jobs/j3')), 'Done.');
  const before = await typeMessage(page, 'Tidy up');
  const ticks = () => panel.find('[data-card] [type=checkbox]').evaluateAll((all) => all.map((box) => box.checked));
  const editor = () => panel.frame().getByLabel('Arguments');
  await panel.find('[data-card] [type=checkbox]').first().uncheck();
  await panel.find('[data-edit]').nth(1).click();
  await editor().fill((await editor().inputValue()).replace(/"retries": ?2/, '"retries": "many"'));
  await panel.button('Preview the edit').click();
  await panel.find('.card-edit [role=alert]').getByText('retries').waitFor();
  await panel.button('Chat history').dblclick({ delay: 200 });
  await panel.reload();
  await expect.poll(ticks).toEqual([false, true, true]);
  expect(await editor().inputValue()).toContain('"many"');
  await editor().fill((await editor().inputValue()).replace('"many"', '7'));
  await panel.button('Preview the edit').click();
  await panel.frame().getByText('You edited the call').waitFor();
  await followRun(page, before, 'approve');
  expect(ops.changes).toEqual(['PATCH /api/jobs/j2 {"retries":7}', 'DELETE /api/jobs/j3']);
});

test.each(['card', 'composer'])(
  'changes asked for in the %s start from the edited plan, after a reload',
  async (place) => {
    copilot.model.play(PLAN, 'Noted.');
    await typeMessage(page, '/plan Tidy up');
    await panel.button('Edit').click();
    await page.keyboard.press('Control+End');
    await page.keyboard.type('\nTell Ada');
    if (place === 'card') await panel.button('Ask for changes').click();
    else await panel.composer().focus();
    await page.keyboard.type('Shorter');
    await panel.button('Chat history').dblclick({ delay: 200 });
    await panel.reload();
    await panel.frame().getByText('Plan · 3 steps').waitFor();
    await panel.button(place === 'card' ? 'Ask' : 'Stop').waitFor();
    await panel
      .frame()
      .getByLabel(place === 'card' ? 'What should change?' : 'Message', { exact: true })
      .press('Enter');
    await expect
      .poll(() => JSON.stringify(copilot.model.requests.at(-1)))
      .toMatch(/says: Shorter.*late one\\nTell Ada/);
  },
);

test('at 1280 by 720 the jump arrow does not cover the buttons of a long card', async () => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const patches = Array.from({ length: 12 }, (_, n) => write('PATCH /jobs/j2', { body: { retries: n + 10 } }));
  copilot.model.play(together(...patches), 'Done.');
  await typeMessage(page, 'Try them all');
  await panel.button('Reject all').waitFor();
  await panel.find('[data-card] [type=checkbox]').nth(5).hover();
  await page.mouse.wheel(0, -400);
  const arrow = await panel.button('Jump to the latest').boundingBox();
  const reject = await panel.button('Reject all').boundingBox();
  const thread = await panel.find('main > :has([role=log]), main > [role=log]').boundingBox();
  expect(arrow.y).toBeGreaterThanOrEqual(Math.min(reject.y + reject.height, thread.y + thread.height));
});

test('a double click sends once and retries once, and a blank title is refused in its form', async () => {
  copilot.model.play({ status: 400, error: 'No' });
  await page.keyboard.type('Twice');
  await panel.button('Send').dblclick({ delay: 100 });
  await expect.poll(panel.status).toBe('failed');
  copilot.model.play({ text: 'Back again', tokenMs: 200 });
  await panel.button('Retry').dblclick();
  await expect.poll(panel.status).toBe('finished');
  expect([copilot.model.requests.length, await panel.texts('[data-problem]')]).toEqual([1, []]);

  await panel.button('Chat history').click();
  await panel.row('Twice').hover();
  await panel.row('Twice').getByRole('button', { name: 'Rename' }).click();
  await page.keyboard.type(' \n');
  await page.keyboard.type('Once\n');
  await panel.row('Once').waitFor();
  await panel.button('Chat history').click();
});

test('the commands open the panel past a code editor that holds on to the focus, and leave its text alone', async () => {
  await page.keyboard.press('Escape');
  await expect.poll(panel.isOpen).toBe(false);
  await page.locator('.cm-editor').evaluate((editor) => {
    editor.addEventListener('blur', () => editor.focus(), { once: true });
    editor.focus();
  });
  await openPanel(page);
  expect([await panel.isOpen(), await page.locator('.cm-editor').innerText()]).toEqual([true, 'code']);
});
