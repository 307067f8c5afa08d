import { signal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { type Action, ActionStatus, useAction } from '../../kit/use-action.tsx';
import { Row } from './row.tsx';

// Kept outside the components, so that what was typed survives a visit to another page of the settings.
const drafts = signal<Record<string, unknown>>({});

addEventListener('beforeunload', (event) => {
  if (Object.values(drafts.value).some((draft) => draft !== undefined)) event.preventDefault();
});

type Update<Draft> = Draft | undefined | ((now: Draft | undefined) => Draft);

/** What has been typed into one form and not yet saved. After a wait, update it by a function: more may have been typed. */
export function useDraft<Draft>(formId: string): [Draft | undefined, (update: Update<Draft>) => void] {
  const current = (): Draft | undefined => drafts.value[formId] as Draft | undefined;
  const setDraft = (update: Update<Draft>): void => {
    drafts.value = { ...drafts.value, [formId]: update instanceof Function ? update(current()) : update };
  };
  return [current(), setDraft];
}

interface SubmitRowProps {
  /** What the value belongs to. With the label, it names what has been typed and not yet saved. */
  owner: string;
  label: string;
  help?: string;
  value?: string;
  placeholder?: string;
  secret?: boolean;
  locked?: boolean;
  work(text: string): Promise<unknown>;
  /** More buttons, whose outcome shows under this row too. */
  buttons?(action: Action): ComponentChildren;
}

/** One value that is checked against the console when it is saved, and so has a button of its own. */
export function SubmitRow({
  owner,
  value = '',
  placeholder,
  secret,
  work,
  buttons,
  ...row
}: SubmitRowProps): JSX.Element {
  const id = useId();
  const action = useAction();
  const [typed, setTyped] = useDraft<string>(`${row.label}:${owner}`);
  const submit = (event: Event): void => {
    event.preventDefault();
    // Removing a saved value is its own act.
    if (!typed?.trim()) return;
    action.run(async () => {
      const notice = await work(typed.trim());
      setTyped(undefined);
      return notice;
    });
  };
  return (
    <form onSubmit={submit}>
      <Row wide id={id} {...row}>
        <input
          class="input"
          {...(secret ? { type: 'password' } : { type: 'text' })}
          autocomplete="off"
          aria-labelledby={`${id}-label`}
          placeholder={placeholder}
          value={typed ?? value}
          disabled={row.locked}
          onInput={({ currentTarget: { value: text } }) => setTyped(text === value ? undefined : text)}
        />
        <button type="submit" class="button" disabled={!typed?.trim()}>
          Save
        </button>
        {!row.locked && buttons?.(action)}
      </Row>
      <ActionStatus action={action} />
    </form>
  );
}
