import { browser } from 'wxt/browser';
import { watchPages } from '../connections/console/learned/watch.ts';
import { answerControlRequest } from './control/requests.ts';
import { startControl } from './control/sites.ts';
import { startNotifications } from './notifications.ts';
import { answerPageNotice } from './panel/page-notices.ts';
import { startPanels } from './panel/port.ts';
import { startScheduler } from './runs/scheduler.ts';
import { followSwitches } from './runs/switch-off.ts';
import { startShift } from './shift/clock.ts';
import { startExpiry } from './workspace/open.ts';

function isControlPage(url: string | undefined): boolean {
  return (['/popup.html', '/options.html', '/approve.html'] as const).some((page) =>
    url?.startsWith(browser.runtime.getURL(page)),
  );
}

export function startWorker(): void {
  browser.runtime.onMessage.addListener((message, sender) =>
    isControlPage(sender.url) ? answerControlRequest(message) : answerPageNotice(message, sender),
  );
  watchPages();
  startControl();
  startPanels();
  startNotifications();
  followSwitches();
  void startScheduler();
  startShift();
  void startExpiry();
}
