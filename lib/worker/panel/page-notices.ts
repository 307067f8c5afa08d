import type { Browser } from 'wxt/browser';
import { confirmSignOut } from '../../connections/console/sign-out.ts';
import { isUnderway } from '../../domain/conversation.ts';
import { pageNoticeSchema } from '../../domain/page-messages.ts';
import { rememberPerson } from '../../settings/installations.ts';
import { conversationsOf, deleteAllOf } from '../../store/writes/conversations.ts';
import { pauseDuties } from '../../store/writes/shift.ts';
import { tabPage } from '../console-tab.ts';
import { stopRun } from '../runs/scheduler.ts';
import { lookForSignIn } from '../shift/clock.ts';
import { consoleIn, dockStateOf, type EnabledTab, tellFrames } from './pages.ts';
import { confirmPerson, panelStatus, startStatusEarly } from './status.ts';
import { issueNonce } from './tab-memory.ts';
import { changeView, readView } from './views.ts';

/** Only a press of Sign out that the console then bears out removes anything. The run log stays. */
async function forgetIfSignedOut({ binding, installation }: EnabledTab): Promise<void> {
  const person = await confirmSignOut(installation, tabPage(binding.tabId, installation));
  if (person === undefined) return;
  await pauseDuties({ installationId: installation.id, person }, 'sign_out');
  const underway = (await conversationsOf(installation.id, person)).filter(isUnderway);
  await Promise.all(underway.map(({ id }) => stopRun(id)));
  await deleteAllOf(installation.id, person);
  await rememberPerson(installation.id, undefined);
  tellFrames({ signedOutOf: installation.id });
}

export async function answerPageNotice(message: unknown, sender: Browser.runtime.MessageSender): Promise<unknown> {
  const notice = pageNoticeSchema.parse(message);
  const found = sender.frameId === 0 ? await consoleIn(sender.tab) : undefined;
  if (!found?.installation.enabled) return { enabled: false };
  switch (notice.type) {
    case 'page_opened':
      lookForSignIn(found.installation.id).catch(console.error);
      return dockStateOf(found);
    case 'nonce_wanted':
      if (notice.frame === 'panel' && (await readView(found.binding)).open) startStatusEarly(found, sender.tab?.url);
      return { nonce: await issueNonce(found.binding, notice.frame) };
    case 'dock_used':
      // An update empties session storage, and with it whose tabs these are.
      if (notice.action.kind === 'restore') await panelStatus(found.binding, found.installation);
      await confirmPerson(found, notice.action);
      await changeView(found.binding, notice.action);
      return {};
    case 'sign_out_pressed':
      await forgetIfSignedOut(found);
      return {};
  }
}
