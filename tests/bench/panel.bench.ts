import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { connectModel, enableConsole } from '../../cli/browser/extension.ts';
import { findBrowser } from '../../cli/browser/find-browser.ts';
import { browserArguments, UNWANTED_ARGUMENTS } from '../../cli/browser/launch.ts';
import { askInPanel, findPanel, followRun, openPanel, typeMessage } from '../../cli/browser/panel.ts';
import { EXTENSION_PATH } from '../../cli/paths.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { median } from './median.ts';

const OPENINGS = 15;
const TOKENS = 150;
const REPLY =
  'The job **backup** failed at `step_load`.\n\n| Job | State |\n|-|-|\n| backup | late |\n| report | done |';

async function repeat(times, measure) {
  const values = [];
  while (values.length < times) values.push(await measure());
  return values;
}

/** The production build, and beside its panel an empty page to compare it with. */
async function launchWithEmptyPage(folder) {
  await cp(EXTENSION_PATH, folder, { recursive: true });
  const manifest = JSON.parse(await readFile(join(folder, 'manifest.json'), 'utf8'));
  manifest.web_accessible_resources[0].resources.push('empty.html');
  await writeFile(join(folder, 'manifest.json'), JSON.stringify(manifest));
  await writeFile(join(folder, 'empty.html'), '<!doctype html><main></main>');
  const context = await chromium.launchPersistentContext('', {
    executablePath: await findBrowser(),
    ignoreDefaultArgs: UNWANTED_ARGUMENTS,
    args: browserArguments(true).map((argument) => argument.replace(EXTENSION_PATH, folder)),
  });
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker'));
  return { context, worker, extensionId: new URL(worker.url()).host };
}

/** Runs in every frame: notes the key press, and the frame in which `<main>` is first drawn. */
function noteTimes(emptyUrl) {
  const now = () => performance.timeOrigin + performance.now();
  const onKey = ({ key }) => {
    globalThis.pressedAt = now();
    if (key === 'e') document.body.append(Object.assign(document.createElement('iframe'), { src: emptyUrl }));
  };
  addEventListener('keydown', onKey, true);
  globalThis.appears = (selector) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        document.body.getBoundingClientRect();
        resolve(now());
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  globalThis.shownAt = appears('main');
}

async function timeOpening({ context }, url, key, file) {
  const page = await context.newPage();
  await page.goto(url);
  await page.locator('studio-copilot').waitFor({ state: 'attached' });
  const isWanted = (frame) => frame.url().endsWith(file);
  const loading = page.frames().find(isWanted) ?? page.waitForEvent('framenavigated', isWanted);
  await page.keyboard.press(key);
  const elapsed = (await (await loading).evaluate('shownAt')) - (await page.evaluate('pressedAt'));
  await page.close();
  return elapsed;
}

/** Runs in the worker: copies the first conversation `count` times, each with its first turn `turns` times over. */
export async function plant({ title, count, turns }) {
  const done = (request, event = 'success') => new Promise((resolve) => request.addEventListener(event, resolve));
  const opening = indexedDB.open('studio-copilot');
  await done(opening);
  const transaction = opening.result.transaction(['conversations', 'events'], 'readwrite');
  const [conversations, events] = ['conversations', 'events'].map((name) => transaction.objectStore(name));
  if (!globalThis.original) {
    const reads = [conversations.getAll(), events.getAll()];
    await done(reads[1]);
    globalThis.original = reads.map(({ result }) => result);
  }
  const [[row], turn] = globalThis.original;
  for (let copy = 0; copy < count; copy++) {
    const id = crypto.randomUUID();
    const eventCount = turns * turn.length;
    conversations.put({ ...row, id, title, eventCount, updatedAt: Date.now() - copy * 60_000 });
    for (let seq = 0; seq < eventCount; seq++) {
      const runId = `${id} ${Math.floor(seq / turn.length)}`;
      events.put({ ...turn[seq % turn.length], conversationId: id, seq, runId });
    }
  }
  await done(transaction, 'complete');
}

async function timeHistory(page) {
  await page.reload();
  const panel = await openPanel(page);
  await panel.locator('main').waitFor();
  const elapsed = await panel.evaluate(async () => {
    const shownAt = appears('.history-row');
    const pressedAt = performance.timeOrigin + performance.now();
    document.querySelector('[aria-label="Chat history"]').click();
    return (await shownAt) - pressedAt;
  });
  await panel.getByRole('button', { name: 'Chat history' }).click();
  return elapsed;
}

/** The processor time that the panel's own thread spends on each token of one reply, and its heap afterwards. */
async function costOfToken(page, title) {
  const panel = findPanel(page);
  await panel.getByRole('button', { name: 'Chat history' }).click();
  await panel.locator('.history-open', { hasText: title }).click();
  await panel.locator('[data-reply]').first().waitFor();
  const devtools = await page.context().newCDPSession(panel);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const metric = async (wanted) =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === wanted).value;
  const runBefore = await typeMessage(page, 'Go on');
  await panel.locator('[data-streaming]').waitFor();
  const before = await metric('TaskDuration');
  await panel.locator('[data-streaming]').waitFor({ state: 'detached' });
  const cost = (((await metric('TaskDuration')) - before) * 1000) / TOKENS;
  await followRun(page, runBefore);
  const heap = (await metric('JSHeapUsedSize')) / 1e6;
  await devtools.detach();
  return { cost, heap };
}

async function measure(browser, site, model) {
  const { context, worker, extensionId } = browser;
  await context.addInitScript(noteTimes, `chrome-extension://${extensionId}/empty.html`);
  await connectModel(browser, model.endpoint);
  const page = await context.newPage();
  await page.goto(site.url);
  await enableConsole(browser, page);
  const openings = await repeat(OPENINGS, async () => ({
    empty: await timeOpening(browser, site.url, 'e', '/empty.html'),
    panel: await timeOpening(browser, site.url, 'Control+/', '/panel.html'),
  }));
  const [empty, opening] = ['empty', 'panel'].map((name) => median(openings.map((times) => times[name])));

  await openPanel(page);
  model.play(REPLY);
  await askInPanel(page, 'Why did the backup fail?');
  await worker.evaluate(plant, { title: 'Short', count: 1, turns: 10 });
  await worker.evaluate(plant, { title: 'Long', count: 1, turns: 1000 });
  model.play({ text: 'token '.repeat(TOKENS), tokenMs: 20 });
  const replies = await repeat(3, async () => [await costOfToken(page, 'Short'), await costOfToken(page, 'Long')]);
  const [short, long] = [0, 1].map((which) => median(replies.map((pair) => pair[which].cost)));

  await worker.evaluate(plant, { title: 'Earlier', count: 97, turns: 1 });
  const few = median(await repeat(5, () => timeHistory(page)));
  await worker.evaluate(plant, { title: 'Earlier', count: 9900, turns: 1 });
  const many = median(await repeat(5, () => timeHistory(page)));
  return [
    { measure: 'ms for an empty extension iframe to open', value: empty },
    { measure: '× that for the panel, ready to use', value: opening / empty, atMost: 3 },
    { measure: 'ms for the history to open with 100 conversations', value: few },
    { measure: '× that with 10,000', value: many / few, atMost: 2 },
    { measure: 'ms of the panel’s thread for a streamed token after 20 messages', value: short },
    { measure: '× that after 2,000', value: long / short, atMost: 2 },
    {
      measure: 'MB of heap after 2,000 messages',
      value: Math.max(...replies.map(([, { heap }]) => heap)),
      atMost: 100,
    },
  ];
}

export async function run() {
  const folder = await mkdtemp(join(tmpdir(), 'studio-copilot-bench-'));
  const [browser, site, model] = await Promise.all([
    launchWithEmptyPage(folder),
    startPlainConsole(),
    startScriptedModel(),
  ]);
  try {
    return await measure(browser, site, model);
  } finally {
    await browser.context.close();
    await Promise.all([site.close(), model.close(), rm(folder, { recursive: true })]);
  }
}
