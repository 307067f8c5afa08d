import { parseArgs } from 'node:util';
import getPort from 'get-port';
import type { Page } from 'playwright-core';
import { startStudio } from '../demo/server.ts';
import type { ConversationEvent } from '../lib/domain/events.ts';
import { enableConsole } from './browser/extension.ts';
import type { ExtensionBrowser } from './browser/launch.ts';
import { askInPanel, openPanel } from './browser/panel.ts';
import { readTable } from './browser/stored.ts';
import { consoleAddress, isOnConsole, visit } from './browser/visit.ts';
import { homeFolder, openHome, releaseClock, restoredTab, STUDIO_PORT, setUpModel } from './home.ts';

const SAMPLE = { screen: '/projects/production/runs/run-1042', question: 'Why did this fail?' };
const OWN_CONSOLE_QUESTION = 'What can you tell me about this console?';

function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

async function askOnce(browser: ExtensionBrowser, page: Page, question: string): Promise<void> {
  console.log(`There is no display, so here is one question, asked headless on ${page.url()}\n\n> ${question}\n`);
  console.error('A model that runs on this machine can take a few minutes over its first answer…\n');
  const askedAt = Date.now();
  const { status, reply } = await askInPanel(page, question, 'reject');
  for (const event of await readTable<ConversationEvent>(browser, 'events')) {
    if (event.at < askedAt || event.type !== 'tool_step') continue;
    console.log(
      `- ${event.result.title}: ${event.result.status}, ${event.durationMs} ms\n  ${event.call.name} ${event.call.arguments}`,
    );
  }
  console.log(`\n${reply}`);
  if (status !== 'finished') console.log(`\nThe run ended as: ${status}`);
}

export async function runStart(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { home: { type: 'string' } } });
  if (positionals.length > 1) throw new Error('Give one address at most. See studio-copilot --help.');
  const own = positionals[0] === undefined ? undefined : consoleAddress(positionals[0]);
  const studio = own ? undefined : await startStudio({ port: await getPort({ port: STUDIO_PORT, host: '127.0.0.1' }) });
  const url = own ?? new URL(studio?.signInUrl('owner', SAMPLE.screen) ?? '');
  const headless = !hasDisplay();
  const browser = await openHome(homeFolder(values.home), { headless });
  const closed = new Promise((resolve) => browser.context.once('close', resolve));
  try {
    const page = await visit(browser, url, restoredTab(browser, url));
    if (headless) await page.emulateMedia({ reducedMotion: 'reduce' });
    await setUpModel(browser);
    await releaseClock(browser);
    if (!isOnConsole(new URL(page.url()), url)) {
      if (headless) throw new Error(`${url.host} wants a sign-in, which needs a display.`);
      console.log('Sign in, and the copilot will open.');
      await page.waitForURL((current) => isOnConsole(current, url), { timeout: 0 });
    }
    await enableConsole(browser, page);
    await openPanel(page);
    if (headless) return await askOnce(browser, page, own ? OWN_CONSOLE_QUESTION : SAMPLE.question);
    console.log('Ready. Ctrl+I (Cmd+I on a Mac) opens and closes the copilot. Close the browser to stop.');
    await closed;
  } finally {
    await browser.context.close();
    await studio?.close();
  }
}
