import { ArrowDown, ArrowUp } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Cell } from '../../domain/files/table.ts';
import { Pager } from './file-dialog.tsx';
import { DownloadButton } from './frame.tsx';
import { csvOf, type Grid, xlsxOf } from './spreadsheet.ts';

const PAGE_ROWS = 10;
const CELL_LENGTH = 300;
const collator = new Intl.Collator(undefined, { numeric: true });

type Order = { column: number; sign: 1 | -1 };

/** Empty cells come last either way. */
function sorted(rows: Cell[][], { column, sign }: Order): Cell[][] {
  return rows.toSorted(({ [column]: one = null }, { [column]: other = null }) => {
    if (one === null || other === null) return Number(one === null) - Number(other === null);
    return (
      sign *
      (typeof one === 'number' && typeof other === 'number'
        ? one - other
        : collator.compare(String(one), String(other)))
    );
  });
}

function shown(cell: Cell): string {
  return typeof cell === 'number' && !Number.isInteger(cell) && Math.abs(cell) > 0.001
    ? String(Number(cell.toFixed(4)))
    : String(cell ?? '').slice(0, CELL_LENGTH);
}

export function Table({ grid, stem }: { grid: Grid; stem: string }): JSX.Element {
  const { columns } = grid;
  const [order, setOrder] = useState<Order>();
  const [page, setPage] = useState(1);
  const [note, setNote] = useState<string>();
  const rows = useMemo(() => (order ? sorted(grid.rows, order) : grid.rows), [grid, order]);
  const numeric = useMemo(
    () => columns.map((_, at) => grid.rows.every((row) => typeof (row[at] ?? 0) === 'number')),
    [grid],
  );
  const [from, to] = [(page - 1) * PAGE_ROWS, Math.min(rows.length, page * PAGE_ROWS)];
  const sortBy = (column: number): void => {
    setOrder({ column, sign: order?.column === column && order.sign === 1 ? -1 : 1 });
    setPage(1);
  };
  const makeWorkbook = async (): Promise<Blob> => {
    const workbook = await xlsxOf({ columns, rows });
    setNote(workbook.note);
    return workbook.content;
  };
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it. */}
      <div class="published-table" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((name, at) => {
                const sign = order?.column === at ? order.sign : 0;
                return (
                  <th
                    key={name}
                    data-numeric={numeric[at]}
                    aria-sort={sign ? (sign > 0 ? 'ascending' : 'descending') : undefined}
                  >
                    <button type="button" onClick={() => sortBy(at)}>
                      {name}
                      {sign !== 0 && (sign > 0 ? <ArrowUp /> : <ArrowDown />)}
                    </button>
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {rows.slice(from, to).map((row, index) => (
              <tr key={index}>
                {row.map((cell, at) => (
                  <td key={at} data-numeric={numeric[at]} title={String(cell ?? '').slice(0, CELL_LENGTH)}>
                    {shown(cell)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="published-bar">
        <DownloadButton label="CSV" name={`${stem}.csv`} make={() => csvOf({ columns, rows })} />
        <DownloadButton label="XLSX" name={`${stem}.xlsx`} make={makeWorkbook} />
        {rows.length > PAGE_ROWS && (
          <Pager label={`${from + 1}–${to}`} page={page} last={Math.ceil(rows.length / PAGE_ROWS)} onPage={setPage} />
        )}
      </div>
      {note && (
        <p class="published-bar muted" role="status">
          {note}
        </p>
      )}
    </>
  );
}
