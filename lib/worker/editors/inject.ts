import { browser } from 'wxt/browser';
import type { CallScript } from '../../connections/editor/page-script.ts';
import type { PageScript } from '../../domain/editor-page.ts';
import { Failure } from '../../domain/failure.ts';
import { containsUrl, type Installation } from '../../domain/installation.ts';

const PATIENCE_MS = 8000;
/** Only the page's own world can reach a code editor's object. Nothing there can reach the extension. */
const WORLDS = { 'copilot-bridge': 'ISOLATED', 'copilot-forms': 'MAIN', 'copilot-screen': 'ISOLATED' } as const;

/** Runs in the page, which may have moved to another site since the worker looked. */
function callInPage(name: string, origin: string, call: string): unknown {
  return location.origin === origin ? Reflect.get(globalThis, Symbol.for(name))?.(call) : null;
}

export function within<Value>(milliseconds: number, work: Promise<Value>): Promise<Value | undefined> {
  return Promise.race([work, new Promise<undefined>((resolve) => setTimeout(resolve, milliseconds))]);
}

/** A script that enters the page only when it is called. */
export function pageScript(name: PageScript, tabId: number, installation: Installation): CallScript {
  const where = { target: { tabId }, world: WORLDS[name] };
  async function run(call: string): Promise<unknown> {
    const tab = await browser.tabs.get(tabId).catch(() => undefined);
    if (!tab?.url || !containsUrl(installation, tab.url)) {
      throw new Failure('unreachable', `The tab has been closed or has left ${installation.name}.`);
    }
    await browser.scripting.executeScript({ ...where, files: [`/${name}.js`] });
    const args: [string, string, string] = [name, installation.origin, call];
    return (await browser.scripting.executeScript({ ...where, func: callInPage, args }))[0]?.result;
  }
  return (call) => within(PATIENCE_MS, run(call));
}
