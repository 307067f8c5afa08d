import { inNewPage } from '../../cli/browser/extension.ts';
import { findPanel, openPanel } from '../../cli/browser/panel.ts';

/** Asks of the worker what the options page asks when the person changes how a console is attached. */
export async function changeConsole({ browser, page }, installationId, change) {
  const { problem } = await inNewPage(browser, '/options.html', (options) =>
    options.evaluate((message) => chrome.runtime.sendMessage(message), {
      type: 'change_console',
      installationId,
      change,
    }),
  );
  if (problem) throw new Error(problem.message);
  await page.bringToFront();
}

/** Loads a page of the console and opens an empty conversation there. */
export async function startAfresh({ page }, url) {
  await page.goto(url);
  const panel = await openPanel(page);
  if (await panel.locator('main').getAttribute('data-run-id')) {
    await panel.getByRole('button', { name: 'New conversation' }).click();
    await panel.locator('[data-run]').first().waitFor({ state: 'detached' });
  }
}

export async function shownProblem({ page }) {
  const texts = await findPanel(page)
    ?.locator('[data-problem]')
    .allInnerTexts()
    .catch(() => []);
  return texts?.join() ?? '';
}
