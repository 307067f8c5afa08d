import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import { readConversation } from '../../store/reads.ts';
import { requireInstallation } from '../console-tab.ts';
import { changeView, showConversation } from '../panel/views.ts';
import { tabsOf } from './content-script.ts';

export async function openPanel(tabId: number, installationId: string): Promise<void> {
  await changeView({ tabId, installationId }, { kind: 'open' });
}

/** Shows it in a tab of its console, opening one if there is none. */
export async function openConversation(conversationId: string): Promise<void> {
  const conversation = await readConversation(conversationId);
  if (!conversation) throw new Failure('refused', 'This conversation has been deleted.');
  const installation = await requireInstallation(conversation.installationId);
  const [tabId = (await browser.tabs.create({ url: `${installation.id}/`, active: false })).id] =
    await tabsOf(installation);
  if (tabId === undefined) return;
  await showConversation({ tabId, installationId: installation.id }, conversationId);
  const tab = await browser.tabs.update(tabId, { active: true });
  if (tab) await browser.windows.update(tab.windowId, { focused: true });
}
