import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { toProblem } from '../../domain/failure.ts';
import { useChoice, useFocusOnOpen } from '../panel/state/choices.tsx';
import { noteEdit } from './typed-secrets.ts';

const MAX_ROWS = 16;

interface EditFormProps {
  callId: string;
  original: string;
  /** Rejects with the reason when the operation refuses the arguments. */
  onSubmit(edited: string): Promise<void>;
  onCancel(): void;
}

export function EditForm({ callId, original, onSubmit, onCancel }: EditFormProps): JSX.Element {
  const [text = original, setText] = useChoice(`arguments:${callId}`);
  const [error, setError] = useState('');
  const field = useRef<HTMLTextAreaElement>(null);
  useFocusOnOpen(field);
  const cancel = (): void => {
    setText(undefined);
    onCancel();
  };
  const submit = (): void => {
    try {
      JSON.parse(text);
    } catch (failure) {
      setError(`This is not valid JSON: ${toProblem(failure).message}`);
      return;
    }
    noteEdit(callId, text);
    if (text === original) cancel();
    else
      onSubmit(text).then(
        () => setText(undefined),
        (failure) => setError(toProblem(failure).message),
      );
  };
  return (
    <div class="card-edit">
      <label>
        <span class="card-label">Arguments</span>
        <textarea
          ref={field}
          class="input"
          spellcheck={false}
          rows={Math.min(text.split('\n').length + 1, MAX_ROWS)}
          value={text}
          aria-invalid={error !== ''}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) submit();
            if (event.key !== 'Escape') return;
            // Esc would otherwise close the whole panel.
            event.stopPropagation();
            event.preventDefault();
            cancel();
          }}
        />
      </label>
      {error && (
        <p class="alert" role="alert">
          {error}
        </p>
      )}
      <div class="card-buttons">
        <button type="button" class="button primary" onClick={submit}>
          Preview the edit
        </button>
        <button type="button" class="button" onClick={cancel}>
          Back
        </button>
      </div>
    </div>
  );
}
