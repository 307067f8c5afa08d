import { Download } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { toProblem } from '../../domain/failure.ts';
import { download } from '../kit/download.ts';
import { refusal } from '../panel/state/view.ts';
import './published.css';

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
