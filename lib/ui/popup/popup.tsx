import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { browser } from 'wxt/browser';
import { toProblem } from '../../domain/failure.ts';
import { askWorker } from '../kit/ask-worker.ts';

// `?tab=` names the tab when the popup is opened as a page, as the command line does.
const named = new URLSearchParams(location.search).get('tab');
const [tab] = named
  ? [await browser.tabs.get(Number(named))]
  : await browser.tabs.query({ active: true, currentWindow: true });

async function enable(): Promise<string> {
  if (tab?.id === undefined || !tab.url) return 'This tab is not a web console.';
  if (!(await browser.permissions.request({ origins: [`${new URL(tab.url).origin}/*`] }))) return 'Access was refused.';
  return `Enabled on ${(await askWorker({ type: 'enable_tab', tabId: tab.id })).name}`;
}

export function Popup(): JSX.Element {
  const [status, setStatus] = useState('');
  return (
    <main>
      <button
        type="button"
        class="button primary"
        onClick={() => enable().then(setStatus, (error) => setStatus(toProblem(error).message))}
      >
        Enable on this site
      </button>
      <p role="status">{status}</p>
    </main>
  );
}
