import { findPanel } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { read } from '../support/scripted-model.ts';
import { FAILED_RUN, startTestStudio } from '../support/studio.ts';
import { median } from './median.ts';

const TURNS = 7;
const tokenMs = 10;
const ANSWER_TOKENS = 120;
const parameters = { path: { projectId: 'production', runId: 'run-1042' } };
const RUN = '/runs/run-1042';

function watchTurn(lastWord) {
  window.turnTime = new Promise((resolve) => {
    let pressedAt;
    addEventListener('keydown', ({ timeStamp }) => (pressedAt = timeStamp), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      if (!document.querySelector('main').textContent.includes(lastWord)) return;
      observer.disconnect();
      // A new resize observer is called just before the next paint, even from within the frame that is being drawn.
      const beforePaint = new ResizeObserver(() => {
        beforePaint.disconnect();
        setTimeout(() => resolve(performance.now() - pressedAt));
      });
      beforePaint.observe(document.body);
    });
    observer.observe(document.body, { childList: true, characterData: true, subtree: true });
  });
}

/** The same three model requests and two reads, with nothing in between. */
async function bareTurn(model, studio, requests) {
  const startedAt = performance.now();
  for (const [round, request] of requests.entries()) {
    await (
      await fetch(`${model.endpoint.baseUrl}/chat/completions`, { method: 'POST', body: JSON.stringify(request) })
    ).text();
    if (round < 2) await studio.call('owner', `GET ${round === 0 ? RUN : `${RUN}/logs`}`);
  }
  return performance.now() - startedAt;
}

export async function run() {
  // Otherwise the debugger copies every request and streamed chunk of the worker, which a person's browser does not.
  process.env.PLAYWRIGHT_DISABLE_SERVICE_WORKER_NETWORK = '1';
  const studio = await startTestStudio();
  const copilot = await startCopilot(studio.url + FAILED_RUN, { signIn: studio.signIn });
  const panel = findPanel(copilot.page);
  for (const page of copilot.browser.context.pages()) if (page !== copilot.page) await page.close();
  const [ours, bare] = [[], []];
  try {
    for (let turn = 0; turn < TURNS; turn++) {
      const lastWord = `finis${'h'.repeat(turn + 1)}ed`;
      copilot.model.play(
        { ...read('getRun', { parameters }), tokenMs },
        { ...read('getRunLogs', { parameters }), tokenMs },
        { text: `${'word '.repeat(ANSWER_TOKENS - 1)}${lastWord}.`, tokenMs },
      );
      const composer = panel.getByRole('textbox', { name: 'Message' });
      await composer.fill('Why did this fail?');
      await panel.evaluate(watchTurn, `word ${lastWord}`);
      await composer.press('Enter');
      ours.push(await panel.evaluate(() => window.turnTime));
      await panel.locator('main[data-run-status=finished]').waitFor();
      bare.push(await bareTurn(copilot.model, studio, [...copilot.model.requests]));
    }
    return [
      { measure: 'ms for a bare fetch loop, three rounds at 100 tokens a second', value: median(bare) },
      { measure: '× that time from Enter to the last painted token', value: median(ours) / median(bare), atMost: 1.1 },
    ];
  } finally {
    await copilot.close();
    await studio.close();
  }
}
