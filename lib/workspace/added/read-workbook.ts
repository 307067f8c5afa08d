import { convertBinary, type Workbook } from '@borgar/xlsx-convert';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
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
/** In R1C1 notation, where a bare R or C is the formula's own row or column. None is on another sheet. */
const REFERENCE = /(?<![!\w:])R(\[-?\d+\]|\d+)?C(\[-?\d+\]|\d+)?(?::R(\[-?\d+\]|\d+)?C(\[-?\d+\]|\d+)?)?(?![\w([])/g;
const TABLE_COLUMN = /^(?!R\d*C?\[)[\p{L}\d_.]*\[[^@#[\]]+\]$/u;
const CURRENCY = /\[\$([^\]-]+)|(?<!\[)\p{Sc}/u;
const SPELLED_FLAG = /(<(?:\w+:)?(?:workbookPr|row|col) [^<>]*?\b(?:date1904|hidden)=")true/g;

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

/** Whether the formula adds up a run of its own column, or takes other rows in some other way. */
function formulaKind(formula: string, row: number, column: number): Line['formula'] {
  const place = (part: string | undefined, own: number): number =>
    part?.startsWith('[') ? own + Number(part.slice(1, -1)) : Number(part ?? own);
  const references = [...formula.matchAll(REFERENCE)].map(([text, top, left, bottom, right]) => {
    const isRange = text.includes(':');
    const rows = (isRange ? [top, bottom] : [top]).map((part) => place(part, row));
    const columns = (isRange ? [left, right] : [left]).map((part) => place(part, column));
    return { isRange, isElsewhere: !rows.includes(row), isOwnColumn: columns.every((one) => one === column) };
  });
  const terms = SUM.exec(formula.replaceAll(' ', ''))?.[1]?.split(',') ?? [];
  if (terms.length > 0 && terms.every((term) => TABLE_COLUMN.test(term))) return 'sum';
  const isPlainSum = terms.length > 0 && terms.every((term) => term.replace(REFERENCE, '') === '');
  const others = references.filter(({ isElsewhere }) => isElsewhere);
  if (isPlainSum && (terms.length > 1 || others[0]?.isRange)) {
    if (references.every(({ isElsewhere, isOwnColumn }) => isElsewhere && isOwnColumn)) return 'sum';
  }
  // A running balance takes the row above and its own row, and is no total.
  const takesOwnRow = others.length < references.length;
  const isDerived = others.some(({ isRange, isOwnColumn }) =>
    takesOwnRow ? isRange && isOwnColumn : isRange || isOwnColumn,
  );
  return isDerived ? 'other' : undefined;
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

/** What a column holds, beyond its values. */
interface ColumnFacts {
  figures: number;
  /** The rows whose formula here takes other rows, and is no plain sum. */
  derived: number[];
  currencies: Set<string>;
}

function sheetOf(book: Workbook, sheet: Worksheet): Sheet {
  const epoch = book.calculationProperties?.epoch === 1904 ? DAYS_TO_1904 : 0;
  const styles: { read: Reader; currency?: string }[] = [];
  const grid = new Map<number, Cell[]>();
  const formulas = new Map<number, Line['formula']>();
  const columns: ColumnFacts[] = [];
  const unsaved: string[] = [];
  const zeroed: string[] = [];
  const rounded: string[] = [];
  let isCalculated = false;
  for (const address in sheet.cells) {
    const { v = null, f, s = 0 } = sheet.cells[address] ?? {};
    if (v === null && f === undefined) continue;
    const [row, column] = positionOf(address);
    const cells = grid.get(row) ?? [];
    grid.set(row, cells);
    const pattern = book.styles?.[s]?.numberFormat ?? 'General';
    styles[s] ??= { read: readerOf(pattern, epoch), currency: CURRENCY.exec(pattern)?.findLast(Boolean) };
    const { read, currency } = styles[s];
    cells[column] = typeof v === 'number' ? read(v) : typeof v === 'string' ? v.normalize() : v;
    if (typeof v === 'number' && typeof cells[column] === 'string' && v > Number.MAX_SAFE_INTEGER)
      rounded.push(address);
    columns[column] ??= { figures: 0, derived: [], currencies: new Set() };
    const facts = columns[column];
    if (typeof v === 'number' || f !== undefined) facts.figures++;
    if (typeof v === 'number' && currency) facts.currencies.add(currency);
    if (f === undefined) continue;
    const kind = formulaKind((typeof f === 'number' ? book.formulas?.[f] : f) ?? '', row, column + 1);
    if (kind === 'sum') formulas.set(row, kind);
    else if (v === null) unsaved.push(address);
    else if (v === 0) zeroed.push(address);
    if (kind === 'other') facts.derived.push(row);
    isCalculated ||= v !== null && v !== 0;
  }
  // Where most of a column is worked out from other rows, as a forecast is, that sets no row apart.
  const derived = columns.flatMap(({ figures, derived }) => (derived.length * 2 > figures ? [] : derived));
  for (const row of derived) formulas.set(row, formulas.get(row) ?? 'other');
  const width = columns.length;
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
    // Programs that write a workbook do not calculate it, and some save 0 for every formula.
    zeroed.length > 0 &&
      !isCalculated &&
      `Every formula has the saved value 0, so it may never have been calculated: ${listed('cell', zeroed)}. Recalculate the file in a spreadsheet and save it`,
    ...columns.map(
      ({ currencies }, column) =>
        currencies.size > 1 && `Column ${column + 1} mixes amounts in ${[...currencies].join(' and ')}`,
    ),
    amounts.length > 0 && `A number that is merged over several rows is on the first only: ${listed('range', amounts)}`,
    rounded.length > 0 && `A spreadsheet keeps only the first 15 digits of a number: ${listed('cell', rounded)}`,
    sheet.hidden && 'This sheet is hidden in the workbook',
    hasHiddenColumns && 'Columns that are hidden in the sheet are included',
  ];
  return { lines: [...lines.values()], doubts: doubts.filter((doubt) => typeof doubt === 'string') };
}

/** LibreOffice writes a flag as `true` where Excel writes `1`. The converter takes that for off, in these three. */
function withNumericFlags(bytes: ArrayBuffer): ArrayBuffer {
  const zip = new Uint8Array(bytes);
  const parts = unzipSync(zip, { filter: ({ name }) => /^xl\/(workbook|worksheets\/[^/]+)\.xml$/.test(name) });
  const changed = Object.entries(parts).flatMap(([name, part]) => {
    const xml = strFromU8(part);
    const numeric = xml.replace(SPELLED_FLAG, (_, start) => `${start}1`);
    return numeric === xml ? [] : [[name, strToU8(numeric)]];
  });
  if (changed.length === 0) return bytes;
  return zipSync({ ...unzipSync(zip), ...Object.fromEntries(changed) }, { level: 0 }).buffer as ArrayBuffer;
}

async function bookOf(bytes: ArrayBuffer): Promise<Workbook> {
  try {
    return await convertBinary(withNumericFlags(bytes), 'added.xlsx', { skipMerged: false });
  } catch {
    throw new Error('it is damaged, or not an XLSX');
  }
}

/** The sheets that hold anything, by name. */
export async function readWorkbook(bytes: ArrayBuffer): Promise<(Sheet & { name: string })[]> {
  const book = await bookOf(bytes);
  const sheets = book.sheets.map((sheet) => ({ name: sheet.name, ...sheetOf(book, sheet) }));
  return sheets.filter(({ lines }) => lines.some(({ filled }) => filled > 0));
}
