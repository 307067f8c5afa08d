import { Upload } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useId, useRef } from 'preact/hooks';
import type { Action } from '../../kit/use-action.tsx';

interface ButtonProps {
  action: Action;
  work(): Promise<unknown>;
  primary?: boolean;
  disabled?: boolean;
  children: ComponentChildren;
}

export function ActionButton({ action, work, primary, disabled, children }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={primary ? 'button primary' : 'button'}
      disabled={disabled}
      onClick={() => action.run(work)}
    >
      {children}
    </button>
  );
}

/** Says what will be lost, and asks first. */
export function ConfirmButton({
  action,
  work,
  disabled,
  children,
  question,
  detail,
}: ButtonProps & { question: string; detail: string }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const confirm = (): void => {
    dialog.current?.close();
    action.run(work);
  };
  return (
    <>
      <button type="button" class="button" disabled={disabled} onClick={() => dialog.current?.showModal()}>
        {children}
      </button>
      <dialog ref={dialog} aria-labelledby={id}>
        <div class="stack">
          <h2 id={id}>{question}</h2>
          <p class="muted">{detail}</p>
          <div class="cluster">
            <button type="button" class="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            <button type="button" class="button danger" onClick={confirm}>
              {children}
            </button>
          </div>
        </div>
      </dialog>
    </>
  );
}

export function FileButton({
  action,
  work,
  disabled,
  children,
  accept,
}: Omit<ButtonProps, 'work'> & { accept: string; work(file: File): Promise<unknown> }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.[0];
    // Otherwise choosing the same file again, once it is mended, would do nothing.
    currentTarget.value = '';
    if (file) action.run(() => work(file));
  };
  return (
    <>
      <button type="button" class="button" disabled={disabled} onClick={() => input.current?.click()}>
        <Upload />
        {children}
      </button>
      <input ref={input} type="file" accept={accept} hidden onChange={take} />
    </>
  );
}
