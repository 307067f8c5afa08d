import { ChevronLeft, ChevronRight } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { PAGE_BREAK } from '../../domain/files/file.ts';
import { IconButton } from '../panel/icon-button.tsx';
import { Dialog } from './dialog.tsx';
import { GONE, useFileText } from './use-file.ts';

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
