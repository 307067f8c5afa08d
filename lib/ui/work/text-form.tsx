import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { MessageBox } from '../panel/composer/message-box.tsx';

interface TextFormProps {
  label: string;
  /** What the button that submits says. */
  verb: string;
  initial?: string;
  onSubmit(text: string): void;
  onCancel(): void;
}

/** A small composer, which takes the keyboard as it opens. */
export function TextForm({ label, verb, initial = '', onSubmit, onCancel }: TextFormProps): JSX.Element {
  const [text, setText] = useState(initial);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  const submit = (): void => {
    if (text.trim()) onSubmit(text);
  };
  return (
    <div class="composer">
      <MessageBox
        box={box}
        label={label}
        placeholder={label}
        text={text}
        readOnly={false}
        onText={setText}
        onSubmit={submit}
        onEscape={onCancel}
      />
      <div class="composer-bar">
        <span />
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
