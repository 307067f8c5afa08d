import type { Cell } from '../../domain/files/table.ts';

/** A row of a sheet that is not blank. Only a workbook's rows have the optional fields. */
export interface Line {
  number: number;
  cells: Cell[];
  filled: number;
  isHidden?: boolean;
  /** A formula here adds up other rows of its own column, or takes them in some other way. */
  formula?: 'sum' | 'other';
  /** Cells that are merged sideways, as first and last column. */
  spans?: [number, number][];
}

export interface Sheet {
  lines: Line[];
  /** What the reader of the file could not settle. */
  doubts: string[];
}

const NAMED_ROWS = 5;
const LIST = new Intl.ListFormat('en-GB');

export function lineOf(number: number, given: readonly (Cell | undefined)[]): Line {
  const cells = Array.from(given, (cell) => (typeof cell === 'string' ? cell.trim() || null : (cell ?? null)));
  return { number, cells, filled: cells.reduce<number>((count, cell) => count + Number(cell !== null), 0) };
}

/** "row 4", "rows 4 and 7", or the first few and a count. */
export function listed(noun: string, items: readonly (string | number)[]): string {
  const more = items.length - NAMED_ROWS;
  const named = items.slice(0, NAMED_ROWS).map(String);
  const list = LIST.format(more > 0 ? [...named, `${more.toLocaleString('en')} more`] : named);
  return `${noun}${items.length > 1 ? 's' : ''} ${list}`;
}
