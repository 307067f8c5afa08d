import { Pencil } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EventOf } from '../../../domain/events.ts';
import { MessageFiles } from '../../files/thread-parts.tsx';
import { TextForm } from '../../work/text-form.tsx';
import { focusComposer } from '../composer/composer.tsx';
import { CopyButton, IconButton } from '../icon-button.tsx';
import { useChoice } from '../state/choices.tsx';
import { sendMessage } from '../state/draft.ts';

const FOLD_AT = 900;

export function Message({ message, editable }: { message: EventOf<'message'>; editable: boolean }): JSX.Element {
  const [edited, setEdited] = useChoice(`resend:${message.seq}`);
  const [whole, setWhole] = useState(message.text.length <= FOLD_AT);
  const stopEditing = (): void => {
    setEdited(undefined);
    focusComposer();
  };
  if (edited !== undefined) {
    const resend = async (): Promise<void> => {
      if (await sendMessage(edited, message.seq)) setEdited(undefined);
    };
    return (
      <TextForm
        label="Edited text"
        verb="Resend"
        note="Changes already made stay made."
        text={edited}
        onText={setEdited}
        onSubmit={resend}
        onCancel={stopEditing}
      />
    );
  }
  return (
    <div class="message">
      <div class="message-bubble" title={new Date(message.at).toLocaleString()}>
        <p data-message dir="auto">
          {whole ? message.text.trim() : `${message.text.slice(0, FOLD_AT)}…`}
        </p>
        {!whole && (
          <button type="button" class="thread-link" onClick={() => setWhole(true)}>
            Show all
          </button>
        )}
        <MessageFiles pointer={message.pointer} />
      </div>
      <div class="entry-tools">
        <CopyButton label="Copy message" text={message.text} />
        {editable && <IconButton icon={Pencil} label="Edit and resend" onClick={() => setEdited(message.text)} />}
      </div>
    </div>
  );
}
