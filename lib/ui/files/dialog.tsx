import { X } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from '../panel/icon-button.tsx';
import './published.css';

interface DialogProps {
  title: string;
  tools?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, tools, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // Esc closes this, and must not go on to close the panel.
  const onKeyDown = (event: KeyboardEvent) => event.key === 'Escape' && event.stopPropagation();
  return (
    <dialog ref={dialog} class="file-dialog" aria-label={title} onClose={onClose} onKeyDown={onKeyDown}>
      <header>
        <strong>{title}</strong>
        {tools}
        <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}
