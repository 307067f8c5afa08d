import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { allowSite } from '../../cli/browser/extension.ts';
import { parseProfile } from '../../lib/profiles/parse-profile.ts';
import { BEARER, startBareConsole } from '../support/bare-console.ts';
import { startCopilot } from '../support/copilot.ts';
import { call, read, write } from '../support/scripted-model.ts';
import { confirm, expectAccessible, openExtensionPage, openPopup, press, sees } from '../support/settings-pages.ts';

const LOG = 'GET /api/v1/teams/{team_id}/builds/{build_id}/log';
const PLANTED = `<img alt="" src="/open/by-image"><link rel="prefetch" href="/open/by-link">
  <iframe title="Note" srcdoc="<script>fetch('/open/by-frame')</script>"></iframe>
  <script>fetch('/api/v1/picture'); fetch('/teams/by-hover'); fetch('/missing'); navigator.sendBeacon('/open/by-beacon')</script>`;

let site;
let other;
let copilot;
async function turn(reply, decision = 'reject') {
  let seen;
  copilot.model.play(reply, (given) => {
    seen = given;
    return 'Done.';
  });
  return { ...(await copilot.ask('Go ahead.', decision)), ...seen };
}
const listed = async () => (await turn(call('list_operations', { kind: 'read' }))).result;
const openSettings = () =>
  openExtensionPage(copilot.browser, `options.html#/installations/${encodeURIComponent(site.url)}/learned`);
const stored = (page) =>
  page.evaluate(async () => {
    const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await settled(indexedDB.open('studio-copilot'));
    const rows = (name) => settled(database.transaction(name).objectStore(name).getAll());
    const all = await Promise.all([...database.objectStoreNames].map(rows));
    const [cache, session] = [await rows('cache'), await chrome.storage.session.get()];
    return { all: JSON.stringify(all), cache: JSON.stringify(cache), session: JSON.stringify(session) };
  });

beforeAll(async () => {
  [site, other] = await Promise.all([
    startBareConsole(PLANTED),
    startBareConsole('<input name="note" aria-label="Note">'),
  ]);
  copilot = await startCopilot(`${site.url}/teams/payments/builds/nightly-4`);
});
afterAll(() => Promise.all([copilot?.close(), site?.close(), other?.close()]));

test('enabling reloads the page once, and the first message can repeat what the screen read', async () => {
  const { request, result, cards } = await turn(read('GET /api/v1/teams/search-team/builds/nightly-5/log'));
  expect(site.state.changes).toHaveLength(2);
  const message = request.messages.findLast(({ role }) => role === 'user').content;
  expect(message.match(/^read .*/gm).slice(0, 2)).toEqual([
    `read ${LOG}: parameters {"path":{"team_id":"payments","build_id":"nightly-4"},"query":{"tail":"20"}}`,
    'read POST /api/v1/builds/search: body {"state":"failed"}',
  ]);
  expect(cards).toEqual([]);
  expect(result).toContain('/teams/search-team/builds/nightly-5/log');
  expect(result).toContain('disk quota exceeded');
  for (const secret of [BEARER, site.state.shield])
    expect(JSON.stringify(copilot.model.requests)).not.toContain(secret);
});

test("nothing is learned from an image, a link, a frame or another origin's page", async () => {
  await allowSite(copilot.browser, other.url);
  const elsewhere = await copilot.browser.context.newPage();
  await elsewhere.goto(other.url);
  await elsewhere.evaluate((url) => fetch(`${url}/open/by-stranger`, { mode: 'no-cors' }), site.url);
  await elsewhere.close();
  expect(site.received.map(({ url }) => url)).toEqual(
    expect.arrayContaining(['image', 'frame', 'beacon', 'stranger'].map((way) => `/open/by-${way}`)),
  );
  const result = await listed();
  expect(result).toContain(LOG);
  expect(result).not.toMatch(/by-|picture|missing/);
  expect((await turn(read('GET /open/by-image'))).result).toContain('There is no operation');
});

test('a learned write always asks, and is signed with the cookie as it now is', async () => {
  const change = write('POST /api/v1/views', { body: { build: 'nightly-9' } });
  expect((await turn(change)).cards).toHaveLength(1);
  expect(site.state.changes).toHaveLength(2);
  site.state.shield = 'second/Shield+9377';
  await copilot.browser.context.addCookies([
    { url: site.url, name: 'shield', value: encodeURIComponent(site.state.shield) },
  ]);
  await turn(change, 'approve');
  expect(site.state.changes).toContain('POST /api/v1/views {"build":"nightly-9"}');
});

test('the request that wakes a dead worker is learned', async () => {
  const settings = await openSettings();
  await sees(settings, LOG);
  await copilot.page.goto(site.url);
  await copilot.page.bringToFront();
  await copilot.page.waitForTimeout(1000);
  await copilot.killWorker();
  await copilot.page.evaluate("api('/builds/31/steps')");
  await expect
    .poll(async () => (await stored(settings)).cache, { timeout: 10_000 })
    .toContain('/builds/{build_id}/steps');
  await settings.close();
});

test('the settings show what was learned, and the person can correct, export and forget it', async () => {
  const settings = await openSettings();
  await sees(settings, 'x-guard, from the cookie shield');
  const { all, cache, session } = await stored(settings);
  expect(cache).not.toMatch(/payments|nightly|failed|somebody/);
  expect(all).not.toMatch(new RegExp(`${BEARER}|Shield`));
  expect(session).toContain(BEARER);

  await settings.getByLabel(`Access of ${LOG}`).selectOption('hidden');
  await sees(settings, 'Set by you');
  await expectAccessible(settings, 'learned');
  const [file] = await Promise.all([settings.waitForEvent('download'), press(settings, 'Export as a draft profile')]);
  const draft = parseProfile(await readFile(await file.path(), 'utf8'));
  expect(draft.routes[LOG].query).toEqual({ tail: { type: 'string' } });
  expect(draft.operations).toContainEqual({ match: [LOG], access: 'hidden' });
  await copilot.page.bringToFront();
  expect((await turn(read('GET /api/v1/teams/payments/builds/nightly-4/log'))).result).toContain(
    'There is no operation',
  );

  await settings.bringToFront();
  await confirm(settings, 'Forget all');
  await sees(settings, 'Nothing yet');
  expect((await stored(settings)).session).not.toContain(BEARER);
  await settings.close();
});

test('a page with typed text is not reloaded until the person says so', async () => {
  const page = await copilot.browser.context.newPage();
  await page.goto(`${other.url}/teams/payments/builds/7`);
  await page.getByLabel('Note').pressSequentially('Half a thought');
  await page.getByLabel('Note').blur();
  const popup = await openPopup(copilot.browser, other.url);
  // Enabling searches the site for a document.
  popup.setDefaultTimeout(40_000);
  await press(popup, 'Enable on this site');
  await sees(popup, 'Save what you have typed');
  await expectAccessible(popup, 'reload-offer');
  expect(await page.getByLabel('Note').inputValue()).toBe('Half a thought');
  await Promise.all([page.waitForEvent('load'), press(popup, 'Reload')]);
  expect(await page.getByLabel('Note').inputValue()).toBe('');
  await popup.getByText('Save what you have typed').waitFor({ state: 'hidden' });
});
