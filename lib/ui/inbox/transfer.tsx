import { Download, Upload } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Failure } from '../../domain/failure.ts';
import { decodeFile } from '../../domain/files/decode.ts';
import { type ImportedEntry, MAX_SCHEDULES_BYTES, SCHEDULES_TOO_LARGE } from '../../domain/inbox.ts';
import { download } from '../kit/download.ts';
import { dutyInWords, type InboxContext, onEscape, readInWords } from './parts.tsx';

export interface PendingImport {
  text: string;
  entries: ImportedEntry[];
}

interface TransferProps {
  context: InboxContext;
  hasDuties: boolean;
  onPicked(pending: PendingImport): void;
  /** Takes the place of the file picker, which would close a popup. */
  importElsewhere?(): void;
}

export function Transfer({ context, hasDuties, onPicked, importElsewhere }: TransferProps): JSX.Element {
  const { worker, attempt } = context;
  const picker = useRef<HTMLInputElement>(null);
  async function save(): Promise<void> {
    download('studio-copilot-schedules.json', await worker.inbox({ kind: 'export' }), 'application/json');
  }
  async function pick(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    input.value = '';
    if (!file) return;
    if (file.size > MAX_SCHEDULES_BYTES) throw new Failure('bad_input', SCHEDULES_TOO_LARGE);
    const { text } = await decodeFile(file);
    onPicked({ text, entries: await worker.inbox({ kind: 'import', text, accepted: false }) });
  }
  return (
    <div class="inbox-transfer">
      <button type="button" class="inbox-link" disabled={!hasDuties} onClick={() => attempt(save())}>
        <Download />
        Export
      </button>
      <button
        type="button"
        class="inbox-link"
        data-focus="import"
        onClick={importElsewhere ?? (() => picker.current?.click())}
      >
        <Upload />
        Import
      </button>
      <input ref={picker} type="file" accept=".json" hidden onChange={(event) => attempt(pick(event.currentTarget))} />
    </div>
  );
}

const OUTCOMES = { added: 'New', updated: 'Replaces yours', present: 'Already here', skipped: 'Left out' };

const isChange = ({ outcome }: ImportedEntry): boolean => outcome === 'added' || outcome === 'updated';

function Entry({ entry, now }: { entry: ImportedEntry; now: number }): JSX.Element {
  const { duty, installation, outcome, cause } = entry;
  const prompt = duty.kind === 'question' ? duty.prompt : duty.kind === 'watcher' && duty.then;
  return (
    <li class="inbox-entry">
      <span class="inbox-title">{duty.name}</span>
      <span class="badge" data-status={isChange(entry) ? 'going' : cause && 'paused'}>
        {OUTCOMES[outcome]}
        {entry.paused && ', paused'}
      </span>
      <p class="inbox-help">
        {installation} · {dutyInWords(duty, now)}
      </p>
      {duty.kind === 'watcher' && (
        <p class="inbox-read">
          Reads <code>{readInWords(duty)}</code>
        </p>
      )}
      {prompt && <blockquote>{prompt}</blockquote>}
      {cause && <p class="inbox-error">{cause}</p>}
    </li>
  );
}

/** Everything that the file would have the copilot ask or read, in full, before any of it is saved. */
export function ImportReview(props: { context: InboxContext; pending: PendingImport; onDone(): void }): JSX.Element {
  const { context, pending, onDone } = props;
  const [refused, setRefused] = useState<ImportedEntry[]>();
  const [isSaving, setSaving] = useState(false);
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), [refused]);
  const entries = refused ?? pending.entries;
  const count = entries.filter(isChange).length;

  async function accept(): Promise<void> {
    setSaving(true);
    const done = await context.worker
      .inbox({ kind: 'import', text: pending.text, accepted: true })
      .finally(() => setSaving(false));
    const late = done.filter(({ cause }, index) => cause && !pending.entries[index]?.cause);
    if (late.length > 0) setRefused(late);
    else onDone();
  }

  const note = count > 0 ? 'They become yours, and run with your sign-in.' : 'There is nothing new in this file.';
  return (
    <section class="inbox-form" aria-label="Import" onKeyDown={onEscape(onDone)}>
      <div class="inbox-heading">
        <h2 ref={heading} tabIndex={-1}>
          {refused ? 'These could not be imported' : 'Import these?'}
        </h2>
      </div>
      {!refused && <p class="inbox-help">{note}</p>}
      <ul>
        {entries.map((entry) => (
          <Entry key={entry} entry={entry} now={context.now} />
        ))}
      </ul>
      <div class="inbox-buttons">
        <button type="button" class="button" onClick={onDone}>
          {count > 0 ? 'Cancel' : 'Close'}
        </button>
        {count > 0 && (
          <button type="button" class="button primary" disabled={isSaving} onClick={() => context.attempt(accept())}>
            Import {count}
          </button>
        )}
      </div>
    </section>
  );
}
