import { Settings } from 'lucide-preact';
import type { JSX } from 'preact';
import { type Browser, browser } from 'wxt/browser';
import { Inbox } from '../inbox/inbox.tsx';
import type { InboxWorker } from '../inbox/parts.tsx';
import { askWorker } from '../kit/ask-worker.ts';
import { outsideChanges } from '../kit/use-settings.tsx';
import { ThisTab } from './this-tab.tsx';
import './popup.css';

const worker: InboxWorker = {
  async inbox(action) {
    const answer = await askWorker({ type: 'inbox', action });
    const isPopup = browser.extension.getViews({ type: 'popup' }).includes(window);
    if (isPopup && (action.kind === 'open_finding' || action.kind === 'open_conversation')) window.close();
    return answer as never;
  },
  shift: (action) => askWorker({ type: 'shift', action }),
};

const openInTab = (): void => void browser.tabs.create({ url: browser.runtime.getURL('/popup.html?inbox') });

/** With no `tab`, it is the inbox in a tab of its own. */
export function Popup({ tab }: { tab?: Browser.tabs.Tab }): JSX.Element {
  return (
    <>
      <header class="cluster">
        <img src="/icon/mark.svg" alt="" width={20} height={20} />
        <h1 class="grow">Studio Copilot</h1>
        <a
          class="icon-button"
          href="/options.html"
          target="_blank"
          rel="noopener"
          aria-label="Settings"
          title="Settings"
        >
          <Settings />
        </a>
      </header>
      <main data-whole={!tab}>
        {tab && <ThisTab tab={tab} />}
        <Inbox
          worker={worker}
          revision={outsideChanges.value}
          firstTab={tab ? 'Findings' : 'Schedules'}
          importElsewhere={tab && openInTab}
        />
      </main>
    </>
  );
}
