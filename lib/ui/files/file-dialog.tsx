import { ChevronLeft, ChevronRight } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { KEPT_DAYS, PAGE_BREAK } from '../../domain/files/file.ts';
import { readFile } from '../../store/files.ts';
import { revealed, revealing } from '../kit/stand-ins.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { shownId } from '../panel/state/shown.ts';
import { owner } from '../panel/state/status.ts';
import { Dialog } from './frame.tsx';

export const GONE = `This file is not in the workspace. Files are deleted ${KEPT_DAYS} days after their last use.`;

const inJson = (value: string): string => JSON.stringify(value).slice(1, -1);

/** The text of a file of the conversation that is shown: undefined while it loads, and null if there is none. */
export function useFileText(name: string, format?: 'html'): string | null | undefined {
  const [text, setText] = useState<string | null>();
  useEffect(() => {
    readFile({ ownerKey: owner.peek() ?? '', conversationId: shownId.peek() }, name)
      .then((file) => file?.content.text() ?? null)
      .then(setText, () => setText(null));
  }, [name]);
  // A page gets the real values only once it is parsed, since here they could land in an attribute.
  return useMemo(
    () => (text && format !== 'html' ? revealed(text, /^\s*[[{]/.test(text) ? inJson : undefined) : text),
    [text, revealing.value],
  );
}

const SHOWN_CHARACTERS = 200_000;

export function Pager({
  label,
  page,
  last,
  onPage,
}: {
  label: string;
  page: number;
  last: number;
  onPage(page: number): void;
}): JSX.Element {
  return (
    <span class="file-pager">
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={page <= 1}
        onClick={() => onPage(Math.min(last, page - 1))}
      />
      <span role="status">{label}</span>
      <IconButton icon={ChevronRight} label="Next page" disabled={page >= last} onClick={() => onPage(page + 1)} />
    </span>
  );
}

/** A file's text as the copilot reads it, a page at a time. */
export function FileDialog({
  name,
  page: cited,
  onClose,
}: {
  name: string;
  page: number;
  onClose(): void;
}): JSX.Element {
  const text = useFileText(name);
  const [page, setPage] = useState(cited);
  const pages = useMemo(() => text?.split(PAGE_BREAK) ?? [], [text]);
  const body = pages[page - 1];
  const pager = pages.length > 1 && (
    <Pager label={`Page ${page} of ${pages.length}`} page={page} last={pages.length} onPage={setPage} />
  );
  const absence = text === null ? GONE : text === undefined ? 'Opening…' : `${name} has no page ${page}.`;
  return (
    <Dialog title={name} tools={pager} onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it. */}
      <div key={page} class="file-text" dir="auto" tabIndex={0}>
        {body?.slice(0, SHOWN_CHARACTERS) || (
          <span class="muted">{body === '' ? 'This page has no text.' : absence}</span>
        )}
        {body && body.length > SHOWN_CHARACTERS && <p class="muted">Only the start is shown here.</p>}
      </div>
    </Dialog>
  );
}
