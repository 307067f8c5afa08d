import type { JsonObject } from '../../domain/json.ts';

export type Cell = string | number | boolean | null;
export interface Grid {
  columns: string[];
  rows: Cell[][];
}

/** What a spreadsheet takes for the start of a formula, unless the whole cell is a plain number. */
const FORMULA = /^(?!-\d+(\.\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r])/;

export function gridOf(records: readonly JsonObject[]): Grid {
  const columns = [...new Set(records.flatMap(Object.keys))];
  const cell = (value: unknown): Cell =>
    typeof value === 'object' && value ? JSON.stringify(value) : ((value as Cell) ?? null);
  return {
    columns,
    rows: records.map((record) => columns.map((name) => (Object.hasOwn(record, name) ? cell(record[name]) : null))),
  };
}

export async function csvOf({ columns, rows }: Grid): Promise<Blob> {
  const { default: Papa } = await import('papaparse');
  // Where the separator is a semicolon or a tab, a formula could also start after one inside an unquoted cell.
  const quotes = (value: unknown) => typeof value === 'string' && /[;\t]/.test(value);
  // The byte order mark tells Excel that this is UTF-8.
  return new Blob(['\ufeff', Papa.unparse([columns, ...rows], { escapeFormulae: FORMULA, quotes })], {
    type: 'text/csv',
  });
}

export async function xlsxOf({ columns, rows }: Grid): Promise<Blob> {
  const { default: writeWorkbook } = await import('write-excel-file/universal');
  const asText = (value: string) => ({ value, type: String, format: '@' });
  const header = columns.map((name) => ({ ...asText(name), fontWeight: 'bold' as const }));
  const body = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? asText(cell) : cell)));
  return writeWorkbook([header, ...body], { stickyRowsCount: 1 }).toBlob();
}
