import { signal } from '@preact/signals';
import { FileText, LoaderCircle, Paperclip, Table2, TriangleAlert, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { toProblem } from '../../domain/failure.ts';
import { counted, MAX_ADDED_BYTES, type NewFile, refuseOversize } from '../../domain/files/file.ts';
import type { TableChoice, TablePreview } from '../../domain/files/table.ts';
import { readFiles } from '../../store/files.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { IconButton } from '../panel/icon-button.tsx';
import { filesBeingRead, sending } from '../panel/state/draft.ts';
import { shownId } from '../panel/state/shown.ts';
import { owner, status } from '../panel/state/status.ts';
import { attempt, view } from '../panel/state/view.ts';
import { request } from '../panel/state/worker-port.ts';
import { lazily } from './lazily.tsx';
import './files.css';

const TablePreviewDialog = lazily(async () => (await import('./table-preview.tsx')).TablePreviewDialog);
const NAMED_COLUMNS = 5;
const refusals = signal<string[]>([]);

function dataUrlOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} could not be opened. A folder cannot be added.`));
    reader.readAsDataURL(file);
  });
}

async function addFiles(files: File[]): Promise<void> {
  const { conversationId } = view.peek();
  const becomes = shownId.peek();
  refusals.value = [];
  filesBeingRead.value = [...filesBeingRead.peek(), ...files];
  for (const file of files) {
    try {
      refuseOversize(file.name, file.size, MAX_ADDED_BYTES);
      await request({ type: 'add_file', conversationId, becomes, name: file.name, dataUrl: await dataUrlOf(file) });
    } catch (error) {
      refusals.value = [...refusals.peek(), toProblem(error).message];
    }
    filesBeingRead.value = filesBeingRead.peek().filter((other) => other !== file);
  }
}

/** Whether files are being dragged over the panel. They can be dropped or pasted anywhere in it. */
function useDropAndPaste(): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const take = (event: Event, files: FileList | undefined): void => {
      setOver(false);
      if (!files?.length) return;
      event.preventDefault();
      void addFiles([...files]);
    };
    const onDragOver = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(true);
    };
    // Cells copied from a spreadsheet come with a picture of themselves, and their text is what is meant.
    const onPaste = (event: ClipboardEvent): void => {
      const files = event.clipboardData?.files;
      if (!files?.[0]?.type.startsWith('image/') || !event.clipboardData?.getData('text/plain')) take(event, files);
    };
    addEventListener('dragover', onDragOver, listening);
    addEventListener('dragleave', (event) => event.relatedTarget ?? setOver(false), listening);
    addEventListener('drop', (event) => take(event, event.dataTransfer?.files), listening);
    addEventListener('paste', onPaste, listening);
    return () => listening.abort();
  }, []);
  return isOver;
}

export function AddFileButton(): JSX.Element | null {
  const picker = useRef<HTMLInputElement>(null);
  if (!status.value?.takesFiles) return null;
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    void addFiles([...(currentTarget.files ?? [])]);
    currentTarget.value = '';
  };
  return (
    <>
      <input ref={picker} type="file" multiple hidden data-add-files onChange={onChange} />
      <IconButton icon={Paperclip} label="Add files" onClick={() => picker.current?.click()} />
    </>
  );
}

function chipText({ rowCount, columns, doubts, notes }: TablePreview): string {
  const names = columns.slice(0, NAMED_COLUMNS).join(', ') + (columns.length > NAMED_COLUMNS ? ' and more' : '');
  return [`${counted(rowCount, 'row')} with ${names}`, ...doubts, ...notes].join('. ');
}

function FileChip({ file, conversationId }: { file: NewFile; conversationId?: string }): JSX.Element {
  const { name, summary, preview, original } = file;
  const [isOpen, setOpen] = useState(false);
  const isInDoubt = Boolean(preview?.doubts.length);
  const choose = (choice: TableChoice) => request({ type: 'reread_table', conversationId, name, choice });
  return (
    <div class="file-chip" data-file={name} data-in-doubt={isInDoubt}>
      {isInDoubt ? <TriangleAlert aria-label="In doubt" /> : preview ? <Table2 /> : <FileText />}
      {preview ? (
        <button type="button" class="file-about" aria-haspopup="dialog" onClick={() => setOpen(true)}>
          <strong>{name}</strong> {chipText(preview)}. <u>Preview</u>
        </button>
      ) : (
        <span>
          <strong>{name}</strong> {summary}
        </span>
      )}
      <IconButton
        icon={X}
        label={`Remove ${name}`}
        onClick={() => attempt({ type: 'remove_file', conversationId, name })}
      />
      {isOpen && preview && (
        <TablePreviewDialog
          name={name}
          preview={preview}
          onChoose={original && choose}
          onClose={() => setOpen(false)}
        />
      )}
    </div>
  );
}

/** The files that will go with the next message. */
export function ComposerFiles(): JSX.Element {
  const ownerKey = owner.value ?? '';
  const { conversationId } = view.value;
  const key = { ownerKey, conversationId: conversationId ?? '' };
  const unsent = useLiveQuery(() => readFiles(key, 'unsent').catch(() => []), [ownerKey, conversationId]) ?? [];
  const isOver = useDropAndPaste();
  const isSending = sending.value;
  useEffect(() => {
    refusals.value = [];
  }, [conversationId]);
  // A refusal that comes while the message waits for its files has yet to be read.
  useEffect(() => {
    if (isSending) refusals.value = [];
  }, [isSending]);
  return (
    <div class="file-chips">
      {isOver && <p class="file-drop">Drop to add to this conversation</p>}
      {unsent.map((file) => (
        <FileChip key={file.name} file={file} conversationId={conversationId} />
      ))}
      {filesBeingRead.value.map(({ name }) => (
        <div key={name} class="file-chip" role="status">
          <LoaderCircle />
          <span>Reading {name}…</span>
        </div>
      ))}
      {refusals.value.map((text) => (
        <div key={text} class="file-chip refused" role="alert">
          <span>{text}</span>
          <IconButton
            icon={X}
            label="Dismiss"
            onClick={() => (refusals.value = refusals.peek().filter((other) => other !== text))}
          />
        </div>
      ))}
    </div>
  );
}
