import { browser } from 'wxt/browser';
import { Failure } from '../domain/failure.ts';
import { containsUrl, type Installation } from '../domain/installation.ts';
import type { Page } from '../domain/page-messages.ts';

export function tabPage(tabId: number, installation: Installation): Page {
  return {
    async ask(type, input) {
      const gone = new Failure('unreachable', `The tab with ${installation.name} has been closed or has left it.`);
      const tab = await browser.tabs.get(tabId).catch(() => undefined);
      if (!tab?.url || !containsUrl(installation, tab.url)) throw gone;
      return browser.tabs.sendMessage(tabId, { type, ...input }, { frameId: 0 }).catch(() => Promise.reject(gone));
    },
  };
}
