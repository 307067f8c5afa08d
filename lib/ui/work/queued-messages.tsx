import { Pencil, X } from 'lucide-preact';
import type { JSX } from 'preact';
import type { QueueChange } from '../../domain/panel-messages.ts';
import type { QueuedMessage } from '../../domain/work/events.ts';
import { focusComposer } from '../panel/composer/composer.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { useChoice } from '../panel/state/choices.tsx';
import { actOnWork } from '../panel/state/shown.ts';
import { refusal } from '../panel/state/view.ts';
import { TextForm } from './text-form.tsx';

function Queued({ message: { id, text, mode, held } }: { message: QueuedMessage }): JSX.Element {
  const [edited, setEdited] = useChoice(`queued:${id}`);
  const done = (): void => {
    setEdited(undefined);
    focusComposer();
  };
  const change = async (change: QueueChange): Promise<void> => {
    await actOnWork({ kind: 'change_queued', id, change });
    if (!refusal.peek()) done();
  };
  if (edited !== undefined) {
    const save = () => change({ kind: 'edit', text: edited });
    return (
      <TextForm label="Queued text" verb="Save" text={edited} onText={setEdited} onSubmit={save} onCancel={done} />
    );
  }
  const isSteering = mode === 'steer' && !held;
  return (
    <div class="queued" data-queued>
      <p class="message-bubble" dir="auto">
        {text}
      </p>
      <div>
        <span class="thread-note">{held ? 'Not sent' : isSteering ? 'Arrives at the next step' : 'Queued'}</span>
        {!isSteering && (
          <button type="button" class="thread-link" onClick={() => change({ kind: 'send_now' })}>
            Send now
          </button>
        )}
        <IconButton icon={Pencil} label="Edit queued message" onClick={() => setEdited(text)} />
        <IconButton icon={X} label="Remove queued message" onClick={() => change({ kind: 'remove' })} />
      </div>
    </div>
  );
}

export function QueuedMessages({ queue = [] }: { queue?: readonly QueuedMessage[] }): JSX.Element {
  return (
    <>
      {queue.map((message) => (
        <Queued key={message.id} message={message} />
      ))}
    </>
  );
}
