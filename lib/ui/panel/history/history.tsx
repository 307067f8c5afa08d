import { Search, Upload } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { FILE_TOO_LARGE, MAX_FILE_BYTES } from '../../../domain/conversation-file.ts';
import { type HistoryRow, readHistory, readSearchable, searchHistory } from '../../../store/history.ts';
import { useLiveQuery } from '../../kit/use-live-query.ts';
import { reportStorageError } from '../state/status.ts';
import { attempt, refusal } from '../state/view.ts';
import { groupByDay } from './dates.ts';
import { Row } from './row.tsx';
import './history.css';

const PAGE = 50;
const CLOCK_MS = 30_000;

async function importFile(input: HTMLInputElement): Promise<void> {
  const file = input.files?.[0];
  input.value = '';
  if (!file) return;
  if (file.size > MAX_FILE_BYTES) refusal.value = { cause: 'bad_input', message: FILE_TOO_LARGE };
  else await attempt({ type: 'import', text: await file.text() });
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
