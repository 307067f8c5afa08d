import Papa from 'papaparse';
import type { Cell } from '../../domain/files/table.ts';
import { lineOf, type Sheet } from './sheet.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const SAMPLED_ROWS = 200;
const MAX_FOOTNOTES = 5;
/** A control character, which splits nothing in a file of one column. */
const NO_SEPARATOR = '\x1f';

/** How many rows agree on a width of more than one cell, and that width. A title above the table counts for none. */
function agreement(text: string, delimiter: string): [rows: number, width: number] {
  const { data } = Papa.parse<string[]>(text, { delimiter, preview: SAMPLED_ROWS, skipEmptyLines: 'greedy' });
  const byWidth = [...Map.groupBy(data, (row) => row.length)];
  const [width = 0, rows = []] = byWidth.sort(([a, one], [b, other]) => other.length - one.length || b - a)[0] ?? [];
  const wide = byWidth.find(([cells, some]) => cells > 1 && some.length * 3 >= rows.length);
  return width > 1 ? [rows.length, width] : wide ? [wide[1].length, wide[0]] : [0, 0];
}

/** In one column nobody quotes a separator: it is a decimal comma, or stands in a few of the values. */
function isOneColumn(text: string, delimiter: string): boolean {
  const { data } = Papa.parse<string[]>(text, { delimiter, preview: SAMPLED_ROWS, skipEmptyLines: 'greedy' });
  const wide = data.filter((row) => row.length > 1);
  if (data[0]?.length !== 1 || wide.length === 0) return false;
  if (wide.every((row) => /^-?[\d.]+,\d+$/.test(row.join(delimiter)))) return true;
  const run = data.findLastIndex((row, index) => row.length > 1 && (data[index - 1]?.length ?? 0) > 1);
  // Wide rows that stand together are a table under its notes, unless a long list goes on below them.
  return wide.length * 3 <= data.length && (run < 0 || data.length - run > MAX_FOOTNOTES + 1);
}

/** Papa's own guess looks at the first rows alone, which a title or a decimal comma leads astray. */
function separatorOf(text: string): string {
  const ranked = SEPARATORS.map((separator) => [separator, ...agreement(text, separator)] as const);
  const best = ranked.sort((one, other) => other[1] - one[1] || other[2] - one[2])[0]?.[0] ?? ',';
  return isOneColumn(text, best) ? NO_SEPARATOR : best;
}

/** Whether a text file is a spreadsheet's "Text (tab delimited)", and not a log or prose that has tabs in it. */
export function isTabDelimited(text: string): boolean {
  const { data, errors } = Papa.parse<string[]>(text, {
    delimiter: '\t',
    preview: SAMPLED_ROWS,
    skipEmptyLines: 'greedy',
  });
  const [rows, width] = agreement(text, '\t');
  const isFull = (row: string[]) => row.filter(Boolean).length > 1;
  const fits = errors.length === 0 && data.every((row) => row.length <= width);
  return fits && rows > 1 && rows * 2 > data.length && data.filter(isFull).length * 2 > rows;
}

/** Exporters write `="00123"` so that a spreadsheet keeps the zeros. */
const unwrapped = (cell: string): string => (cell.startsWith('="') ? cell.replace(/^="([^"]*)"$/, '$1') : cell);

/** Database tools draw one below the header, and people above a total. */
const isRule = (cells: readonly Cell[]): boolean =>
  cells.length > 1 && cells.every((cell) => /^(-{3,}|={3,})$/.test(String(cell)));

export function sheetOfCsv(text: string, separator?: string): Sheet {
  const lines = readCsv(text, separator).map((cells, index) => lineOf(index + 1, cells.map(unwrapped)));
  return { lines: lines.filter(({ cells }) => cells.some((cell) => cell !== null) && !isRule(cells)), doubts: [] };
}

export function readCsv(text: string, separator?: string): string[][] {
  const [line = '', declared] = /^"?sep=(.)"?[,;\t]*\n/i.exec(text) ?? [];
  const body = `${line && '\n'}${text.slice(line.length)}`;
  const delimiter = declared ?? separator ?? separatorOf(body);
  // People type a space after the separator, which would make the quotes that follow part of the cell.
  const header = body.trimStart().split('\n', 1)[0] ?? '';
  const isSpaced = header.includes(delimiter) && !header.replaceAll(`${delimiter} `, '').includes(delimiter);
  const spaced = isSpaced && body.includes(`${delimiter} "`);
  const { data, errors } = Papa.parse<string[]>(body, { delimiter: spaced ? `${delimiter} ` : delimiter });
  const [broken] = errors;
  if (broken) throw new Error(`row ${(broken.row ?? 0) + 1} has a quote that is not closed properly`);
  return data;
}
