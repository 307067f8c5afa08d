import { askInPanel, findPanel, openPanel, typeMessage } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { median } from './median.ts';
import { plant } from './panel.bench.ts';

const ROWS = 5000;
/** The scripted model ends a token at a space, so each row is one. */
const TABLE = `|Run|Job|State|Seconds|\n|-|-|-|-:|\n${Array.from({ length: ROWS }, (_, row) => `|run-${1000 + row}|nightly-backup|**failed**|${row % 97}|`).join('\n')}`;
const REPLY = 'The job backup failed at step_load, because the disk of the warehouse was full. '.repeat(5);

/** Runs in the panel: from the key to the answer, for a word that no conversation holds, so that all are searched. */
async function timeQuery(query) {
  const field = document.querySelector('[type=search]');
  const list = document.querySelector('.history-list');
  const startedAt = performance.now();
  await new Promise((resolve) => {
    new MutationObserver(() => list.textContent.includes(`“${query}”`) && resolve()).observe(list, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    field.value = query;
    field.dispatchEvent(new Event('input', { bubbles: true }));
  });
  list.getBoundingClientRect();
  return performance.now() - startedAt;
}

/** Each round is a fresh page. The first also builds the stored texts. */
async function timeSearches(page) {
  const rounds = [];
  while (rounds.length < 6) {
    await page.reload();
    const panel = await openPanel(page);
    await panel.locator('main').waitFor();
    await panel.getByRole('button', { name: 'Chat history' }).click();
    await panel.locator('.history-row').first().waitFor();
    rounds.push([await panel.evaluate(timeQuery, 'zebra'), await panel.evaluate(timeQuery, 'zebras')]);
    await panel.getByRole('button', { name: 'Chat history' }).click();
  }
  const [[building], ...later] = rounds;
  return { building, first: median(later.map(([first]) => first)), next: median(later.map(([, next]) => next)) };
}

/** The share of the time, from Enter to the finished reply, in which the panel's thread is running any task at all. */
async function busyShare({ page, model }) {
  const panel = findPanel(page);
  await panel.getByRole('button', { name: 'New conversation' }).click();
  await panel.locator('main:not([data-run-id])').waitFor();
  model.play({ text: TABLE, tokenMs: 2 });
  const devtools = await page.context().newCDPSession(panel);
  await devtools.send('Performance.enable');
  const read = async () =>
    Object.fromEntries((await devtools.send('Performance.getMetrics')).metrics.map(({ name, value }) => [name, value]));
  const before = await read();
  await typeMessage(page, 'List the runs');
  await panel.locator('.reply table').waitFor({ timeout: 120_000 });
  const after = await read();
  return (100 * (after.TaskDuration - before.TaskDuration)) / (after.Timestamp - before.Timestamp);
}

export async function run() {
  const site = await startPlainConsole();
  const copilot = await startCopilot(site.url);
  try {
    const { page, model, browser } = copilot;
    const [worker] = browser.context.serviceWorkers();
    model.play(REPLY);
    await askInPanel(page, 'Why did the backup fail?');
    await worker.evaluate(plant, { title: 'Earlier', count: 499, turns: 1 });
    const few = await timeSearches(page);
    await worker.evaluate(plant, { title: 'Earlier', count: 4500, turns: 1 });
    const many = await timeSearches(page);
    return [
      { measure: 'ms for a first search of 500 conversations', value: few.first },
      { measure: '× that for 5,000', value: many.first / few.first, atMost: 10 },
      { measure: 'ms for each further key, with 5,000', value: many.next },
      { measure: 'ms to index 4,500 conversations, once', value: many.building },
      {
        measure: '% of the time that a streamed table of 5,000 rows blocks the panel',
        value: await busyShare(copilot),
        atMost: 15,
      },
    ];
  } finally {
    await Promise.all([copilot.close(), site.close()]);
  }
}
