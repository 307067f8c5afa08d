import { Lock } from 'lucide-preact';
import type { JSX } from 'preact';
import type { SecretSlot } from '../../domain/effect.ts';
import { typedSecrets, typeSecret } from './typed-secrets.ts';

export function SecretFields({ callId, slots }: { callId: string; slots: SecretSlot[] }): JSX.Element | null {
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
        <Lock /> Goes only to the console. The model and the history never get it.
      </p>
    </div>
  );
}
