import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { toProblem } from '../../domain/failure.ts';

const MAX_ROWS = 16;

interface EditFormProps {
  original: string;
  onSubmit(edited: string): void;
  onCancel(): void;
}

export function EditForm({ original, onSubmit, onCancel }: EditFormProps): JSX.Element {
  const [text, setText] = useState(original);
  const [error, setError] = useState('');
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);
  const submit = (): void => {
    try {
      JSON.parse(text);
    } catch (failure) {
      setError(`This is not valid JSON: ${toProblem(failure).message}`);
      return;
    }
    if (text === original) onCancel();
    else onSubmit(text);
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
            onCancel();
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
        <button type="button" class="button" onClick={onCancel}>
          Back
        </button>
      </div>
    </div>
  );
}
