import type { JSX } from 'preact';
import { listInstallations } from '../../settings/installations.ts';
import { peopleLastSeen } from '../../settings/last-seen.ts';
import { activeConversations } from '../../store/run-reads.ts';
import { ActionStatus } from '../kit/action-status.tsx';
import { askWorker } from '../kit/ask-worker.ts';
import { RUN_STATUS_LABELS } from '../kit/labels.ts';
import { useAction } from '../kit/use-action.ts';
import { useSettings } from '../kit/use-settings.ts';

/** The conversations that are answering or waiting, on any installation. */
export function Activity(): JSX.Element {
  const conversations = useSettings(async () => activeConversations(await peopleLastSeen()));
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
