import { type Browser, browser } from 'wxt/browser';
import type { ViewAction } from '../../domain/view.ts';
import { consoleIn } from './pages.ts';
import { servePanel } from './port.ts';
import { syncQuoteItem } from './quote-item.ts';
import { changeView } from './views.ts';

async function actIn(tab: Browser.tabs.Tab | undefined, action: ViewAction): Promise<void> {
  const found = await consoleIn(tab);
  if (found?.installation.enabled) await changeView(found.binding, action);
}

export function startPanels(): void {
  browser.runtime.onConnect.addListener(servePanel);
  browser.commands?.onCommand.addListener((_command, tab) => void actIn(tab, { kind: 'toggle' }));
  browser.contextMenus.onClicked.addListener(({ selectionText: text }, tab) => {
    if (text) void actIn(tab, { kind: 'quote', text });
  });
  void syncQuoteItem();
}
