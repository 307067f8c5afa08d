import { readFile } from 'node:fs/promises';
import { afterAll, describe, expect, test } from 'vitest';
import { enableConsole } from '../../cli/browser/extension.ts';
import { openPanel, typeMessage, waitForPanel } from '../../cli/browser/panel.ts';
import { readTable } from '../../cli/browser/stored.ts';
import { held, panelIn, startOnStudio, words } from '../support/panel.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { read } from '../support/scripted-model.ts';
import { FAILED_RUN } from '../support/studio.ts';

// These tests tell one story: each starts from the tabs and the history that the one before it left.
const { studio, copilot, page, panel, close } = await startOnStudio();
afterAll(close);
copilot.model.play(({ text }) => `Reply to ${text}`);

const pageWidth = () => page.evaluate(() => innerWidth - document.documentElement.offsetWidth);
const markOn = (row) => row.locator('.dot').evaluateAll((dots) => dots[0]?.dataset.mark);

describe('the toolbar', () => {
  test('Copilot closes an empty conversation, and opens one beside the screen with the keyboard in it', async () => {
    await panel.press('Copilot');
    await expect.poll(panel.isOpen).toBe(false);
    expect(await pageWidth()).toBe(0);
    await panel.press('Copilot');
    await expect.poll(pageWidth).toBe(420);
    await expect.poll(() => panel.find('textarea:focus').count()).toBe(1);
    expect(await panel.find('header').innerText()).toMatch(/Studio.*New conversation/s);
  });

  test('a conversation gets its tab with its first message, and not before', async () => {
    expect(panel.tabsFrame()).toBeUndefined();
    for (const title of ['Alpha', 'Beta', 'Gamma']) await panel.begin(title);
    expect(await panel.tabs()).toEqual(['Alpha', 'Beta', 'Gamma']);
  });

  test('a tab shows its conversation, and a second click closes the panel', async () => {
    await panel.tab('Alpha').click();
    await expect.poll(() => panel.texts('[data-reply]')).toEqual(['Reply to Alpha']);
    await panel.tab('Alpha').click();
    await expect.poll(panel.isOpen).toBe(false);
  });

  test('Ctrl+I opens and closes the panel on the conversation that was open', async () => {
    await page.getByRole('heading').first().click();
    for (const open of [true, false, true]) {
      await page.keyboard.press('Control+i');
      await expect.poll(panel.isOpen).toBe(open);
    }
    expect(await panel.title()).toBe('Alpha');
  });

  test('a reload keeps the panel open, its dragged width, the order of tabs and a draft for each', async () => {
    await panel.composer().fill('half a thought');
    await panel.tab('Beta').click();
    await expect.poll(() => panel.composer().inputValue()).toBe('');
    const edge = await panel.dockBox('Panel width');
    await page.mouse.move(edge.x, edge.y);
    await page.mouse.down();
    await page.mouse.move(page.viewportSize().width - 100, edge.y, { steps: 3 });
    await page.mouse.up();
    await panel.reload();
    await expect.poll(panel.tabs).toEqual(['Alpha', 'Beta', 'Gamma']);
    expect([await panel.title(), await pageWidth()]).toEqual(['Beta', 320]);
    await panel.tab('Alpha').click();
    await expect.poll(() => panel.composer().inputValue()).toBe('half a thought');
  });

  test('another installation opens at the same width', async () => {
    const [site, other] = await Promise.all([startPlainConsole(), copilot.browser.context.newPage()]);
    await other.goto(site.url);
    await enableConsole(copilot.browser, other);
    expect(await (await openPanel(other)).evaluate('innerWidth')).toBe(await panel.frame().evaluate('innerWidth'));
    await other.close();
    await site.close();
  });

  test("closing a tab keeps the conversation, and the history brings it back at the row's end", async () => {
    await panel.closeTab('Alpha');
    await expect.poll(panel.title).toBe('Beta');
    await panel.press('Chat history');
    await expect.poll(() => panel.texts('.history-title')).toEqual(['Gamma', 'Beta', 'Alpha']);
    expect(await panel.texts('.history h2')).toEqual(['Today']);
    expect(await panel.violations()).toEqual([]);
    await panel.row('Alpha').getByText('Alpha').click();
    await expect.poll(panel.tabs).toEqual(['Beta', 'Gamma', 'Alpha']);
  });
});

describe('several conversations at once', () => {
  const slow = held();

  test('each has its own Stop, and one that answers has a dot and cannot be deleted', async () => {
    copilot.model.play(({ text }) => (text === 'Slow' ? slow.reply() : { text: words(2000), tokenMs: 20 }));
    await panel.begin('Slow');
    await panel.begin('Endless');
    await panel.find('[data-streaming]').waitFor();
    await panel.button('Stop').click();
    await expect.poll(panel.status).toBe('cancelled');
    expect(await markOn(panel.tab('Slow'))).toBe('answering');
    await panel.button('Chat history').click();
    await expect.poll(() => markOn(panel.row('Slow'))).toBe('answering');
    expect(
      await panel
        .row('Slow')
        .getByRole('button', { name: /delete/i })
        .isDisabled(),
    ).toBe(true);
  });

  test('a reply lands where it was asked after its tab has closed, and is marked until it is opened', async () => {
    await panel.closeTab('Slow');
    slow.release('Slow is done');
    await expect.poll(() => markOn(panel.row('Slow'))).toBe('unread');
    await panel.row('Slow').getByText('Slow').click();
    await expect.poll(() => panel.texts('[data-reply]')).toEqual(['Slow is done']);
    await expect.poll(() => markOn(panel.tab('Slow'))).toBeUndefined();
  });

  test('tabs that no longer fit scroll sideways, and leave Sign out clear', async () => {
    const scrolled = () =>
      panel
        .tabsFrame()
        .locator('ul')
        .evaluate(({ scrollLeft }) => scrollLeft);
    await expect.poll(scrolled).toBeGreaterThan(0);
    await panel.tab('Slow').hover();
    await page.mouse.wheel(0, -500);
    await expect.poll(scrolled).toBe(0);
    // Even a trial click would be heard as a press, which the expiry of a later test would bear out.
    const isOnTop = (button) => {
      const { x, y, width, height } = button.getBoundingClientRect();
      return button.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    expect(await page.getByRole('button', { name: 'Sign out' }).evaluate(isOnTop)).toBe(true);
  });

  test('two browser tabs show the same tabs and the same reply as it streams', async () => {
    const second = await copilot.browser.context.newPage();
    await second.goto(page.url());
    const other = panelIn(second);
    await expect.poll(other.tabs).toEqual(await panel.tabs());
    expect(await other.isOpen()).toBe(false);
    await other.tab('Slow').click();
    await expect.poll(other.title).toBe('Slow');
    await typeMessage(page, 'Go on');
    await other.find('[data-streaming]').waitFor();
    await other.button('Stop').click();
    await expect.poll(panel.status).toBe('cancelled');
    expect(await other.texts('[data-reply]')).toEqual(await panel.texts('[data-reply]'));
    await second.close();
  });
});

describe('the history', () => {
  const use = async (title, tool) => {
    await panel.row(title).hover();
    await panel.row(title).getByRole('button', { name: tool, exact: true }).click();
  };

  test('a renamed conversation has its new name on its tab', async () => {
    await panel.button('Chat history').click();
    await use('Gamma', 'Rename');
    await page.keyboard.type('Renamed\n');
    await expect.poll(panel.tabs).toContain('Renamed');
  });

  test('search finds words in replies', async () => {
    await panel.find('[type=search]').fill('is DONE');
    await expect.poll(() => panel.texts('.history-title')).toEqual(['Slow']);
    await panel.find('[type=search]').fill('');
  });

  test('a deleted conversation loses its tab, and its export comes back for reading', async () => {
    await use('Beta', 'Export');
    const [download] = await Promise.all([page.waitForEvent('download'), panel.button('JSON').click()]);
    const buffer = await readFile(await download.path());
    await use('Beta', 'Delete');
    await panel.find('.history-form .danger').click();
    await expect.poll(panel.tabs).not.toContain('Beta');
    const pick = (bytes) =>
      panel.find('[type=file]').setInputFiles({ name: 'beta.json', mimeType: 'application/json', buffer: bytes });
    await pick(buffer.subarray(0, 100));
    expect(await panel.find('[data-problem]').innerText()).toContain('not JSON');
    await pick(Buffer.concat([Buffer.from('\uFEFF'), buffer]));
    await expect.poll(() => panel.texts('[data-reply]')).toEqual(['Reply to Beta']);
    expect(await panel.composer().count()).toBe(0);
  });
});

describe('whose conversations they are', () => {
  const historyTitles = async () => {
    await panel.button('Chat history').click();
    await panel.find('.history-list[aria-busy=false]').waitFor();
    const titles = await panel.texts('.history-title');
    await panel.button('Chat history').click();
    return titles;
  };
  const returnAs = async (role, path = FAILED_RUN) => {
    await studio.signIn(page, role, path);
    await (await openPanel(page)).locator('main').waitFor();
  };

  test('an expired sign-in pauses the run with Sign in again, and nobody else sees it', async () => {
    copilot.model.play(() => {
      studio.expireSessions();
      return read('listRuns', { parameters: { path: { projectId: 'production' } } });
    }, 'Back again');
    await panel.begin('Expires');
    await expect.poll(panel.status).toBe('paused');
    expect(await panel.find('main').innerText()).toContain('Sign in again');
    await returnAs('viewer');
    expect([await panel.tabs(), await panel.texts('[data-message]'), await historyTitles()]).toEqual([[], [], []]);
  });

  test('the run goes on by itself once the same person is back', async () => {
    await returnAs('owner');
    await expect.poll(panel.tabs).toContain('Expires');
    await panel.tab('Expires').click();
    await expect.poll(() => panel.texts('[data-reply]')).toEqual(['Back again']);
  });

  test('what is typed while the panel finds out who is here stays in the composer', async () => {
    const slow = held();
    await page.goto('about:blank');
    studio.intercept(({ url }) => (url === '/api/me' ? slow.reply() : undefined));
    await studio.signIn(page, 'member', FAILED_RUN);
    await waitForPanel(page);
    await panel.composer().fill('Typed early');
    slow.release();
    await expect.poll(panel.title).toBe('New conversation');
    await expect.poll(() => panel.composer().inputValue()).toBe('Typed early');
    await expect
      .poll(async () => (await readTable(copilot.browser, 'drafts')).map(({ text }) => text))
      .toContain('Typed early');
    await page.bringToFront();
  });

  test('each project has its own', async () => {
    await returnAs('owner', '/projects/staging/runs');
    expect(await historyTitles()).toEqual([]);
  });

  test('signing out removes them from the browser, in every project', async () => {
    const stored = () =>
      copilot.browser.context.serviceWorkers()[0].evaluate(async () => {
        const result = (request) =>
          new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
        const database = await result(indexedDB.open('studio-copilot'));
        const count = (table) => result(database.transaction(table).objectStore(table).count());
        return Promise.all(['conversations', 'events', 'drafts', 'tabRows', 'runs'].map(count));
      });
    const before = await stored();
    expect(before).not.toContain(0);
    await page.getByRole('button', { name: 'Sign out' }).click();
    // The member's draft is not the owner's to remove.
    await expect.poll(stored).toEqual([0, 0, 1, 0, before.at(-1)]);
    await expect.poll(() => panel.texts('[data-problem=signed_out]')).toHaveLength(1);
  });
});
