import { browser } from 'wxt/browser';
import type { PanelStatus } from '../../domain/panel-messages.ts';
import type { ConsoleTab } from './pages.ts';
import { panelStatus } from './status.ts';

const FRESH_MS = 2000;

const early = new Map<number, { url?: string; status: Promise<PanelStatus>; ready?: PanelStatus }>();

/** Asks the console who is signed in while the panel's frame loads, so that the two waits overlap. */
export function startStatusEarly({ binding, installation }: ConsoleTab, url: string | undefined): void {
  const status = panelStatus(binding, installation);
  early.set(binding.tabId, { url, status });
  void status.then(
    (ready) => early.get(binding.tabId)?.status === status && early.set(binding.tabId, { url, status, ready }),
  );
  setTimeout(() => early.delete(binding.tabId), FRESH_MS);
}

/** An early status that is there already goes with the answer to `bind`, which saves the panel a round trip. */
export function takeReadyStatus({ binding }: ConsoleTab, url: string | undefined): PanelStatus | undefined {
  const started = early.get(binding.tabId);
  if (!started?.ready || started.url !== url) return undefined;
  early.delete(binding.tabId);
  return started.ready;
}

/** An early status serves once, and only while the page has not moved. */
export async function takeStatus({ binding, installation }: ConsoleTab): Promise<PanelStatus> {
  const started = early.get(binding.tabId);
  early.delete(binding.tabId);
  const isFresh = started && started.url === (await browser.tabs.get(binding.tabId)).url;
  return isFresh ? started.status : panelStatus(binding, installation);
}
