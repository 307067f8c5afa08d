import { Download, Pencil, Search, Trash2, Upload } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isUnderway, MAX_TITLE_LENGTH } from '../../../domain/conversation.ts';
import { FILE_TOO_LARGE, MAX_FILE_BYTES } from '../../../domain/events.ts';
import { decodeFile } from '../../../domain/files/decode.ts';
import { type HistoryRow, readHistory, readSearchable, searchHistory } from '../../../store/history.ts';
import { lazily } from '../../files/lazily.tsx';
import { useLiveQuery } from '../../kit/use-live-query.ts';
import { IconButton } from '../icon-button.tsx';
import { reportStorageError } from '../state/status.ts';
import { act, attempt, refusal, view } from '../state/view.ts';
import { Dot } from '../tabs.tsx';
import { groupByDay, timeAgo } from './dates.ts';
import { exportConversation } from './export.ts';
import './history.css';

const MemoriesButton = lazily(async () => (await import('../memories.tsx')).MemoriesButton);

type Mode = 'rename' | 'export' | 'delete';

function Row({ row: { conversation, excerpt }, now }: { row: HistoryRow; now: number }): JSX.Element {
  const { id: conversationId, title, updatedAt } = conversation;
  const [mode, setMode] = useState<Mode | 'back'>();
  const item = useRef<HTMLLIElement>(null);
  const back = (): void => setMode('back');
  useLayoutEffect(() => {
    const control = mode && item.current?.querySelector<HTMLElement>('input, button');
    control?.focus();
    if (control instanceof HTMLInputElement) control.select();
  }, [mode]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.isComposing || !mode || mode === 'back') return;
    event.preventDefault();
    back();
  };
  const choice = (label: string, choose: () => unknown, tone = ''): JSX.Element => (
    <button type="button" class={`button ${tone}`} onClick={() => Promise.resolve(choose()).then(back)}>
      {label}
    </button>
  );
  const rename = (event: Event): void => {
    // Or this Enter would go on to press the row that takes the form's place, which opens its conversation.
    event.preventDefault();
    const field = item.current?.querySelector('input');
    const typed = field?.value.trim();
    field?.setCustomValidity(typed ? '' : 'A conversation needs a title.');
    if (field?.reportValidity() && typed) void attempt({ type: 'rename', conversationId, title: typed }).then(back);
  };
  const forms: Record<Mode, () => JSX.Element> = {
    rename: () => (
      <>
        <input
          class="input"
          aria-label="Title"
          defaultValue={title}
          maxLength={MAX_TITLE_LENGTH}
          onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && rename(event)}
          onInput={(event) => event.currentTarget.setCustomValidity('')}
        />
        <button type="button" class="button primary" onClick={rename}>
          Save
        </button>
      </>
    ),
    export: () => (
      <>
        <span>Export as</span>
        {choice('Markdown', () => exportConversation(conversation, 'md'))}
        {choice('JSON', () => exportConversation(conversation, 'json'))}
      </>
    ),
    delete: () => (
      <>
        <span>Delete “{title}”?</span>
        {choice('Delete', () => attempt({ type: 'delete', conversationId }), 'danger')}
      </>
    ),
  };

  if (mode && mode !== 'back') {
    return (
      <li class="history-form" ref={item} onKeyDown={onKeyDown}>
        {forms[mode]()}
        {choice('Cancel', back)}
      </li>
    );
  }
  const underway = isUnderway(conversation);
  return (
    <li class="history-row" ref={item}>
      <button
        type="button"
        class="history-open"
        aria-current={view.value.conversationId === conversationId}
        onClick={() => act({ kind: 'show', conversationId })}
      >
        <Dot conversation={conversation} />
        <span class="history-title">{title}</span>
        <time dateTime={new Date(updatedAt).toISOString()}>{timeAgo(updatedAt, now)}</time>
        {excerpt && <span class="history-excerpt">{excerpt}</span>}
      </button>
      <div class="history-tools">
        <IconButton icon={Pencil} label="Rename" onClick={() => setMode('rename')} />
        <IconButton icon={Download} label="Export" onClick={() => setMode('export')} />
        <IconButton
          icon={Trash2}
          label={underway ? 'Cannot be deleted while it answers' : 'Delete'}
          disabled={underway}
          onClick={() => setMode('delete')}
        />
      </div>
    </li>
  );
}

const PAGE = 50;
const CLOCK_MS = 30_000;

async function importFile(input: HTMLInputElement): Promise<void> {
  const file = input.files?.[0];
  input.value = '';
  if (!file) return;
  if (file.size > MAX_FILE_BYTES) refusal.value = { cause: 'bad_input', message: FILE_TOO_LARGE };
  else await attempt({ type: 'import', text: (await decodeFile(file)).text });
}

function emptyText(ownerKey: string | undefined, query: string): string {
  if (!ownerKey) return 'Your conversations are kept, and show once the console says who you are.';
  return query ? `No conversation holds “${query}”.` : 'No conversations yet. Each one you write in is kept here.';
}

export function History({ ownerKey }: { ownerKey: string | undefined }): JSX.Element {
  const [typed, setTyped] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const [now, setNow] = useState(Date.now);
  const search = useRef<HTMLInputElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const query = typed.trim();
  // One more than is shown tells whether there are more.
  const newest = useLiveQuery(async () => (ownerKey ? readHistory(ownerKey, limit + 1) : []), [limit]);
  const searchable = useLiveQuery(
    async () => (ownerKey && query ? readSearchable(ownerKey) : undefined),
    [query !== ''],
  );
  const [searched, setSearched] = useState<{ query: string; rows: HistoryRow[] }>();
  const found = (query && searched) || (newest && { query: '', rows: newest });

  useLayoutEffect(() => {
    if (!query || !searchable) return setSearched(undefined);
    const superseded = new AbortController();
    searchHistory(searchable, query, limit + 1, superseded.signal).then(
      (rows) => superseded.signal.aborted || setSearched({ query, rows }),
      reportStorageError,
    );
    return () => superseded.abort();
  }, [searchable, query, limit]);
  useLayoutEffect(() => {
    if (document.hasFocus()) search.current?.focus();
    const timer = setInterval(() => setNow(Date.now()), CLOCK_MS);
    return () => clearInterval(timer);
  }, []);

  return (
    <main class="history">
      <div class="history-bar">
        <label>
          <Search />
          <input
            ref={search}
            class="input"
            type="search"
            aria-label="Search conversations"
            placeholder="Search conversations"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <button type="button" class="button" disabled={!ownerKey} onClick={() => picker.current?.click()}>
          <Upload />
          Import
        </button>
        <MemoriesButton />
        <input ref={picker} type="file" accept=".json" hidden onChange={(event) => importFile(event.currentTarget)} />
      </div>
      <div class="history-list" aria-busy={ownerKey !== undefined && found?.query !== query}>
        {groupByDay(found?.rows.slice(0, limit) ?? [], now).map(([day, rows]) => (
          <section key={day} aria-label={day}>
            <h2>{day}</h2>
            <ul>
              {rows.map((row) => (
                <Row key={row.conversation.id} row={row} now={now} />
              ))}
            </ul>
          </section>
        ))}
        {found && found.rows.length > limit && (
          <button type="button" class="button" onClick={() => setLimit(limit * 2)}>
            Show more
          </button>
        )}
        {found?.rows.length === 0 && <p role="status">{emptyText(ownerKey, found.query)}</p>}
      </div>
    </main>
  );
}
