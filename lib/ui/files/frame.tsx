import { Download, X } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { toProblem } from '../../domain/failure.ts';
import { download } from '../kit/download.ts';
import { IconButton } from '../panel/icon-button.tsx';
import { refusal } from '../panel/state/view.ts';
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

interface FrameProps {
  kind: string;
  title: string;
  detail?: string;
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

/** What stands around everything that is published in the thread. */
export function Frame({ kind, title, detail, tools, children }: FrameProps): JSX.Element {
  return (
    <figure class="published" data-published={kind}>
      <figcaption>
        <span>
          <strong>{title}</strong> <span class="muted">{detail}</span>
        </span>
        {tools}
      </figcaption>
      {children}
    </figure>
  );
}

export function DownloadButton({
  label,
  name,
  make,
}: {
  label: string;
  name: string;
  make(): Blob | Promise<Blob>;
}): JSX.Element {
  async function save(): Promise<void> {
    try {
      download(name, await make());
    } catch (error) {
      refusal.value = toProblem(error);
    }
  }
  return (
    <button type="button" class="button" aria-label={`Download ${name}`} onClick={save}>
      <Download />
      {label}
    </button>
  );
}
