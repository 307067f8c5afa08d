import { Download, Pencil, Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isUnderway, MAX_TITLE_LENGTH } from '../../../domain/conversation.ts';
import type { HistoryRow } from '../../../store/history.ts';
import { Dot } from '../dot.tsx';
import { IconButton } from '../icon-button.tsx';
import { act, attempt, view } from '../state/view.ts';
import { timeAgo } from './dates.ts';
import { download } from './export.ts';

type Mode = 'rename' | 'export' | 'delete';

export function Row({ row: { conversation, excerpt }, now }: { row: HistoryRow; now: number }): JSX.Element {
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
        {choice('Markdown', () => download(conversation, 'md'))}
        {choice('JSON', () => download(conversation, 'json'))}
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
