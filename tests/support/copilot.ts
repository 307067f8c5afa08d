import { enableConsole, turnOffShippedProfiles } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { askInPanel, openPanel, waitForPanel } from '../../cli/browser/panel.ts';
import { visit } from '../../cli/browser/visit.ts';
import { startScriptedModel } from './scripted-model.ts';

// A shorter wait makes a failing test fail sooner.
const WAIT_MS = Number(process.env.BROWSER_WAIT_MS ?? 30_000);

/** The production extension on a console, with a scripted model and the panel open. */
export async function startCopilot(url, { signIn, profilePath, shippedProfiles = true } = {}) {
  const model = await startScriptedModel();
  const browser = await launchBrowser({ loopbackOnly: true, profilePath });
  const page = browser.context.pages()[0] ?? (await browser.context.newPage());
  if (!shippedProfiles) await turnOffShippedProfiles(browser);
  await signIn?.(page);
  await page.goto(url);
  await enableConsole(browser, page, model.endpoint);
  await openPanel(page);
  browser.context.setDefaultTimeout(WAIT_MS);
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
    /** Shows the conversation of the first toolbar tab. */
    async openFirstTab() {
      const isToolbar = (frame) => frame.url().endsWith('#toolbar');
      const toolbar =
        copilot.page.frames().find(isToolbar) ?? (await copilot.page.waitForEvent('framenavigated', isToolbar));
      await toolbar.locator('.conversation-tab').first().click();
      return waitForPanel(copilot.page);
    },
    async close() {
      await copilot.browser.context.close();
      await model.close();
    },
  };
  return copilot;
}
