import { access, constants, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Frame } from 'playwright-core';
import { enableConsole, turnOffShippedProfiles } from './browser/extension.ts';
import { launchBrowser } from './browser/launch.ts';
import { askInPanel, openPanel, type Turn } from './browser/panel.ts';
import { consoleAddress, isOnConsole, visit } from './browser/visit.ts';
import { homeFolder, openHome, releaseClock, restoredTab, setUpModel } from './home.ts';
import { chooseModel } from './model/choose.ts';

async function isReadableFile(path: string): Promise<boolean> {
  return access(path, constants.R_OK).then(
    async () => (await stat(path)).isFile(),
    () => false,
  );
}

/** Picks the files in the composer and waits until they are read. Gives the reason for each that was refused. */
async function attach(panel: Frame, paths: readonly string[]): Promise<string[]> {
  const refusals: string[] = [];
  const readable: string[] = [];
  for (const path of paths) {
    if (await isReadableFile(path)) readable.push(path);
    else refusals.push(`${path} was not added: it is not a file that can be read.`);
  }
  if (readable.length === 0) return refusals;
  await panel.locator('main').waitFor({ state: 'attached' });
  const picker = panel.locator('[data-add-files]');
  if ((await picker.count()) === 0) {
    return [...refusals, ...readable.map((path) => `${path} was not added: the workspace is turned off.`)];
  }
  await picker.setInputFiles(readable);
  // Each file has a time limit of its own.
  await panel.locator('.file-chips:has(.file-chip):not(:has([role=status]))').waitFor({ timeout: 0 });
  return [...refusals, ...(await panel.locator('.file-chip[role=alert]').allInnerTexts())];
}

const MAX_STAY_SECONDS = 86_400;

function stayTime(typed = '0'): number {
  if (/^\d+(\.\d+)?$/.test(typed) && Number(typed) <= MAX_STAY_SECONDS) return Number(typed) * 1000;
  throw new Error(`--stay takes 0 to ${MAX_STAY_SECONDS} seconds, and it is "${typed}". For longer, use attend.`);
}

export async function runAsk(args: string[]): Promise<void> {
  const { values, positionals: messages } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      url: { type: 'string' },
      approve: { type: 'boolean' },
      attach: { type: 'string', multiple: true },
      'no-profile': { type: 'boolean' },
      loopback: { type: 'boolean' },
      home: { type: 'string' },
      stay: { type: 'string' },
    },
  });
  if (!values.url || messages.length === 0)
    throw new Error(
      'Usage: ask --url PAGE [--approve] [--no-profile] [--attach FILE]... [--home FOLDER] [--stay SECONDS] MESSAGE [MESSAGE...]',
    );
  if (messages.some((message) => message.trim() === '')) throw new Error('A message is empty.');
  const url = consoleAddress(values.url);
  const stayMs = stayTime(values.stay);
  const options = { loopbackOnly: values.loopback };
  const kept = values.home === undefined ? undefined : await openHome(homeFolder(values.home), options);
  const browser = kept ?? (await launchBrowser(options));
  try {
    const page = await visit(browser, url, kept && restoredTab(kept, url));
    if (!isOnConsole(new URL(page.url()), url)) {
      throw new Error(`${url.host} sent the browser to ${new URL(page.url()).host} to sign in, which ask cannot do.`);
    }
    if (values['no-profile']) await turnOffShippedProfiles(browser);
    if (kept) await setUpModel(kept);
    await enableConsole(browser, page, kept ? undefined : await chooseModel());
    if (kept) await releaseClock(kept);
    const panel = await openPanel(page);
    for (const refusal of await attach(panel, values.attach ?? [])) console.error(refusal);
    const turns: Turn[] = [];
    for (const message of messages) turns.push(await askInPanel(page, message, values.approve ? 'approve' : 'reject'));
    await sleep(stayMs);
    console.log(JSON.stringify({ url: page.url(), turns }));
  } finally {
    await browser.context.close();
  }
}
