import { browser } from 'wxt/browser';
import type { Binding } from '../seat.ts';

/** No web page can open or frame this one, so its address can say which card it is for. */
export async function openCardWindow(
  { tabId, installationId }: Binding,
  conversationId: string,
  cardId: string,
): Promise<void> {
  const place = new URLSearchParams({ tabId: String(tabId), installationId, conversationId, cardId });
  await browser.windows.create({
    url: browser.runtime.getURL(`/approve.html?${place}`),
    type: 'popup',
    width: 480,
    height: 640,
  });
}
