import { browser } from 'wxt/browser';
import { openConversation } from '../control/open-panel.ts';
import { onEventStored } from '../runs/scheduler.ts';
import { followBadge } from './badge.ts';
import { notify } from './notify.ts';

export function startNotifications(): void {
  onEventStored((event) => void notify(event).catch(console.error));
  // A notification's id is its conversation's, so a click needs nothing that a worker restart could lose.
  browser.notifications.onClicked.addListener((conversationId) => {
    void browser.notifications.clear(conversationId);
    openConversation(conversationId).catch(console.error);
  });
  followBadge();
}
