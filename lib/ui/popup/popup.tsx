import { Settings } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Browser } from 'wxt/browser';
import { Activity } from './activity.tsx';
import { ThisTab } from './this-tab.tsx';
import './popup.css';

export function Popup({ tab }: { tab: Browser.tabs.Tab }): JSX.Element {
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
      <main>
        <ThisTab tab={tab} />
        <Activity />
      </main>
    </>
  );
}
