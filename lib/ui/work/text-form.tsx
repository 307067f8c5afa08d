import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { focusComposer } from '../panel/composer/composer.tsx';
import { MessageBox } from '../panel/composer/message-box.tsx';
import { useFocusOnOpen } from '../panel/state/choices.tsx';

interface TextFormProps {
  label: string;
  /** What the button that submits says. */
  verb: string;
  text: string;
  note?: string;
  onText(text: string): void;
  onSubmit(): void;
  onCancel(): void;
}

/** A small composer, which takes the keyboard as it opens. */
export function TextForm({ label, verb, text, note, onText, onSubmit, onCancel }: TextFormProps): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  useFocusOnOpen(box);
  const submit = (): void => {
    if (!text.trim()) return;
    // What is typed next is a new message.
    focusComposer();
    onSubmit();
  };
  return (
    <div class="composer">
      <MessageBox
        box={box}
        label={label}
        placeholder={label}
        text={text}
        onText={onText}
        onSubmit={submit}
        onEscape={onCancel}
      />
      <div class="composer-bar">
        <span>{note}</span>
        <button type="button" class="button" onClick={onCancel}>
          Cancel
        </button>
        <button type="button" class="button primary" disabled={!text.trim()} onClick={submit}>
          {verb}
        </button>
      </div>
    </div>
  );
}
