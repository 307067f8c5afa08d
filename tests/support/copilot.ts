import { connectModel, enableConsole } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { askInPanel, openPanel } from '../../cli/browser/panel.ts';
import { startScriptedModel } from './scripted-model.ts';

/** The production extension on a console, with a scripted model and the panel open. */
export async function startCopilot(url, { signIn, profilePath } = {}) {
  const model = await startScriptedModel();
  const browser = await launchBrowser({ loopbackOnly: true, profilePath });
  await connectModel(browser, model.endpoint);
  const page = await browser.context.newPage();
  await signIn?.(page);
  await page.goto(url);
  await enableConsole(browser, page);
  await openPanel(page);
  return {
    model,
    browser,
    page,
    ask: (text, decision) => askInPanel(page, text, decision),
    async killWorker() {
      const devtools = await browser.context.newCDPSession(page);
      await devtools.send('ServiceWorker.enable');
      await devtools.send('ServiceWorker.stopAllWorkers');
      await devtools.detach();
    },
    async close() {
      await browser.context.close();
      await model.close();
    },
  };
}
