import { Pencil } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EventOf } from '../../../domain/events.ts';
import { MessageFiles } from '../../files/thread-parts.tsx';
import { focusComposer } from '../composer/composer.tsx';
import { MessageBox } from '../composer/message-box.tsx';
import { CopyButton } from '../copy-button.tsx';
import { IconButton } from '../icon-button.tsx';
import { sending, sendMessage } from '../state/draft.ts';

const FOLD_AT = 900;

function Editor({ message, onDone }: { message: EventOf<'message'>; onDone(): void }): JSX.Element {
  const [text, setText] = useState(message.text);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  const resend = async (): Promise<void> => {
    if (await sendMessage(text, message.seq)) onDone();
  };
  return (
    <div class="composer">
      <MessageBox
        box={box}
        label="Edited text"
        text={text}
        readOnly={sending.value}
        onText={setText}
        onSubmit={resend}
        onEscape={onDone}
      />
      <div class="composer-bar">
        <span>Changes already made stay made.</span>
        <button type="button" class="button" onClick={onDone}>
          Cancel
        </button>
        <button type="button" class="button primary" onClick={resend}>
          Resend
        </button>
      </div>
    </div>
  );
}

export function Message({ message, editable }: { message: EventOf<'message'>; editable: boolean }): JSX.Element {
  const [editing, setEditing] = useState(false);
  const [whole, setWhole] = useState(message.text.length <= FOLD_AT);
  const stopEditing = (): void => {
    setEditing(false);
    focusComposer();
  };
  if (editing) return <Editor message={message} onDone={stopEditing} />;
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
        {editable && <IconButton icon={Pencil} label="Edit and resend" onClick={() => setEditing(true)} />}
      </div>
    </div>
  );
}
