import type { Browser } from 'wxt/browser';
import { pageNoticeSchema } from '../../domain/page-notices.ts';
import { installationAt } from '../../settings/installations.ts';
import { issueNonce } from './nonces.ts';

export async function answerPageNotice(message: unknown, sender: Browser.runtime.MessageSender): Promise<unknown> {
  const notice = pageNoticeSchema.parse(message);
  const tabId = sender.tab?.id;
  const installation = await installationAt(sender.tab?.url ?? '');
  if (tabId === undefined || sender.frameId !== 0 || !installation?.enabled) return { enabled: false };
  if (notice.type === 'page_opened') return { enabled: true };
  return { nonce: await issueNonce({ tabId, installationId: installation.id }) };
}
