import { enableConsole } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { startBareConsole } from '../support/bare-console.ts';
import { median } from './median.ts';

const REQUESTS = 1000;
const ROUNDS = 6;
/** Long enough for what was heard to be stored, and for the watcher to be listening again after a flood. */
const STORED_MS = 4500;

/** Runs in the page. Six at a time, as a browser sends them, over ten routes and ever new ids. */
async function makeRequests([count, first]) {
  const parts = ['log', 'steps', 'tests', 'files', 'notes', 'owners', 'inputs', 'outputs', 'timing', 'costs'];
  const startedAt = performance.now();
  let next = 0;
  const lane = async () => {
    while (next < count) await window.api(`/builds/${first + next}/${parts[next++ % parts.length]}?tail=${next}`);
  };
  await Promise.all(Array.from({ length: 6 }, lane));
  return performance.now() - startedAt;
}

/** Runs in the worker. */
async function storedLength() {
  const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await settled(indexedDB.open('studio-copilot'));
  const rows = await settled(database.transaction('cache').objectStore('cache').getAll());
  return JSON.stringify([rows, await chrome.storage.session.get()]).length;
}

export async function run() {
  process.env.PLAYWRIGHT_DISABLE_SERVICE_WORKER_NETWORK = '1';
  const [watched, unwatched] = await Promise.all([startBareConsole(), startBareConsole()]);
  const browser = await launchBrowser({ loopbackOnly: true });
  try {
    const pages = { watched: await browser.context.newPage(), unwatched: await browser.context.newPage() };
    await Promise.all([pages.watched.goto(watched.url), pages.unwatched.goto(unwatched.url)]);
    await enableConsole(browser, pages.watched);
    const times = { watched: [], unwatched: [] };
    const stored = [];
    for (let round = 0; round < ROUNDS; round++) {
      // Whichever goes first is slower, so they take turns at it.
      for (const [name, page] of round % 2 ? Object.entries(pages) : Object.entries(pages).reverse()) {
        await page.bringToFront();
        times[name].push(await page.evaluate(makeRequests, [REQUESTS, (round + 1) * 10_000]));
      }
      await pages.watched.waitForTimeout(STORED_MS);
      stored.push(await browser.context.serviceWorkers()[0].evaluate(storedLength));
    }
    return [
      { measure: 'ms for 1,000 requests on a site that is not enabled', value: median(times.unwatched) },
      { measure: 'ms for 1,000 requests on a watched console', value: median(times.watched) },
      {
        measure: 'watched against not enabled',
        value: median(times.watched) / median(times.unwatched),
        atMost: 1.05,
      },
      { measure: 'characters stored after 1,000 requests on ten routes', value: stored[0] },
      { measure: 'stored after 6,000 requests against 1,000', value: stored.at(-1) / stored[0], atMost: 1.05 },
    ];
  } finally {
    await Promise.all([browser.context.close(), watched.close(), unwatched.close()]);
  }
}
