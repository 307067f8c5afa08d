import { connectModel, enableConsole } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { askInPanel, openPanel } from '../../cli/browser/panel.ts';
import { visit } from '../../cli/browser/visit.ts';
import { startScriptedModel } from './scripted-model.ts';

/** The production extension on a console, with a scripted model and the panel open. */
export async function startCopilot(url, { signIn, profilePath } = {}) {
  const model = await startScriptedModel();
  const browser = await launchBrowser({ loopbackOnly: true, profilePath });
  await connectModel(browser, model.endpoint);
  const page = browser.context.pages()[0] ?? (await browser.context.newPage());
  await signIn?.(page);
  await page.goto(url);
  await enableConsole(browser, page);
  await openPanel(page);
  const copilot = {
    model,
    browser,
    page,
    ask: (text, decision) => askInPanel(copilot.page, text, decision),
    async killWorker() {
      const devtools = await copilot.browser.context.newCDPSession(copilot.page);
      await devtools.send('ServiceWorker.enable');
      await devtools.send('ServiceWorker.stopAllWorkers');
      await devtools.detach();
    },
    /** Needs a `profilePath`. Afterwards `browser` and `page` are the new ones, on the same screen. */
    async restartBrowser() {
      const screen = copilot.page.url();
      await copilot.browser.context.close();
      copilot.browser = await launchBrowser({ loopbackOnly: true, profilePath });
      copilot.page = await visit(copilot.browser, new URL(screen));
    },
    async close() {
      await copilot.browser.context.close();
      await model.close();
    },
  };
  return copilot;
}
