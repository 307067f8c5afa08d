import { Settings } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Browser } from 'wxt/browser';
import { listInstallations } from '../../settings/installations.ts';
import { activeConversations } from '../../store/reads.ts';
import { askWorker } from '../kit/ask-worker.ts';
import { RUN_STATUS_LABELS } from '../kit/labels.ts';
import { ActionStatus, useAction } from '../kit/use-action.tsx';
import { useSettings, useSignedIn } from '../kit/use-settings.tsx';
import { ThisTab } from './this-tab.tsx';
import './popup.css';

/** The conversations that are answering or waiting, on any installation. */
function Activity(): JSX.Element {
  const conversations = useSignedIn(activeConversations);
  const installations = useSettings(listInstallations);
  const action = useAction();
  const open = (conversationId: string): void =>
    action.run(() => askWorker({ type: 'open_conversation', conversationId }).then(() => window.close()));
  return (
    <section class="activity" aria-label="Conversations">
      {conversations?.length === 0 && <p class="muted">Nothing is answering or waiting for you.</p>}
      {conversations?.map(({ id, title, status, installationId }) => {
        const installation = installations?.find((one) => one.id === installationId);
        return (
          <button key={id} type="button" data-colour={installation?.colour} onClick={() => open(id)}>
            <span class="dot" />
            <span class="grow">
              <span>{title}</span>
              <span class="muted">{installation?.name}</span>
            </span>
            <span class="badge" data-status={status}>
              {RUN_STATUS_LABELS[status]}
            </span>
          </button>
        );
      })}
      <ActionStatus action={action} />
    </section>
  );
}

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
