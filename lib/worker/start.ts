import { browser } from 'wxt/browser';
import { answerControlRequest } from './control/requests.ts';
import { startControl } from './control/start.ts';
import { startNotifications } from './notifications/start.ts';
import { answerPageNotice } from './panel/page-notices.ts';
import { startPanels } from './panel/start.ts';
import { startScheduler } from './runs/scheduler.ts';
import { followSwitches } from './runs/switch-off.ts';
import { startExpiry } from './workspace/expiry.ts';

function isControlPage(url: string | undefined): boolean {
  return (['/popup.html', '/options.html', '/approve.html'] as const).some((page) =>
    url?.startsWith(browser.runtime.getURL(page)),
  );
}

export function startWorker(): void {
  browser.runtime.onMessage.addListener((message, sender) =>
    isControlPage(sender.url) ? answerControlRequest(message) : answerPageNotice(message, sender),
  );
  startControl();
  startPanels();
  startNotifications();
  followSwitches();
  void startScheduler();
  void startExpiry();
}
