import { setTimeout as sleep } from 'node:timers/promises';
import { findPanel } from '../../cli/browser/panel.ts';
import { seededConsole } from '../consoles/servers/start.ts';
import { startCopilot } from '../support/copilot.ts';
import { FAILED_RUN, startTestStudio } from '../support/studio.ts';
import { median } from './median.ts';

const ROUNDS = 15;
const NETWORK_MS = 100;

/** Runs in the panel: from the key's input to the list holding a match. */
function watchList() {
  window.listTime = new Promise((resolve) => {
    let typedAt;
    addEventListener('input', ({ timeStamp }) => (typedAt = timeStamp), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      if (!document.querySelector('#mentions [role=option]')) return;
      observer.disconnect();
      document.body.getBoundingClientRect();
      resolve(performance.now() - typedAt);
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
}

/** Runs in the console's page: the same requests, side by side. */
async function askConsole(requests) {
  const startedAt = performance.now();
  const headers = { 'content-type': 'application/json' };
  await Promise.all(
    requests.map(async ({ url, method, body }) => (await fetch(url, { method, body, headers })).text()),
  );
  return performance.now() - startedAt;
}

/** Runs in the worker: the requests of the next search. */
function recordRequests() {
  const plain = fetch;
  globalThis.recorded = [];
  globalThis.fetch = (url, init = {}) => {
    recorded.push({ url: String(url), method: init.method, body: init.body });
    return plain(url, init);
  };
}

async function measure(name, url, typed, options) {
  const { page, browser, close } = await startCopilot(url, options);
  try {
    const panel = findPanel(page);
    const composer = panel.getByRole('textbox', { name: 'Message' });
    const search = async () => {
      await composer.fill('');
      await sleep(200);
      await panel.evaluate(watchList);
      await composer.fill(typed);
      return panel.evaluate(() => window.listTime);
    };
    await search();
    const [worker] = browser.context.serviceWorkers();
    await worker.evaluate(recordRequests);
    await search();
    const requests = await worker.evaluate(() => recorded);
    const [ours, bare] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await search());
      await sleep(200);
      bare.push(await page.evaluate(askConsole, requests));
    }
    return [
      { measure: `ms for ${name} to answer the ${requests.length} requests`, value: median(bare) },
      { measure: 'ms from typing to the matches', value: median(ours) },
      { measure: `matches against ${name}'s own time`, value: median(ours) / median(bare), atMost: 1.5 },
    ];
  } finally {
    await close();
  }
}

export async function run() {
  process.env.PLAYWRIGHT_DISABLE_SERVICE_WORKER_NETWORK = '1';
  const [studio, prefect] = await Promise.all([startTestStudio(), seededConsole('prefect')]);
  try {
    studio.intercept(({ url }) => (url.startsWith('/api/') ? sleep(NETWORK_MS) : undefined));
    return [
      ...(await measure(`a Studio ${NETWORK_MS} ms away`, studio.url + FAILED_RUN, '@sup', { signIn: studio.signIn })),
      ...(await measure('a local Prefect', `${prefect.url}/flows`, '@or')),
    ];
  } finally {
    await Promise.all([studio.close(), prefect.stop()]);
  }
}
