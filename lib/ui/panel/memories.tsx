import { Brain, Download, Pencil, Plus, Search, Trash2, Upload } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Failure, toProblem } from '../../domain/failure.ts';
import { decodeFile } from '../../domain/files/decode.ts';
import type { Owner } from '../../domain/installation.ts';
import {
  aboutText,
  type Fact,
  faultIn,
  type ImportPreview,
  MAX_MEMORY_FILE_LENGTH,
  type MemoryAction,
  type Recalled,
} from '../../domain/memory.ts';
import { readMemoryFile, writeMemoryFile } from '../../domain/memory-file.ts';
import type { Memory } from '../../domain/shift.ts';
import { readPolicy } from '../../settings/policy.ts';
import { readSettings } from '../../settings/settings.ts';
import { readMemories } from '../../store/reads.ts';
import { Dialog } from '../files/frame.tsx';
import { download } from '../kit/download.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { useSettings } from '../kit/use-settings.tsx';
import { MessageBox } from './composer/message-box.tsx';
import { timeAgo } from './history/dates.ts';
import { IconButton } from './icon-button.tsx';
import { checkStatus, installation, owner, status } from './state/status.ts';
import { request } from './state/worker-port.ts';
import './memories.css';

const PAGE = 100;

const memoriesCounted = (count: number): string =>
  `${count.toLocaleString('en')} ${count === 1 ? 'memory' : 'memories'}`;
const act = (action: MemoryAction) => request({ type: 'memory', action });

function Words({ fact: { text, about, isTeams }, note }: { fact: Recalled; note?: string }): JSX.Element {
  const aside = [about && aboutText(about), note].filter(Boolean).join(' · ');
  return (
    <div class="memory-words">
      <p dir="auto">{text}</p>
      {(aside || isTeams) && (
        <small>
          {isTeams && <span class="badge">Team</span>} {aside}
        </small>
      )}
    </div>
  );
}

function Alert({ text }: { text?: string }): JSX.Element | null {
  return text ? (
    <p class="alert" role="alert">
      {text}
    </p>
  ) : null;
}

function MemoryForm({ memory, onDone }: { memory?: Memory; onDone(): void }): JSX.Element {
  const [text, setText] = useState(memory?.text ?? '');
  const [error, setError] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  const save = () =>
    act({ kind: 'save', id: memory?.id, text }).then(onDone, (failure) => setError(toProblem(failure).message));
  return (
    <li class="memory-form">
      <div class="composer">
        <MessageBox
          box={box}
          label="Memory"
          placeholder="A short fact"
          text={text}
          onText={setText}
          onSubmit={save}
          onEscape={onDone}
        />
        <div class="composer-bar">
          <span />
          <button type="button" class="button" onClick={onDone}>
            Cancel
          </button>
          <button type="button" class="button primary" disabled={!text.trim()} onClick={save}>
            Save
          </button>
        </div>
      </div>
      <Alert text={error} />
    </li>
  );
}

function Row({ memory, isOn, onDelete }: { memory: Memory; isOn: boolean; onDelete(): void }): JSX.Element {
  const [mode, setMode] = useState<'edit' | 'delete' | 'back'>();
  const item = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (mode) item.current?.querySelector<HTMLElement>('button:enabled')?.focus();
  }, [mode]);
  if (mode === 'edit') return <MemoryForm memory={memory} onDone={() => setMode('back')} />;
  return (
    <li ref={item} data-memory>
      <Words fact={memory} note={timeAgo(memory.at, Date.now())} />
      {mode === 'delete' ? (
        <>
          <button type="button" class="button danger" onClick={onDelete}>
            Delete
          </button>
          <button type="button" class="button" onClick={() => setMode('back')}>
            Keep
          </button>
        </>
      ) : (
        <>
          <IconButton icon={Pencil} label="Edit" disabled={!isOn} onClick={() => setMode('edit')} />
          <IconButton icon={Trash2} label="Delete" onClick={() => setMode('delete')} />
        </>
      )}
    </li>
  );
}

interface Offered extends ImportPreview {
  name: string;
  text: string;
}

function ImportReview({ offered, onAnswer }: { offered: Offered; onAnswer(accepts: boolean): void }): JSX.Element {
  const { name, fresh, left } = offered;
  const heading = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => heading.current?.focus(), []);
  return (
    <>
      <p ref={heading} tabIndex={-1} class="memories-note">
        {name} would add {memoriesCounted(fresh.length)}
        {left.length > 0 && `, and leave out ${left.length.toLocaleString('en')}`}. Read them first: the model will.
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it. */}
      <ul class="memories-list" aria-label="In the file" tabIndex={0}>
        {fresh.map((fact, index) => (
          <li key={index} data-fresh>
            <Words fact={fact} />
          </li>
        ))}
        {left.map(({ line, text, why }) => (
          <li key={`line ${line}`} class="muted" data-left>
            <Words fact={{ text }} note={`Line ${line} is left out. ${why}`} />
          </li>
        ))}
      </ul>
      <div class="memories-bar">
        <button type="button" class="button primary" disabled={fresh.length === 0} onClick={() => onAnswer(true)}>
          Add {memoriesCounted(fresh.length)}
        </button>
        <button type="button" class="button" onClick={() => onAnswer(false)}>
          Cancel
        </button>
      </div>
    </>
  );
}

async function offer(file: File): Promise<Offered | undefined> {
  // UTF-16 takes two bytes for a character.
  if (file.size > 2 * MAX_MEMORY_FILE_LENGTH) throw new Failure('bad_input', 'This file is larger than 2 MB.');
  const { text } = await decodeFile(file);
  const preview = await act({ kind: 'preview_import', text });
  return preview && { ...preview, name: file.name, text };
}

function OwnMemories({ person }: { person: Owner }): JSX.Element | null {
  const own = useLiveQuery(() => readMemories(person), []);
  const [settings, policy] = useSettings(() => Promise.all([readSettings(), readPolicy()])) ?? [];
  const teams = useMemo(() => readMemoryFile(settings?.teamMemory ?? '').facts, [settings?.teamMemory]);
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const [isAdding, setAdding] = useState(false);
  const [offered, setOffered] = useState<Offered>();
  const [error, setError] = useState<string>();
  const search = useRef<HTMLInputElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const isShown = own !== undefined && settings !== undefined;
  useLayoutEffect(() => {
    if (!isAdding && document.hasFocus()) search.current?.focus();
  }, [isShown, isAdding, offered]);
  if (!isShown) return null;

  const report = (work: Promise<unknown>): void => {
    setError(undefined);
    work.catch((failure) => setError(toProblem(failure).message));
  };
  if (offered) {
    const answer = (accepts: boolean): void => {
      setOffered(undefined);
      if (accepts) report(act({ kind: 'import', text: offered.text }));
    };
    return <ImportReview offered={offered} onAnswer={answer} />;
  }
  const pick = (input: HTMLInputElement): void => {
    const file = input.files?.[0];
    input.value = '';
    if (file) report(offer(file).then(setOffered));
  };
  const remove = (id: string): void => {
    search.current?.focus();
    report(act({ kind: 'delete', id }));
  };
  const save = () => download('memories.md', writeMemoryFile(installation.value?.name ?? '', own), 'text/markdown');
  const words = query.toLowerCase().split(/\s+/);
  const matches = ({ text, about }: Fact): boolean =>
    words.every((word) => `${text} ${about ? aboutText(about) : ''}`.toLowerCase().includes(word));
  const found = [...own, ...(settings.memory ? teams : [])].filter(matches);
  return (
    <>
      <div class="memories-bar">
        <label>
          <Search />
          <input
            ref={search}
            class="input"
            type="search"
            aria-label="Search memories"
            placeholder="Search memories"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
        </label>
        <IconButton icon={Plus} label="Add a memory" disabled={!settings.memory} onClick={() => setAdding(true)} />
        <IconButton
          icon={Upload}
          label="Import memories"
          disabled={!settings.memory}
          onClick={() => picker.current?.click()}
        />
        <IconButton icon={Download} label="Export memories" disabled={own.length === 0} onClick={save} />
        <input
          ref={picker}
          type="file"
          accept=".md,.markdown,.txt"
          hidden
          onChange={(event) => pick(event.currentTarget)}
        />
      </div>
      <Alert text={error} />
      {!settings.memory && (
        <p class="memories-note">
          Memory is turned off {policy && 'memory' in policy.settings ? 'by your organization' : 'in Settings'}. None is
          saved or sent.
        </p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it. */}
      <ul class="memories-list" aria-label="Memories" tabIndex={0}>
        {isAdding && <MemoryForm onDone={() => setAdding(false)} />}
        {found.slice(0, limit).map((one) =>
          'id' in one ? (
            <Row key={one.id} memory={one} isOn={settings.memory} onDelete={() => remove(one.id)} />
          ) : (
            <li key={one.line} data-memory="team">
              <Words
                fact={{ ...one, isTeams: true }}
                note={faultIn(one.text) ? `Not used. ${faultIn(one.text)}` : 'Read only'}
              />
            </li>
          ),
        )}
        {found.length > limit && (
          <li>
            <button type="button" class="button" onClick={() => setLimit(limit * 2)}>
              Show more
            </button>
          </li>
        )}
      </ul>
      {found.length === 0 && !isAdding && (
        <p class="memories-note" role="status">
          {query
            ? `No memory holds “${query}”.`
            : 'Nothing is remembered here yet. Say “Remember that…” in a conversation.'}
        </p>
      )}
    </>
  );
}

/** The memories of whoever is signed in. The console is asked first whether that is still the same person. */
export function MemoryList(): JSX.Element {
  const [isChecked, setChecked] = useState(false);
  useEffect(() => void checkStatus().finally(() => setChecked(true)), []);
  const person = isChecked ? status.value?.owner : undefined;
  return (
    <div class="memories">
      {person ? (
        <OwnMemories key={owner.value} person={person} />
      ) : (
        <p class="memories-note" role="status">
          Your memories show once the console says who you are.
        </p>
      )}
    </div>
  );
}

export function MemoriesButton({ label = 'Memories' }: { label?: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        <Brain />
        {label}
      </button>
      {isOpen && (
        <Dialog title="Memories" onClose={() => setOpen(false)}>
          <MemoryList />
        </Dialog>
      )}
    </>
  );
}

/** Stands over a reply, and shows what went to the model with the message. */
export function UsedMemories({ memories }: { memories: readonly Recalled[] }): JSX.Element {
  return (
    <details class="memories-used" data-memories>
      <summary>
        <Brain /> Used {memoriesCounted(memories.length)}: <span>{memories.map(({ text }) => text).join(' · ')}</span>
      </summary>
      <ul class="memories-list">
        {memories.map((fact, index) => (
          <li key={index}>
            <Words fact={fact} />
          </li>
        ))}
      </ul>
      <MemoriesButton label="All memories" />
    </details>
  );
}
