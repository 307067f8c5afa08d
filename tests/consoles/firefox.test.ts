import { afterAll, beforeAll, expect, test } from 'vitest';
import { findColour, launchFirefox } from '../support/firefox.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { read, startScriptedModel, write } from '../support/scripted-model.ts';

const DANGER_BUTTON = [0xc4, 0x2b, 0x35];
const PANEL_TOP_LINE = [0x6b, 0x72, 0x80];

let site;
let neighbour;
let model;
let browser;
let extension;
let page;
beforeAll(async () => {
  [site, neighbour, model] = await Promise.all([startPlainConsole(), startPlainConsole(), startScriptedModel()]);
  browser = await launchFirefox();
});
afterAll(() => Promise.all([browser?.close(), site?.close(), neighbour?.close(), model?.close()]));

const textOf = (tab) => tab.evaluate(() => document.body.innerText).catch(() => '');
const hasToolbar = (tab) => tab.evaluate(() => document.querySelector('studio-copilot') !== null);

test('Firefox opens the first steps on install, where a model is connected', async () => {
  const findWelcome = async () => {
    for (const tab of await browser.pages()) if ((await textOf(tab)).includes('Base URL')) extension = tab;
    return extension;
  };
  await expect.poll(findWelcome).toBeDefined();
  await extension.select('select', 'other');
  await extension.type('[placeholder^="https://"]', model.endpoint.baseUrl);
  await extension.type('[aria-label=Model]', 'scripted\n');
  await expect.poll(() => textOf(extension)).toContain('The copilot answers on scripted');
});

test('the popup enables a console, and not the one on the next port', async () => {
  const other = await browser.newPage();
  await other.goto(neighbour.url);
  page = await browser.newPage();
  await page.goto(`${site.url}/jobs`);
  await extension.bringToFront();
  await extension.evaluate(async (url) => {
    const tabs = await globalThis.browser.tabs.query({});
    location.href = `/popup.html?tab=${tabs.find((tab) => tab.url === url).id}`;
  }, page.url());
  await expect.poll(() => textOf(extension)).toContain('Enable on this site');
  // Puppeteer may miss an extension page's navigation, and then its own selectors use a stale handle.
  const { x, y } = await extension.evaluate(() => document.querySelector('.primary').getBoundingClientRect().toJSON());
  await extension.mouse.click(x + 10, y + 10);
  await expect.poll(() => textOf(extension)).toContain('Enabled on');
  await expect.poll(() => hasToolbar(page)).toBe(true);
  await other.reload();
  await page.reload();
  await expect.poll(() => hasToolbar(page)).toBe(true);
  expect(await hasToolbar(other)).toBe(false);
});

test('a message is answered from the console, and a write is sent only once it is approved', async () => {
  const deleteLate = ({ result }) =>
    write('deleteJob', { parameters: { path: { id: /(\w+) is late/.exec(result)[1] } } });
  model.play(read('listJobs'), deleteLate, 'Deleted.');
  await page.bringToFront();
  await page.keyboard.down('Control');
  await page.keyboard.press('/');
  await page.keyboard.up('Control');
  const remembered = () =>
    extension.evaluate(async () => Object.keys(await globalThis.browser.storage.session.get()).join());
  await expect.poll(remembered).toContain(':owner');
  await page.keyboard.type('Delete the late job\n', { delay: 30 });
  await expect.poll(() => findColour(page, DANGER_BUTTON)).toBeDefined();
  expect(site.jobs.has('backup')).toBe(true);
  await page.mouse.click(...(await findColour(page, DANGER_BUTTON)));
  await expect.poll(() => model.requests.length).toBe(3);
  expect(site.received.filter(({ method }) => method === 'DELETE')).toHaveLength(1);
  expect(site.jobs.has('backup')).toBe(false);
});

test('the panel is drawn again after a page load', async () => {
  await page.goto(`${site.url}/jobs/report`);
  await expect.poll(() => findColour(page, PANEL_TOP_LINE)).toBeDefined();
});
