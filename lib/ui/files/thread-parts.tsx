import { FileText } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { PROGRESS_CHANNEL } from '../../domain/channels.ts';
import type { Pointer } from '../../domain/page-messages.ts';
import type { ProgressNotice } from '../../domain/panel-messages.ts';
import { lazily } from './lazily.tsx';
import './files.css';

const FileDialog = lazily(async () => (await import('./file-dialog.tsx')).FileDialog);
const SentFileDialog = lazily(async () => (await import('./table-preview.tsx')).SentFileDialog);

interface CitationProps {
  href: string;
  opens?: typeof FileDialog;
  children: ComponentChildren;
}

/** `file:report.pdf#3` opens that page's text. It names a file of this conversation, never one on the disk. */
export function Citation({ href, opens: Opened = FileDialog, children }: CitationProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const [, name = '', page = '1'] = /^file:\/*([^#]*)(?:#\D*(\d+))?/.exec(href) ?? [];
  return (
    <>
      <button type="button" class="citation" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <FileText />
        {children}
      </button>
      {isOpen && <Opened name={name} page={Number(page)} onClose={() => setOpen(false)} />}
    </>
  );
}

export function MessageFiles({ pointer }: { pointer: Pick<Pointer, 'addedFiles'> }): JSX.Element | null {
  if (!pointer.addedFiles) return null;
  return (
    <div class="message-files">
      {pointer.addedFiles.map(({ name }) => (
        <Citation key={name} href={`file:${name}`} opens={SentFileDialog}>
          {name}
        </Citation>
      ))}
    </div>
  );
}

export function StepProgress({ callId }: { callId: string }): JSX.Element {
  const [text, setText] = useState('');
  useEffect(() => {
    const channel = new BroadcastChannel(PROGRESS_CHANNEL);
    channel.onmessage = ({ data }: MessageEvent<ProgressNotice>) => data.callId === callId && setText(data.text);
    return () => channel.close();
  }, [callId]);
  return <span class="step-progress">{text}</span>;
}
