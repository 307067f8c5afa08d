import { afterAll, beforeAll, expect, test } from 'vitest';
import { inNewPage } from '../../cli/browser/extension.ts';
import { findPanel } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { startReferenceServer } from '../support/integrations/reference-server.ts';
import { startTracker } from '../support/integrations/tracker-server.ts';
import { startSite } from '../support/integrations/web-site.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { call, read, together, write } from '../support/scripted-model.ts';
import { expectAccessible, press, sees } from '../support/settings-pages.ts';

let copilot, jobs, site, unlisted, tracker, reference, options;

beforeAll(async () => {
  [jobs, site, unlisted, tracker, reference] = await Promise.all([
    startPlainConsole(),
    startSite(),
    startSite(),
    startTracker(),
    startReferenceServer(),
  ]);
  copilot = await startCopilot(jobs.url);
  const { browser } = copilot;
  // This answers the browser's prompt in advance. The extension has no permission until it asks.
  await inNewPage(browser, 'chrome://extensions', (page) =>
    page.evaluate(
      async ([id, urls]) => {
        for (const url of urls) await chrome.developerPrivate.addHostPermission(id, `${new URL(url).origin}/*`);
      },
      [browser.extensionId, [site.url, tracker.url, reference.url]],
    ),
  );
  options = await browser.context.newPage();
});
afterAll(() => Promise.all([copilot, jobs, site, unlisted, tracker, reference].map((one) => one?.close())));

async function inOptions(tab, use) {
  await options.bringToFront();
  await options.goto(`chrome-extension://${copilot.browser.extensionId}/options.html#/integrations/${tab}`);
  await use();
  await copilot.page.bringToFront();
}

async function addServer(name, url, signIn) {
  await options.getByRole('button', { name: 'Add server' }).click();
  await options.getByRole('textbox', { name: 'Name' }).fill(name);
  await options.getByRole('textbox', { name: 'Address' }).fill(url);
  await options.getByRole('combobox', { name: 'Sign-in' }).selectOption(signIn);
  await options.getByRole('button', { name: 'Save server' }).click();
}

const lastResults = () =>
  copilot.model.requests.at(-1).messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));

test('a page arrives as readable text with its source and no cookies, and a redirect cannot reach an unlisted address', async () => {
  await inOptions('web', async () => {
    await options.getByRole('textbox', { name: 'Domains the copilot may open' }).fill(site.host);
    await options.getByRole('button', { name: 'Save changes' }).click();
    await options.getByRole('status').getByText('Saved').waitFor();
  });
  const [moved, leaving] = ['/article', unlisted.url].map((to) => `${site.url}/go?to=${to}`);
  copilot.model.play(together(call('open_page', { url: moved }), call('open_page', { url: leaving })), 'Read.');
  const turn = await copilot.ask(`See ${moved} and ${leaving}.`, 'approve');
  const [article, refusal] = lastResults();
  expect(article).toContain(`Source: ${site.url}/article\nTitle: Timeouts\n## Causes\nA timeout means`);
  expect(article).toContain(`- Raise [the limit](${site.url}/limits)\n\`\`\`\ntimeout: 60\n  unit: s\n\`\`\``);
  expect(article).not.toMatch(/Site menu|Unseen words|fetch/);
  expect(refusal).toContain(`${unlisted.host} is a private address`);
  expect(unlisted.received).toEqual([]);
  expect(site.received.map(({ url }) => url.split('?')[0]).sort()).toEqual(['/article', '/go', '/go']);
  expect(site.received.flatMap(({ headers }) => headers.cookie ?? [])).toEqual([]);
  expect(turn.cards).toEqual([expect.stringContaining('The browser will ask you to allow this site')]);
});

test("the reference server is added in Settings, and answers before and after the extension's worker restarts", async () => {
  await inOptions('mcp servers', async () => {
    await addServer('Everything', reference.url, 'none');
    await options.getByRole('button', { name: 'Test connection' }).click();
    await options.getByText(/Connected: \d+ tools/).waitFor();
  });
  copilot.model.play(read('everything:get-sum', { body: { a: 2, b: 40 } }), ({ result }) => result);
  expect((await copilot.ask('Add them.')).reply).toContain('42');
  await copilot.killWorker();
  expect((await copilot.ask('Again.')).reply).toContain('42');
});

test("a read that carries the console's text asks, until its server is allowed, and again once that is taken back", async () => {
  const { model, page } = copilot;
  const echo = read('everything:echo', { body: { message: 'Why is backup slow?' } });
  model.play(read('GET /api/jobs'), echo, 'Asked.');
  expect((await copilot.ask('Look it up.')).cards).toEqual([expect.stringMatching(/“backup”.*Why is backup slow/s)]);
  const allow = findPanel(page).getByRole('button', { name: 'Always allow Everything' });
  await expect.poll(() => allow.isEnabled()).toBe(true);
  for (const colorScheme of process.env.SCREENSHOTS ? ['dark', 'light'] : []) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/disclosure-${colorScheme}.png` });
  }
  await allow.click();
  await findPanel(page).getByText('Asked.').waitFor();
  expect(await copilot.ask('Once more.')).toMatchObject({ status: 'finished', cards: [] });
  await inOptions('mcp servers', async () => {
    await sees(options, 'Always allowed');
    await expectAccessible(options, 'always-allowed');
    await press(options, 'Ask again');
    await options.getByText('Always allowed').waitFor({ state: 'detached' });
  });
  expect((await copilot.ask('And again.', 'reject')).cards).toHaveLength(1);
});

test('a server is signed in to by OAuth, and its card is approved in a window while the page covers the panel', async () => {
  tracker.reset({ token: 'not-issued-yet' });
  await inOptions('mcp servers', async () => {
    await addServer('Tracker', tracker.url, 'oauth');
    await options.getByRole('button', { name: 'Sign in' }).click();
    await options.getByText('Signed in', { exact: true }).waitFor();
  });
  const { page, browser } = copilot;
  copilot.model.play(write('tracker:create_ticket', { body: { title: 'Backup is late' } }), 'Filed.');
  expect((await copilot.ask('File it.')).cards[0]).toMatch(/Tracker.*create_ticket.*Backup is late/s);
  const panel = findPanel(page);
  const approve = panel.locator('[data-decision=approve]');
  await expect.poll(() => approve.isEnabled()).toBe(true);

  await page.evaluate(() => {
    const cover = Object.assign(document.createElement('div'), {
      popover: 'manual',
      textContent: 'A notice of the console',
    });
    cover.style.cssText = 'inset: 120px 0 auto auto; padding: 40px; pointer-events: none';
    document.body.appendChild(cover).showPopover();
  });
  const review = panel.getByRole('button', { name: 'Review in a window' });
  await review.waitFor();
  expect(await approve.count()).toBe(0);
  const [window] = await Promise.all([browser.context.waitForEvent('page'), review.click()]);
  expect(tracker.calls).toEqual([]);
  await window.locator('[data-decision=approve]').click({ noWaitAfter: true });
  await panel.getByText('Filed.').waitFor();
  expect(tracker.calls).toEqual([['create_ticket', { title: 'Backup is late' }]]);
  await expect.poll(() => window.isClosed()).toBe(true);
});
