import { type Browser, browser } from 'wxt/browser';
import { VIEW_CHANNEL } from '../../domain/channels.ts';
import { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import { containsUrl } from '../../domain/installation.ts';
import type { DockState, PageRequest } from '../../domain/page-messages.ts';
import type { ViewNotice } from '../../domain/view.ts';
import { inOpenUi } from '../../profiles/versions.ts';
import { installationAt, listInstallations } from '../../settings/installations.ts';
import { turnedOffAt } from '../../settings/on-switch.ts';
import { anyoneHasTabs } from '../../store/reads.ts';
import type { Binding } from '../console-tab.ts';
import { readConsoleTab } from '../console-tab.ts';
import { recall } from './tab-memory.ts';

/** Offers the menu item on enabled consoles alone. Firefox's patterns take no port, so a click checks the origin. */
export function syncQuoteItem(): Promise<void> {
  return navigator.locks.request('menu', async () => {
    const enabled = (await listInstallations()).filter((installation) => installation.enabled);
    await browser.contextMenus.removeAll();
    if (enabled.length === 0) return;
    browser.contextMenus.create({
      id: 'quote',
      title: 'Quote in Copilot',
      contexts: ['selection'],
      documentUrlPatterns: enabled.map(({ origin }) => `${origin.replace(/:\d+$/, '')}/*`),
    });
  });
}

/** Firefox names the cookie jar of a tab. */
type Tab = Browser.tabs.Tab & { cookieStoreId?: string };

export interface EnabledTab {
  binding: Binding;
  installation: Installation;
}

/** The worker's requests carry the default cookies, so from a private or container tab it would act as someone else. */
export async function consoleIn(tab: Tab | undefined): Promise<EnabledTab | undefined> {
  if (tab?.id === undefined || !tab.url) return undefined;
  if (tab.incognito || (tab.cookieStoreId ?? 'firefox-default') !== 'firefox-default') return undefined;
  const installation = await installationAt(tab.url);
  return installation && { binding: { tabId: tab.id, installationId: installation.id }, installation };
}

export async function dockStateOf({ binding, installation }: EnabledTab): Promise<Partial<DockState>> {
  const [turnedOff, view, mayHaveTabs] = await Promise.all([
    turnedOffAt(installation.id),
    recall(binding, 'view'),
    anyoneHasTabs(installation.id),
  ]);
  return {
    enabled: installation.enabled && !turnedOff,
    open: view?.open,
    mayHaveTabs,
    installationId: installation.id,
  };
}

export async function tellDock(tabId: number, state: Partial<DockState>): Promise<void> {
  const request: PageRequest = { type: 'set_dock', ...state };
  // A page that is still loading has no listener, and asks for its state once it has one.
  await browser.tabs.sendMessage(tabId, request, { frameId: 0 }).catch(() => undefined);
}

export function tellFrames(notice: ViewNotice): void {
  const channel = new BroadcastChannel(VIEW_CHANNEL);
  channel.postMessage(notice);
  channel.close();
}

/** Brings the toolbar of every open console up to date. A frozen tab answers late, so none is waited for. */
export async function syncDocks(): Promise<void> {
  for (const tab of await browser.tabs.query({})) {
    const found = await consoleIn(tab);
    if (!found && tab.id !== undefined && tab.url) void tellDock(tab.id, { enabled: false, open: false });
    if (found) void tellDock(found.binding.tabId, { ...(await dockStateOf(found)), open: undefined });
  }
}

/** After a change of settings: toolbars come and go, and open panels check their status again. */
export async function syncPages(): Promise<void> {
  await Promise.all([syncDocks(), syncQuoteItem()]);
  tellFrames({ recheck: true });
}

export async function followLink(binding: Binding, url: string): Promise<void> {
  const { session, page } = await readConsoleTab(binding);
  if (!containsUrl(session.installation, url)) throw new Failure('refused', 'This link leads to another console.');
  const here = await page.ask('locate', {});
  const target = inOpenUi(session.profile, session.installation.id, url, here.url);
  await page.ask('navigate', { url: target, by: session.profile?.navigation ?? 'load' });
}
