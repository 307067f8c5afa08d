import { ChevronRight, Lock, Pencil } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { type CardItem, elsewhereOf, foreseenIn, slotsOf } from '../../domain/card.ts';
import { affected, Defaults, Forecast, Particulars } from './forecast.tsx';
import { carryOverEdit, typedSecrets, typeSecret } from './typed-secrets.ts';
import { visible } from './value.tsx';

function SecretFields({ item: { callId, preview } }: { item: CardItem }): JSX.Element | null {
  const slots = slotsOf(preview);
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
        <Lock /> Goes only to {elsewhereOf(preview)?.name ?? 'the console'}. The model and the history never get it.
      </p>
    </div>
  );
}

interface CardEntryProps {
  item: CardItem;
  shared: readonly string[];
  /** Present on a card with several writes. */
  tick?: { checked: boolean; onChange(): void };
  /** The edit form, while it is open. */
  children: ComponentChildren;
  onEdit(): void;
}

/** A route's end says what it does, and there is seldom room for its start. */
const routeEnd = (route: string): string => route.replace(/ (?:\/[^/]+){2,}((?:\/[^/]+){2}\/?)$/, ' …$1');

function Headline({ item: { effect, preview } }: { item: CardItem }): JSX.Element {
  const { sentence, target } = preview;
  return (
    <span class="card-headline">
      <span class="card-sentence">
        {sentence ? visible(sentence) : `The console gives no description of ${effect.operation}. Read the request.`}
      </span>
      {target && !sentence?.includes(target) && <span class="card-target">{visible(target)}</span>}
    </span>
  );
}

/** One write on a card. */
export function CardEntry({ item, shared, tick, children, onEdit }: CardEntryProps): JSX.Element {
  const { callId, effect, preview } = item;
  // Among several, a write that its sentence and count describe keeps the rest one click away.
  const foreseen = foreseenIn(preview);
  const counted = tick && foreseen?.isSummarised ? foreseen.matches : undefined;
  return (
    <li class="card-entry" data-unticked={tick?.checked === false || undefined}>
      <div class="card-top">
        {tick ? (
          <label>
            <input type="checkbox" {...tick} />
            <Headline item={item} />
          </label>
        ) : (
          <Headline item={item} />
        )}
        {!children && preview.kind !== 'screen' && (
          <button type="button" class="card-link" data-edit={callId} onClick={onEdit}>
            <Pencil /> Edit
          </button>
        )}
      </div>
      {preview.kind === 'screen' && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
        <pre class="card-screen" tabIndex={0}>
          {visible(preview.text)}
        </pre>
      )}
      {children}
      {!children && preview.kind !== 'screen' && (
        <>
          <Forecast preview={preview} shared={shared} isBrief={counted !== undefined} />
          <SecretFields item={item} />
          <details class="card-request">
            <summary>
              <ChevronRight /> {counted ? `${affected(counted)} · Request` : 'Request'}
              {!counted && <code title={effect.operation}>{routeEnd(effect.operation)}</code>}
            </summary>
            {counted && <Particulars preview={preview} />}
            {foreseen?.isSummarised && <Defaults preview={preview} />}
            <pre>{visible(preview.request ?? JSON.stringify(effect.request, null, 2) ?? '')}</pre>
          </details>
        </>
      )}
    </li>
  );
}
