import { TriangleAlert } from 'lucide-preact';
import { type ComponentProps, Fragment, type JSX } from 'preact';
import { useState } from 'preact/hooks';
import { toProblem } from '../../domain/failure.ts';
import { counted } from '../../domain/files/file.ts';
import {
  isInData,
  NO_CHOICE,
  type PreviewRow,
  type RowRole,
  type TableChoice,
  type TablePreview,
} from '../../domain/files/table.ts';
import { readFile } from '../../store/files.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { shownId } from '../panel/state/shown.ts';
import { owner } from '../panel/state/status.ts';
import { FileDialog } from './file-dialog.tsx';
import { Dialog } from './frame.tsx';

interface PreviewProps {
  name: string;
  preview: TablePreview;
  /** Absent once the file has been sent. */
  onChoose?(choice: TableChoice): Promise<unknown>;
  onClose(): void;
}

const ROLES: Record<RowRole, string> = {
  header: 'Header',
  data: '',
  maybe_total: 'Total?',
  apart: 'Data?',
  hidden: 'Hidden',
  title: 'Title',
  units: 'Units',
  total: 'Total',
  repeated_header: 'Repeat',
  footnote: 'Note',
  chosen: 'Left out',
};
const HEADER_CHOICES = 40;

function toggled({ header, kept, leftOut }: TableChoice, { number, role }: PreviewRow): TableChoice {
  const others = {
    header,
    kept: kept.filter((one) => one !== number),
    leftOut: leftOut.filter((one) => one !== number),
  };
  if (isInData(role)) return kept.includes(number) ? others : { ...others, leftOut: [...others.leftOut, number] };
  return role === 'chosen' ? others : { ...others, kept: [...others.kept, number] };
}

/** A table as it was understood: its first rows, what was left out and why, and the means to correct that. */
export function TablePreviewDialog({ name, preview, onChoose, onClose }: PreviewProps): JSX.Element {
  const { choice, columns, rows, rowCount, notes, doubts } = preview;
  const [isReading, setReading] = useState(false);
  const [problem, setProblem] = useState<string>();
  // Controls are not disabled meanwhile, which would take the keyboard from them.
  const choose = async (next: TableChoice): Promise<void> => {
    if (isReading) return;
    setReading(true);
    setProblem(undefined);
    await onChoose?.(next).catch((error) => setProblem(toProblem(error).message));
    setReading(false);
  };
  const header = rows.findLast(({ role }) => role === 'header')?.number ?? 0;
  const isNumeric = columns.map((_, at) =>
    rows.some(({ role, cells }) => isInData(role) && typeof cells[at] === 'number'),
  );
  const isChanged = choice.header !== undefined || choice.kept.length + choice.leftOut.length > 0;
  return (
    <Dialog title={name} onClose={onClose}>
      <div class="preview-about">
        <p class="muted" role="status">
          {isReading ? 'Reading it again…' : `${counted(rowCount, 'row')}, ${counted(columns.length, 'column')}`}
        </p>
        {doubts.map((doubt) => (
          <p key={doubt} class="preview-doubt">
            <TriangleAlert aria-label="In doubt" />
            {doubt}.
          </p>
        ))}
        {notes.map((note) => (
          <p key={note}>{note}.</p>
        ))}
        {problem && (
          <p class="preview-doubt" role="alert">
            {problem}
          </p>
        )}
      </div>
      {onChoose && (
        <div class="preview-bar">
          <label>
            Header
            <select
              value={header}
              onChange={(event) => choose({ ...choice, header: Number(event.currentTarget.value) })}
            >
              <option value={0}>No row names the columns</option>
              {rows
                .filter(({ number }, index) => index < HEADER_CHOICES || number === header)
                .map(({ number, cells }) => (
                  <option key={number} value={number}>
                    Row {number}:{' '}
                    {cells
                      .filter((cell) => cell !== null)
                      .join(', ')
                      .slice(0, 50)}
                  </option>
                ))}
            </select>
          </label>
          {isChanged && (
            <button type="button" class="button" onClick={() => choose(NO_CHOICE)}>
              Reset
            </button>
          )}
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it. */}
      <div class="published-table preview-table" tabIndex={0} aria-busy={isReading}>
        <table>
          <thead>
            <tr>
              <th>Row</th>
              {columns.map((column, at) => (
                <th key={column} data-numeric={isNumeric[at]}>
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <Fragment key={row.number}>
                {row.skipped > 0 && (
                  <tr>
                    <td class="muted" colSpan={columns.length + 1}>
                      {counted(row.skipped, 'more row')}
                    </td>
                  </tr>
                )}
                <tr data-role={row.role} data-left-out={!isInData(row.role)}>
                  <th scope="row">
                    <label>
                      <input
                        type="checkbox"
                        aria-label={`Row ${row.number} is data`}
                        checked={isInData(row.role)}
                        disabled={!onChoose || row.role === 'header'}
                        onClick={(event) => {
                          event.preventDefault();
                          void choose(toggled(choice, row));
                        }}
                      />
                      {row.number} <span>{ROLES[row.role]}</span>
                    </label>
                  </th>
                  {row.cells.map((cell, at) => (
                    <td key={at} dir="auto" data-numeric={isNumeric[at]} title={String(cell ?? '')}>
                      {String(cell ?? '')}
                    </td>
                  ))}
                </tr>
              </Fragment>
            ))}
          </tbody>
        </table>
      </div>
    </Dialog>
  );
}

/** A file of a message in the thread: a table's preview, or any other file's text. */
export function SentFileDialog(props: ComponentProps<typeof FileDialog>): JSX.Element | null {
  const key = { ownerKey: owner.peek() ?? '', conversationId: shownId.peek() };
  const preview = useLiveQuery(async () => (await readFile(key, props.name))?.preview ?? null, [props.name]);
  if (preview === undefined) return null;
  return preview ? <TablePreviewDialog {...props} preview={preview} /> : <FileDialog {...props} />;
}
