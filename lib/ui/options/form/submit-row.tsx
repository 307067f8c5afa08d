import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { ActionStatus } from '../../kit/action-status.tsx';
import { type Action, useAction } from '../../kit/use-action.ts';
import { Row } from './row.tsx';
import { useDraft } from './use-draft.ts';

interface Props {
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
export function SubmitRow({ owner, value = '', placeholder, secret, work, buttons, ...row }: Props): JSX.Element {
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
