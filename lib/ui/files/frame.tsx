import { Download } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { toProblem } from '../../domain/failure.ts';
import { refusal } from '../panel/state/view.ts';
import './published.css';

const KEEP_URL_MS = 60_000;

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
  async function download(): Promise<void> {
    try {
      // With no type of its own, the browser saves it and never shows it.
      const href = URL.createObjectURL(new Blob([await make()], { type: 'application/octet-stream' }));
      Object.assign(document.createElement('a'), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
    } catch (error) {
      refusal.value = toProblem(error);
    }
  }
  return (
    <button type="button" class="button" aria-label={`Download ${name}`} onClick={download}>
      <Download />
      {label}
    </button>
  );
}
