import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectModel, enableConsole } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { askInPanel, followRun, openPanel, typeMessage, waitForPanel } from '../../cli/browser/panel.ts';
import { EXTENSION_PATH } from '../../cli/paths.ts';
import { panelIn, words } from '../support/panel.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { startScriptedModel, write } from '../support/scripted-model.ts';

// One page with everything that is awkward in a host.
const html = `<style nonce="page">html { font-size: 10px } * { all: unset } head, style, script { display: none }
  html, body, h1 { display: block } studio-copilot { display: none !important; transform: scale(0.5) !important }</style>
<h1>Jobs</h1><input aria-label="Filter"><div contenteditable>Notes</div><dialog><button>Close</button></dialog>
<script nonce="page">window.heard = [];
for (const type of ['keydown', 'keyup', 'input', 'message']) addEventListener(type, (event) => heard.push(event.key ?? type), true)
</script>`;
const headers = {
  'content-security-policy':
    "default-src 'none'; script-src 'nonce-page'; style-src 'nonce-page'; frame-src 'none'; require-trusted-types-for 'script'",
  'cross-origin-embedder-policy': 'require-corp',
  'cross-origin-opener-policy': 'same-origin',
};

let site;
let model;
let browser;
let page;
let panel;
let lookBefore;
const look = () =>
  page.locator('h1').evaluate((heading) => {
    const { font, color, margin, boxSizing } = getComputedStyle(heading);
    return { font, color, margin, boxSizing, height: document.documentElement.scrollHeight };
  });
beforeAll(async () => {
  [site, model, browser] = await Promise.all([
    startPlainConsole({ html, headers }),
    startScriptedModel(),
    launchBrowser({ loopbackOnly: true }),
  ]);
  page = await browser.context.newPage();
  page.setDefaultTimeout(10_000);
  panel = panelIn(page);
  await page.goto(`${site.url}/jobs`);
  lookBefore = await look();
  await enableConsole(browser, page);
});
afterAll(async () => {
  await browser?.context.close();
  await Promise.all([site?.close(), model?.close()]);
});

test('the content script is under 20 kB, holds no zod, and the closed panel has not asked who is here', async () => {
  const script = await readFile(`${EXTENSION_PATH}/console.js`);
  expect(script.length).toBeLessThan(20_000);
  expect(String(script)).not.toMatch(/zod/i);
  await page.reload();
  site.received.length = 0;
  await panel.find('.panel-connecting').waitFor({ state: 'attached' });
  expect([page.frames().length, await panel.find('main').count(), site.received]).toEqual([2, 0, []]);
});

test('before its first paint the panel loads at most 250 kB of code, and no schema', async () => {
  const paths = String(await readFile(`${EXTENSION_PATH}/panel.html`)).match(/\/chunks\/[^"]+/g);
  const code = Buffer.concat(await Promise.all(paths.map((path) => readFile(EXTENSION_PATH + path))));
  expect(code.length).toBeLessThanOrEqual(250_000);
  expect(code.includes('ZodObject')).toBe(false);
});

test('the browser accepts the suggested key of the command that toggles the panel', async () => {
  const commands = await browser.context.serviceWorkers()[0].evaluate(() => chrome.commands.getAll());
  expect(commands.find(({ name }) => name === 'toggle-panel').shortcut).toBe('Alt+Shift+K');
});

test("the page's rich-text editor keeps Ctrl+I, and a key press that the page makes up opens nothing", async () => {
  await page.getByText('Notes').press('Control+i');
  await page.evaluate(() => dispatchEvent(new KeyboardEvent('keydown', { key: 'i', ctrlKey: true })));
  expect(await panel.isOpen()).toBe(false);
});

test('with no model the panel says so, keeps the message and opens the place to set one', async () => {
  await page.getByLabel('Filter').focus();
  await openPanel(page);
  expect((await askInPanel(page, 'Kept')).reply).toContain('needs a model');
  const [options] = await Promise.all([browser.context.waitForEvent('page'), panel.button('Set up a model').click()]);
  await options.waitForURL(/options\.html#\/start/);
  await options.close();
  await connectModel(browser, model.endpoint);
  await page.bringToFront();
  await panel.find('[data-problem]').waitFor({ state: 'detached' });
  expect(await panel.composer().inputValue()).toBe('Kept');
});

test("neither side's look changes, whatever the page's styles", async () => {
  expect(await look()).toEqual(lookBefore);
  expect(await panel.dockBox('Copilot')).toMatchObject({ height: 28 });
  expect(await panel.frame().evaluate(() => [innerWidth, getComputedStyle(document.body).fontSize])).toEqual([
    419,
    '13px',
  ]);
});

test("the toolbar moves up, off what it covered in the page's corner, and back down", async () => {
  const { x, y } = await panel.dockBox('Copilot');
  const isCovered = () => page.evaluate(([x, y]) => document.elementFromPoint(x, y).matches('studio-copilot'), [x, y]);
  await panel.press('Move the toolbar up');
  expect(await isCovered()).toBe(false);
  await panel.press('Move the toolbar down');
  expect(await isCovered()).toBe(true);
});

test('the panel works under a strict CSP, Trusted Types and COEP, and the page hears and holds none of it', async () => {
  model.play('A private reply');
  await panel.composer().fill('');
  await page.evaluate('heard.length = 0');
  await page.keyboard.type('/g private\n');
  expect((await followRun(page, null)).reply).toBe('A private reply');
  await expect.poll(panel.tabs).toEqual(['/g private']);
  expect(await page.evaluate('heard')).toEqual([]);
  const devtools = await browser.context.newCDPSession(page);
  const { root } = await devtools.send('DOM.getDocument', { depth: -1, pierce: true });
  expect(JSON.stringify(root)).toContain('Copilot toolbar');
  expect(JSON.stringify(root)).not.toContain('private');
});

test('closing the panel gives the keyboard back to where it was', async () => {
  await page.keyboard.press('Escape');
  await page.locator('input:focus').waitFor();
  await openPanel(page);
});

test('the Enter that confirms an IME word does not send', async () => {
  model.play('Sent');
  await panel.startNew();
  await panel.composer().focus();
  const devtools = await browser.context.newCDPSession(page);
  await devtools.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await devtools.send('Input.insertText', { text: '日本' });
  await page.keyboard.press('Enter');
  await followRun(page, null);
  expect(await panel.texts('[data-message]')).toEqual(['日本']);
});

test('the shortcut reaches the panel past a modal dialog, and it works on after that closes', async () => {
  await panel.composer().fill('Before');
  await page.locator('dialog').evaluate((dialog) => dialog.showModal());
  await page.locator('dialog button').press('Control+/');
  await page.keyboard.type(' the dialog');
  await page.locator('dialog').evaluate((dialog) => dialog.close());
  await panel.button('Send').click();
  await expect.poll(() => panel.texts('[data-message]')).toContain('Before the dialog');
});

test('the panel comes back when the page removes it', async () => {
  const gone = panel.frame();
  await page.locator('studio-copilot').evaluate((host) => host.remove());
  await expect.poll(() => gone.isDetached()).toBe(true);
  await expect.poll(panel.title).toBe('日本');
});

test('a panel that the content script did not open shows nothing, and a wrong nonce does not stop the right one', async () => {
  const other = await browser.context.newPage();
  await other.route('**/framing', (route) =>
    route.fulfill({
      contentType: 'text/html',
      body: `<iframe src="chrome-extension://${browser.extensionId}/panel.html?own"></iframe>`,
    }),
  );
  await other.addInitScript(() => addEventListener('load', () => postMessage({ nonce: 'wrong' }, '*')));
  await other.goto(`${site.url}/framing`);
  await (await openPanel(other)).locator('main').waitFor();
  const own = other.frames().find((frame) => frame.url().endsWith('?own'));
  expect(await own.locator('body').innerText()).toBe('');
  await other.close();
});

test('three quick reloads in mid-reply lose nothing', async () => {
  const text = words(150);
  model.play({ text, tokenMs: 15 });
  await panel.startNew();
  await typeMessage(page, 'Count');
  await panel.find('[data-streaming]').waitFor();
  await panel.composer().fill('Next question');
  for (let reloads = 0; reloads < 3; reloads++) await page.reload();
  expect(await followRun(page, null)).toMatchObject({ status: 'finished', reply: text });
  expect([model.requests.length, await panel.composer().inputValue()]).toEqual([1, 'Next question']);
});

test('keys reach a panel that was asked for while its frame still loaded', async () => {
  await panel.composer().fill('');
  for (const key of 'abcdefgh') {
    await page.reload();
    await openPanel(page);
    await panel.find('main').waitFor();
    await page.keyboard.press(key);
    await expect.poll(() => panel.composer().inputValue()).toContain(key);
  }
});

test('turning the copilot off says so, hides it once the panel is closed, and deletes nothing', async () => {
  const options = await browser.context.newPage();
  await options.goto(`chrome-extension://${browser.extensionId}/options.html`);
  const turn = (value) =>
    options.evaluate(async (value) => {
      const opening = indexedDB.open('studio-copilot');
      await new Promise((resolve) => opening.addEventListener('success', resolve));
      opening.result.transaction('settings', 'readwrite').objectStore('settings').put({ name: 'enabled', value });
      await chrome.runtime.sendMessage({ type: 'settings_changed' });
    }, value);
  await turn(false);
  await panel.find('[data-problem=turned_off]').waitFor();
  await panel.button('Close panel').click();
  await page.locator('studio-copilot').waitFor({ state: 'detached' });
  await turn(true);
  await options.close();
  await openPanel(page);
  await expect.poll(panel.title).toBe('Count');
});

test('an idle panel lets the worker stay asleep, and wakes it with the next message', async () => {
  model.play('Awake');
  await panel.frame().evaluate(() => {
    const { connect } = chrome.runtime;
    globalThis.connections = 0;
    chrome.runtime.connect = (info) => ++globalThis.connections && connect(info);
  });
  const devtools = await browser.context.newCDPSession(page);
  await devtools.send('ServiceWorker.enable');
  await devtools.send('ServiceWorker.stopAllWorkers');
  await page.waitForTimeout(700);
  expect(await panel.frame().evaluate('connections')).toBe(0);
  expect((await askInPanel(page, 'Wake up')).reply).toBe('Awake');
  expect(await panel.frame().evaluate('connections')).toBe(1);
});

test('with IndexedDB denied the panel says that history is not being saved, and nothing is sent', async () => {
  model.play(write('deleteJob', { parameters: { path: { id: 'backup' } } }));
  const other = await browser.context.newPage();
  await other.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException('Access is denied', 'SecurityError');
    };
  });
  await other.goto(page.url());
  await (await openPanel(other)).locator('[data-problem=storage]').waitFor();
  expect((await askInPanel(other, 'Delete backup')).reply).toContain('History is not being saved');
  expect(model.requests).toEqual([]);
  await other.close();
});

test('after an extension update an open tab has one panel again, on its conversation and with its draft', async () => {
  model.play('Updated');
  await panel.composer().fill('Across the update');
  const before = panel.frame();
  const extensions = await browser.context.newPage();
  await extensions.goto('chrome://extensions');
  await extensions.evaluate(async (id) => {
    await chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true });
    await chrome.developerPrivate.reload(id);
  }, browser.extensionId);
  await extensions.close();
  await expect.poll(() => before.isDetached()).toBe(true);
  await waitForPanel(page);
  await expect.poll(panel.title).toBe('Count');
  await expect.poll(() => panel.composer().inputValue()).toBe('Across the update');
  expect(await page.locator('studio-copilot').count()).toBe(1);
  expect((await askInPanel(page, 'Still there?')).reply).toBe('Updated');
});

test('with the database full the panel names the cause, and the write is refused', async () => {
  model.play(write('deleteJob', { parameters: { path: { id: 'backup' } } }));
  expect((await askInPanel(page, 'Delete backup')).status).toBe('waiting');
  await browser.context
    .serviceWorkers()
    .at(-1)
    .evaluate(() => {
      IDBObjectStore.prototype.add = () => {
        throw new DOMException('The quota has been exceeded', 'QuotaExceededError');
      };
    });
  await panel.find('[data-decision=approve]').click();
  await panel.frame().getByText("the browser's storage is full").waitFor();
  expect(site.jobs.has('backup')).toBe(true);
});

test('with the local server stopped the panel says that it is not running, and offers Check again', async () => {
  await site.close();
  await page.evaluate(() => history.pushState(null, '', '/jobs/backup'));
  await panel.frame().getByText('The local server is not running').waitFor();
  expect(await panel.button('Check again').isVisible()).toBe(true);
});
