import { Lock } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { CardItem } from '../../domain/card.ts';
import { carryOverEdit, typedSecrets, typeSecret } from './typed-secrets.ts';

export function SecretFields({ item: { callId, preview } }: { item: CardItem }): JSX.Element | null {
  const slots = preview.secrets ?? [];
  useEffect(() => carryOverEdit(callId, preview.arguments ?? '{}'), [preview]);
  if (slots.length === 0) return null;
  return (
    <div class="card-secrets">
      {slots.map(({ field, required }) => (
        <label key={field}>
          <span class="card-label">
            {field}
            {!required && ' (optional)'}
          </span>
          <input
            class="input"
            type="password"
            autocomplete="off"
            required={required}
            value={typedSecrets.value[callId]?.[field] ?? ''}
            onInput={(event) => typeSecret(callId, field, event.currentTarget.value)}
            onPaste={(event) => {
              // A password field drops line breaks, which would spoil a key file.
              const pasted = event.clipboardData?.getData('text') ?? '';
              if (!pasted.trim().includes('\n')) return;
              event.preventDefault();
              typeSecret(callId, field, pasted);
            }}
          />
        </label>
      ))}
      <p class="card-note">
        <Lock /> Goes only to {preview.elsewhere?.name ?? 'the console'}. The model and the history never get it.
      </p>
    </div>
  );
}
