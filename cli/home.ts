// A browser profile that outlives its command, with the sign-ins, tabs and model that were last used in it.

import { once } from 'node:events';
import { mkdir, readFile, readlink, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import type { Page } from 'playwright-core';
import { containsUrl, type Installation } from '../lib/domain/installation.ts';
import { askWorker, connectModel, inNewPage } from './browser/extension.ts';
import { type ExtensionBrowser, type LaunchOptions, launchBrowser } from './browser/launch.ts';
import { readTable, storeSettings } from './browser/stored.ts';
import { chooseModel, modelFromEnvironment } from './model/choose.ts';
import { HOME } from './paths.ts';
import { beforeStopping } from './signals.ts';

/** The same port at every start keeps the sample Studio one installation, with its history. */
export const STUDIO_PORT = 4517;

export interface HomeBrowser extends ExtensionBrowser {
  home: string;
  /** The tab that each installation was left in, by its id. */
  tabs: Map<string, Page>;
}

export function homeFolder(typed: string | undefined): string {
  if (typed?.trim() === '') throw new Error('--home needs a folder.');
  return resolve(typed ?? HOME);
}

export const profileIn = (home: string): string => join(home, 'browser');

/**
 * A second launch would only open a window in the first browser. Chromium listens on this socket while it has the
 * profile, whereas the process id in its lock may by now be another program's.
 */
async function isInUse(profilePath: string): Promise<boolean> {
  const path = await readlink(join(profilePath, 'SingletonSocket')).catch(() => undefined);
  if (!path) return false;
  const socket = connect(path);
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** `page.url()` loses the address when the console is down. */
async function addressOf(page: Page): Promise<string> {
  if (!page.url().startsWith('chrome-error:') && page.url() !== '') return page.url();
  const devtools = await page.context().newCDPSession(page);
  const { entries, currentIndex } = await devtools.send('Page.getNavigationHistory');
  await devtools.detach();
  return entries[currentIndex]?.url ?? '';
}

/** A console's tab holds its `sessionStorage`, and so may hold its sign-in. The other restored tabs are closed. */
async function keepConsoleTabs(browser: ExtensionBrowser): Promise<Map<string, Page>> {
  const installations = await readTable<Installation>(browser, 'installations');
  installations.sort((a, b) => b.basePath.length - a.basePath.length);
  const restored = browser.context.pages();
  const tabs = new Map<string, Page>();
  for (const page of restored) {
    const address = await addressOf(page);
    const installation = installations.find((one) => containsUrl(one, address));
    if (installation) tabs.set(installation.id, page);
  }
  // A browser ends with its last tab.
  const kept = [...tabs.values(), restored.find((page) => page.url() === 'about:blank') ?? restored[0]];
  await Promise.all(restored.filter((page) => !kept.includes(page)).map((page) => page.close()));
  return tabs;
}

export async function openHome(home: string, options: Omit<LaunchOptions, 'profilePath'> = {}): Promise<HomeBrowser> {
  const profilePath = profileIn(home);
  // It holds sign-ins and keys.
  await mkdir(profilePath, { recursive: true, mode: 0o700 }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`${home} cannot hold a browser profile (${code}). Give a folder that you can write to.`);
  });
  const inUse = new Error(`The profile in ${home} is in use by another browser. Close that one, or stop its command.`);
  if (await isInUse(profilePath)) throw inUse;
  const browser = await launchBrowser({ ...options, profilePath, keepsSession: true }).catch((error: Error) => {
    throw /ProcessSingleton|already in use/.test(error.message) ? inUse : error;
  });
  // A browser that is killed loses its newest cookies.
  beforeStopping(() => browser.context.close());
  return { ...browser, home, tabs: await keepConsoleTabs(browser) };
}

/** The tab in which this address's console was left. */
export function restoredTab({ tabs }: HomeBrowser, url: URL): Page | undefined {
  const holders = [...tabs].filter(([id]) => `${url.origin}${url.pathname}/`.startsWith(`${id}/`));
  return holders.sort(([a], [b]) => b.length - a.length)[0]?.[1];
}

async function defaultModel(browser: ExtensionBrowser): Promise<string> {
  const settings = await readTable<{ name: string; value: unknown }>(browser, 'settings');
  return JSON.stringify(settings.find(({ name }) => name === 'defaultModel')?.value) ?? '';
}

/**
 * A model that the person chose in the options stays. One that the environment names stands in for it meanwhile.
 * With `keepsNamed`, so does one that an earlier command's environment named, in place of a search for a local one.
 */
export async function setUpModel(browser: HomeBrowser, { keepsNamed = false } = {}): Promise<void> {
  const recall = (name: string): Promise<string> => readFile(join(browser.home, name), 'utf8').catch(() => '');
  const note = (name: string, model: string): Promise<void> => writeFile(join(browser.home, name), model);
  const [chosen, named] = await Promise.all([defaultModel(browser), modelFromEnvironment()]);
  // The default model as a command last set it, as the person last did, and as an environment last named it.
  const [last, own, lastNamed] = await Promise.all([recall('last-model'), recall('own-model'), recall('named-model')]);
  const theirs = chosen && chosen === last ? own : chosen;
  if (keepsNamed && !named && !theirs && chosen && chosen === lastNamed) return;
  await note('own-model', theirs);
  const endpoint = theirs ? named : await chooseModel();
  if (endpoint) await connectModel(browser, endpoint);
  else if (theirs && theirs !== chosen) await storeSettings(browser, { defaultModel: JSON.parse(theirs) });
  const connected = endpoint && (await defaultModel(browser));
  await note('last-model', connected ?? (theirs ? '' : chosen));
  await note('named-model', (named && connected) ?? '');
}

/** Schedules and watchers wait for this, so that none starts before the model and the consoles are there. */
export function releaseClock(browser: HomeBrowser): Promise<void> {
  return inNewPage(browser, '/popup.html', (page) => askWorker(page, { type: 'command_ready' }));
}
