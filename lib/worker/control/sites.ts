import { browser } from 'wxt/browser';
import { forgetConsole } from '../../connections/console/change-console.ts';
import { discover, orRefusal, searchSite } from '../../connections/console/discover.ts';
import { followInstallations } from '../../connections/console/learned/watch.ts';
import { Failure } from '../../domain/failure.ts';
import { blankInstallation, containsUrl, type Installation } from '../../domain/installation.ts';
import { z } from '../../domain/zod.ts';
import { releasingAccess } from '../../settings/access-in-use.ts';
import { deleteCustomization } from '../../settings/customization.ts';
import {
  deleteInstallation,
  installationAt,
  managedFields,
  rememberPerson,
  saveInstallation,
} from '../../settings/installations.ts';
import { requireTurnedOn } from '../../settings/on-switch.ts';
import { onPolicyChange, readPolicy } from '../../settings/policy.ts';
import { migrateContextSizes } from '../../settings/run-settings.ts';
import { readSettings } from '../../settings/settings.ts';
import { hasAccess, whyNotAConsole } from '../../settings/site-access.ts';
import { syncPages } from '../panel/pages.ts';
import { knownInstallation } from './consoles.ts';
import { syncContentScript } from './content-script.ts';
import { reloadOrOffer } from './first-load.ts';

const WANTED = 'tab-awaiting-access';
const wantedSchema = z.object({ tabId: z.number(), origin: z.string() });

export async function applySettings(): Promise<void> {
  await Promise.all([syncContentScript(), followInstallations()]);
  await syncPages();
}

async function addressOf(tabId: number): Promise<string> {
  const tab = await browser.tabs.get(tabId);
  const reason = whyNotAConsole(tab);
  if (reason || !tab.url) throw new Failure('refused', reason ?? '');
  return tab.url;
}

async function consoleAt(url: string): Promise<Installation> {
  const found = (await installationAt(url)) ?? (await discover(url));
  const listed = blankInstallation(managedFields(await readPolicy(), url).url ?? found.id);
  // An installation above the address in the policy would escape that entry's locks.
  if (containsUrl(listed, found.id)) return found;
  const site = { installation: listed };
  return (await orRefusal(site, searchSite(site))) ?? listed;
}

export function enableTab(tabId: number): Promise<Installation> {
  // The popup and the browser's grant may both ask. The second finds the work done.
  return navigator.locks.request('enable-tab', async () => {
    const url = await addressOf(tabId);
    await requireTurnedOn(url);
    if (!(await hasAccess(url))) throw new Failure('refused', 'The browser has not granted access to this site.');
    const wasEnabled = (await installationAt(url))?.enabled;
    const installation = { ...(await consoleAt(url)), enabled: true };
    await saveInstallation(installation);
    if (!wasEnabled) await reloadOrOffer(tabId, installation);
    await applySettings();
    return installation;
  });
}

export async function enableWhenGranted(tabId: number, origin: string): Promise<void> {
  await browser.storage.session.set({ [WANTED]: { tabId, origin } });
  await enableGrantedTab();
}

/** Finishes what the person asked for in the popup, if the tab is still on that site. */
async function enableGrantedTab(): Promise<void> {
  const { data: wanted } = wantedSchema.safeParse((await browser.storage.session.get(WANTED))[WANTED]);
  if (!wanted || !(await hasAccess(wanted.origin))) return;
  await browser.storage.session.remove(WANTED);
  const tab = await browser.tabs.get(wanted.tabId).catch(() => undefined);
  if (URL.parse(tab?.url ?? '')?.origin === wanted.origin) await enableTab(wanted.tabId);
}

/** Its conversations and runs stay, and are there again if the console is enabled again. */
export function removeInstallation(id: string): Promise<void> {
  return releasingAccess(async () => {
    await forgetConsole(await knownInstallation(id));
    await Promise.all([deleteInstallation(id), deleteCustomization(id), rememberPerson(id, undefined)]);
    await applySettings();
  });
}

async function welcome(): Promise<void> {
  const [{ installType }, { defaultModel }] = await Promise.all([browser.management.getSelf(), readSettings()]);
  // An organization's roll-out should not open a tab in every browser.
  if (installType === 'admin' || defaultModel) return;
  await browser.tabs.create({ url: browser.runtime.getURL('/options.html#/start') });
}

export function startControl(): void {
  browser.runtime.onInstalled.addListener(({ reason }) => {
    void applySettings();
    void (reason === 'install' ? welcome() : migrateContextSizes());
  });
  // The policy may have changed while the browser was closed.
  browser.runtime.onStartup.addListener(() => void applySettings());
  browser.permissions.onAdded.addListener(() => void enableGrantedTab());
  onPolicyChange(() => void applySettings());
}
