import type { Browser } from '@wxt-dev/browser';
import type { PageNotice, PageNoticeAnswers } from '../domain/page-messages.ts';

interface ContentScriptApi {
  runtime: typeof Browser.runtime;
  storage: typeof Browser.storage;
}

// Both browsers give content scripts `chrome` with promises, so the 10 kB polyfill stays out of every page.
export const { runtime, storage } = (globalThis as unknown as { chrome: ContentScriptApi }).chrome ?? {};

export function tellWorker<Notice extends PageNotice>(notice: Notice): Promise<PageNoticeAnswers[Notice['type']]> {
  return runtime.sendMessage(notice);
}
