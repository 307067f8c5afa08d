import { convertBinary, type Workbook } from '@borgar/xlsx-convert';
import { format, getFormatDateInfo } from 'numfmt';
import type { Cell } from '../../domain/files/table.ts';
import { type Line, lineOf, listed, type Sheet } from './sheet.ts';

type Worksheet = Workbook['sheets'][number];
type Reader = (value: number) => Cell;

const DAYS_TO_1904 = 1462;
const SECONDS_A_DAY = 86_400;
/** Such as 00000, 000-0000 or "INV-"0000, which make a number a code. */
const PADDED = /^(?=.*00)("[^"]*"|\\.|[0 ()-])+$/;
const SUM = /^\+?(?:ROUND\()?(?:SUM\(|(?:SUBTOTAL|AGGREGATE)\((?:9|109),)([^()]*)\)(?:,\d\))?$/i;
/** In R1C1 notation: another row of the formula's own column. */
const OWN_COLUMN = /(?<![!\w])R(?:\[-?\d+\]|\d+)C(?![[\d\w])/;
const TABLE_COLUMN = /^[\p{L}\d_.]*\[[^@#[\]]+\]$/u;

function positionOf(address: string): [row: number, column: number] {
  let [at, column] = [0, 0];
  for (; address.charCodeAt(at) >= 65; at++) column = column * 26 + address.charCodeAt(at) - 64;
  return [Number(address.slice(at)), column - 1];
}

/** A workbook holds dates, times and codes as plain numbers. Only the format tells them apart. */
function readerOf(pattern: string, epoch: number): Reader {
  if (PADDED.test(pattern)) return (value) => (Number.isInteger(value) ? format(pattern, value) : value);
  const { type } = getFormatDateInfo(pattern);
  // A 16th digit marks an id.
  if (type === 'none') return (value) => (Math.abs(value) >= 1e15 && Math.abs(value) < 1e21 ? String(value) : value);
  const letters = pattern.replace(/"[^"]*"|\\.|\[[^[\]]*\]/g, '');
  const isElapsed = /\[(h+|m+|s+)\]/i.test(pattern);
  const isTime = /[hs]/i.test(letters) && !/[dy]/i.test(letters);
  const clock = /s\.0/i.test(pattern) ? 'mm:ss.000' : 'mm:ss';
  return (value) => {
    // Below a year, a time of day is a duration that has gone round the clock.
    if (isElapsed || (isTime && value < 366)) {
      return `${value < 0 ? '-' : ''}${format(`[hh]:${clock}`, Math.abs(value))}`;
    }
    const hasTime = type !== 'date' || Math.round(value * SECONDS_A_DAY) % SECONDS_A_DAY !== 0;
    const serial = value + epoch;
    if (serial < 0 || serial > 2_958_465) return value;
    return hasTime ? format(`yyyy-mm-dd"T"hh:${clock}`, serial) : format('yyyy-mm-dd', Math.round(serial));
  };
}

function formulaKind(formula: string): Line['formula'] {
  const ranges = SUM.exec(formula.replaceAll(' ', ''))?.[1]?.split(/[,:]/);
  if (ranges?.every((range) => OWN_COLUMN.test(range) || TABLE_COLUMN.test(range))) return 'sum';
  // A running balance takes the row above and its own row, and is no total.
  return OWN_COLUMN.test(formula) && !/RC\[/.test(formula) ? 'other' : undefined;
}

const isYear = (value: number): boolean => Number.isInteger(value) && value >= 1900 && value <= 2100;

/** Puts the value of cells that are merged down a column on each row. Gives those that it left on their first. */
function fillMerged(merges: readonly string[], lines: Map<number, Line>): string[] {
  const amounts: string[] = [];
  for (const range of merges) {
    const [[top, left] = [0, 0], [bottom, right] = [0, 0]] = range.split(':').map(positionOf);
    const first = lines.get(top);
    const value = first?.cells[left] ?? null;
    if (!first || value === null) continue;
    if (right > left) first.spans = [...(first.spans ?? []), [left, right]];
    if (bottom === top) continue;
    // An amount on each row would be counted once for each. A number that leads its row is a key.
    const isKey = first.cells.findIndex((cell) => cell !== null) === left;
    if (typeof value === 'number' && !isKey && !isYear(value)) {
      amounts.push(range);
      continue;
    }
    for (let row = top + 1; row <= bottom; row++) {
      const line = lines.get(row);
      if (!line) continue;
      while (line.cells.length <= left) line.cells.push(null);
      line.filled += Number(line.cells[left] === null);
      line.cells[left] = value;
    }
  }
  return amounts;
}

function sheetOf(book: Workbook, sheet: Worksheet): Sheet {
  const epoch = book.calculationProperties?.epoch === 1904 ? DAYS_TO_1904 : 0;
  const readers: Reader[] = [];
  const kinds = book.formulas?.map(formulaKind) ?? [];
  const grid = new Map<number, Cell[]>();
  const formulas = new Map<number, Line['formula']>();
  const unsaved: string[] = [];
  const rounded: string[] = [];
  let width = 0;
  for (const address in sheet.cells) {
    const { v = null, f, s = 0 } = sheet.cells[address] ?? {};
    if (v === null && f === undefined) continue;
    const [row, column] = positionOf(address);
    const cells = grid.get(row) ?? [];
    grid.set(row, cells);
    readers[s] ??= readerOf(book.styles?.[s]?.numberFormat ?? 'General', epoch);
    cells[column] = typeof v === 'number' ? readers[s](v) : typeof v === 'string' ? v.normalize() : v;
    if (typeof v === 'number' && typeof cells[column] === 'string' && v > Number.MAX_SAFE_INTEGER)
      rounded.push(address);
    width = Math.max(width, column + 1);
    const kind = typeof f === 'number' ? kinds[f] : undefined;
    if (kind && formulas.get(row) !== 'sum') formulas.set(row, kind);
    if (v === null && kind !== 'sum') unsaved.push(address);
  }
  const lines = new Map<number, Line>();
  for (const [row, cells] of [...grid].sort(([one], [other]) => one - other)) {
    cells.length = width;
    const line = lineOf(row, cells);
    if (line.filled > 0 || formulas.has(row)) lines.set(row, Object.assign(line, { formula: formulas.get(row) }));
  }
  for (const { start, end } of sheet.rows?.filter(({ size }) => size === 0) ?? []) {
    for (let row = start; row <= end; row++) Object.assign(lines.get(row) ?? {}, { isHidden: true });
  }
  const amounts = fillMerged(sheet.merges ?? [], lines);
  const hasHiddenColumns = sheet.columns?.some(({ start, size }) => size === 0 && start <= width);
  const doubts = [
    unsaved.length > 0 &&
      `Empty, as a formula has no saved value: ${listed('cell', unsaved)}. Open the file in a spreadsheet and save it`,
    amounts.length > 0 && `A number that is merged over several rows is on the first only: ${listed('range', amounts)}`,
    rounded.length > 0 && `A spreadsheet keeps only the first 15 digits of a number: ${listed('cell', rounded)}`,
    sheet.hidden && 'This sheet is hidden in the workbook',
    hasHiddenColumns && 'Columns that are hidden in the sheet are included',
  ];
  return { lines: [...lines.values()], doubts: doubts.filter((doubt) => typeof doubt === 'string') };
}

/** The sheets that hold anything, by name. */
export async function readWorkbook(bytes: ArrayBuffer): Promise<(Sheet & { name: string })[]> {
  const book = await convertBinary(bytes, 'added.xlsx', { skipMerged: false }).catch(() => {
    throw new Error('it is damaged, or not an XLSX');
  });
  const sheets = book.sheets.map((sheet) => ({ name: sheet.name, ...sheetOf(book, sheet) }));
  return sheets.filter(({ lines }) => lines.some(({ filled }) => filled > 0));
}
