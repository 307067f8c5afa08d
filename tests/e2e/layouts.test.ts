import { afterAll, beforeAll, expect, test } from 'vitest';
import { startCopilot } from '../support/copilot.ts';
import { hiddenControls } from '../support/layout.ts';
import { panelIn } from '../support/panel.ts';
import { startPlainConsole } from '../support/plain-console.ts';

const END = 'display: flex; justify-content: end';
const LAYOUTS = {
  'a layout as wide as the window': `<div style="width: 100vw; ${END}"><button>Rerun</button></div>`,
  'the same inside a box that cuts it off': `<div style="overflow: hidden"><div style="width: 100vw; ${END}"><button>Rerun</button></div></div>`,
  'the window less a sidebar': `<div style="display: flex"><nav style="flex: 0 0 200px"></nav><main style="flex: none; width: calc(100vw - 200px); ${END}"><button>Rerun</button></main></div>`,
  'a bar fixed to both sides': `<header style="position: fixed; inset: 0 0 auto; ${END}"><button>Account</button></header>`,
  'a fixed bar of full width': `<header style="position: fixed; left: 0; width: 100%; ${END}"><button>Account</button></header>`,
  'a drawer': `<aside style="position: fixed; inset: 0 0 0 auto; width: 360px; ${END}"><button style="height: 30px">Close</button></aside>`,
  'a toast': '<div style="position: fixed; top: 40px; right: 16px"><button>Dismiss this</button></div>',
  'a menu placed by script': `<div style="position: absolute; top: 0; left: 0; translate: 1100px 60px; width: 150px"><button>Sign out</button></div>`,
  'a centred dialog': `<div style="position: fixed; top: 20%; left: 50%; translate: -50%; width: 640px; ${END}"><button>Confirm</button></div>`,
  'a button in the corner that the toolbar likes': `<footer style="position: fixed; inset: auto 0 0; padding: 12px 40px; ${END}"><button style="height: 32px">Send</button></footer>`,
};

let site;
let copilot;
let page;
let panel;
const show = (html) => page.evaluate((html) => document.body.setHTMLUnsafe(html), html);
beforeAll(async () => {
  site = await startPlainConsole({ html: '<body style="margin: 0">' });
  copilot = await startCopilot(`${site.url}/jobs`);
  ({ page } = copilot);
  panel = panelIn(page);
  await page.setViewportSize({ width: 1440, height: 900 });
});
afterAll(() => Promise.all([copilot?.close(), site?.close()]));

test.each(Object.entries(LAYOUTS))('no control is hidden in %s', async (_name, html) => {
  await show(html);
  await expect.poll(() => hiddenControls(page)).toEqual([]);
  await page.getByRole('button').click({ trial: true, timeout: 5000 });
});

test('the toolbar leaves a button at the very end of a long page', async () => {
  await show(`<div style="height: 3000px"></div><p style="margin: 14px 60px; ${END}"><button>Save</button></p>`);
  await page.evaluate(() => scrollTo(0, 9999));
  await page.getByRole('button').click({ trial: true, timeout: 5000 });
});

test('a table that scrolls sideways keeps its width, and closing the panel leaves the page as it was', async () => {
  const table = '<div style="overflow: auto"><table style="width: 2000px"><td style="height: 99px">Wide</table></div>';
  await show(LAYOUTS['a drawer'] + table);
  const before = await page.evaluate(() => document.body.innerHTML);
  const rightOf = (selector) => page.locator(selector).evaluate((one) => one.getBoundingClientRect().right);
  await expect.poll(() => rightOf('aside')).toBe(1020);
  expect(await rightOf('table')).toBe(2000);
  await panel.composer().press('Escape');
  await expect.poll(() => rightOf('aside')).toBe(1440);
  expect(await page.evaluate(() => document.body.innerHTML)).toBe(before);
});

test('the toolbar stays where it is dragged, after a reload too, until its arrow sends it back', async () => {
  await show('');
  await page.mouse.move(0, 0);
  const usual = await panel.dockBox('Move the toolbar up');
  await page.mouse.move(usual.x, usual.y);
  await page.mouse.down();
  await page.mouse.move(usual.x - 500, usual.y - 300, { steps: 4 });
  await page.mouse.up();
  const dragged = { ...usual, x: usual.x - 500, y: usual.y - 300 };
  expect(await panel.dockBox('Move the toolbar down')).toEqual(dragged);
  await page.reload();
  await expect.poll(() => panel.dockBox('Move the toolbar down').catch(String)).toEqual(dragged);
  await panel.press('Move the toolbar down');
  expect(await panel.dockBox('Move the toolbar up')).toEqual(usual);
});
