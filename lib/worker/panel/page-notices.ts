import type { Browser } from 'wxt/browser';
import { pageNoticeSchema } from '../../domain/page-notices.ts';
import { startStatusEarly } from './early-status.ts';
import { issueNonce } from './nonces.ts';
import { consoleIn, dockStateOf } from './pages.ts';
import { forgetIfSignedOut } from './sign-out.ts';
import { confirmPerson, panelStatus } from './status.ts';
import { changeView, readView } from './views.ts';

export async function answerPageNotice(message: unknown, sender: Browser.runtime.MessageSender): Promise<unknown> {
  const notice = pageNoticeSchema.parse(message);
  const found = sender.frameId === 0 ? await consoleIn(sender.tab) : undefined;
  if (!found?.installation.enabled) return { enabled: false };
  switch (notice.type) {
    case 'page_opened':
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
