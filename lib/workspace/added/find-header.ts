import { phraseOf } from '../../catalog/words.ts';
import { NO_VALUE } from './type-column.ts';

/** A row of a sheet that is not blank. */
export interface Line {
  number: number;
  cells: unknown[];
  filled: number;
}

const SAMPLED_ROWS = 50;
const MAX_TITLE_LINES = 8;
/** One sign of a title is a doubt, which is reported. This many settle it. */
const ENOUGH_SIGNS = 2;
const COLUMN_WORD =
  /(^|(?<!\bby) )(id|name|e ?mail|date|day|time|status|state|type|count|amount|cost|price|value|duration|code|owner|user|assignee|author|customer|team|flow|job|host|region|city|country|description|key|setting|parameter|metric|service)$/;
const TITLE_WORDING = /^(?=.* ).*\b(report|export(ed)?|generated|summary|overview|list|as of|(19|20)\d\d)\b|:( |$)/i;
const COMMENT = /^# (?!of )/;
const PLACEHOLDER = /^(tb[acd]|unknown|pending|missing|error)$/i;
const YEAR = /^(19|20)\d\d$/;
const KINDS = [/^\d{1,4}[/.-]\d\d?[/.-]\d{1,4}\b[^.]*(\.\d+Z)?$/, /^\P{L}+$/u, /^(true|false)$/i, /^[^\s@]+@\S+$/];

const textsOf = ({ cells }: Line): string[] => cells.filter((cell) => cell !== null).map(String);
/** Tells dates, numbers, flags and addresses apart. Words are -1. */
const kindOf = (cell: unknown): number => KINDS.findIndex((kind) => cell !== '#' && kind.test(String(cell)));
const isValue = (text: string): boolean => kindOf(text) >= 0 && !YEAR.test(text);
const isColumnName = (text: string): boolean => COLUMN_WORD.test(phraseOf(text)) && text.split(' ').length < 4;
const namesColumns = (line: Line): boolean => textsOf(line).some(isColumnName);
const isWorded = (line: Line): boolean => textsOf(line).some((text) => TITLE_WORDING.test(text) || COMMENT.test(text));

/** The first line that is about as full as the table's. */
function firstFull(lines: readonly Line[]): number {
  // A remark beside a table of one column does not make its row the header.
  const isOneColumn =
    lines.slice(-2).every(({ filled }) => filled === 1) &&
    lines.filter(({ filled }) => filled > 1).length * 4 < lines.length;
  if (isOneColumn && lines[0] && namesColumns(lines[0])) return 0;
  // A row with a stray separator must not set the measure.
  const lengths = [...Map.groupBy(lines, ({ cells }) => cells.length)].filter(([length]) => length > 1);
  const usual = lengths.sort(([a, one], [b, other]) => other.length - one.length || b - a)[0]?.[0] ?? 1;
  const widest = Math.max(...lines.map(({ filled }) => Math.min(filled, usual)));
  return lines.findIndex(({ cells, filled }) => {
    const lacksOnlyCorner = filled === widest - 1 && cells[0] === null && cells.at(-1) !== null;
    return filled >= widest || lacksOnlyCorner || (filled > 2 && filled * 2 > widest);
  });
}

/** The line's cells that stand above nothing but values, each with the first of those values. */
function aboveValues({ cells }: Line, below: readonly Line[]): [cell: unknown, value: unknown][] {
  return cells.flatMap((cell, column) => {
    const values = below.map((line) => String(line.cells[column] ?? '-')).filter((text) => !NO_VALUE.test(text));
    return cell !== null && values.length > 0 && values.every((text) => kindOf(text) >= 0) ? [[cell, values[0]]] : [];
  });
}

function looksLikeData([line, ...below]: readonly Line[]): boolean {
  const pairs = line ? aboveValues(line, below) : [];
  return pairs.length > 0 && pairs.every(([cell, value]) => isValue(String(cell)) && kindOf(cell) === kindOf(value));
}

/** How much says that the line at `index` is the header, though the first line is as full. */
function signsOfHeader(lines: readonly Line[], index: number): number {
  const [first, ...between] = lines.slice(0, index);
  const [line, ...below] = lines.slice(index);
  if (!first || !line || !below[0] || firstFull([line, ...below]) > 0) return 0;
  const names = textsOf(line);
  const recurs = below.some(({ cells }) => cells.some((cell, column) => cell !== null && cell === line.cells[column]));
  const isNoName = (name: string) => isValue(name) || [NO_VALUE, PLACEHOLDER, COMMENT].some((one) => one.test(name));
  if (recurs || new Set(names).size < names.length || names.some(isNoName)) return 0;
  const holdsValue = textsOf(first).some(isValue) && !looksLikeData(lines);
  const isComment = COMMENT.test(String(first.cells[0]));
  const firstNamesColumns = namesColumns(first) && !holdsValue && !isComment;
  if (firstNamesColumns && index > 1) return 0;
  const signs = [
    isWorded(first) || holdsValue,
    isComment,
    line.number > (between.at(-1) ?? first).number + 1 && below[0].number === line.number + 1,
    [line, ...below].every(({ cells }) => cells.length < first.cells.length),
    ...(below.some(namesColumns) ? [] : names.map(isColumnName)),
    ...aboveValues(line, below).map(([cell]) => kindOf(cell) < 0),
  ];
  const against = [
    ...(firstNamesColumns ? textsOf(first).map(isColumnName) : []),
    !between.every(isWorded),
    isWorded(line),
  ];
  return signs.filter(Boolean).length - against.filter(Boolean).length;
}

/** Which line names the columns, and what is in doubt about that. What stands above it is a title or notes. */
export function findHeader(all: readonly Line[]): { index: number; doubt?: string } {
  const start = firstFull(all.slice(0, SAMPLED_ROWS));
  const lines = all.slice(start, start + SAMPLED_ROWS);
  const signs = lines.slice(0, MAX_TITLE_LINES + 1).map((_, index) => signsOfHeader(lines, index));
  const most = Math.max(0, ...signs);
  const best = signs.indexOf(most);
  if (most >= ENOUGH_SIGNS) return { index: start + best };
  const [above, first] = [all[start - 1], lines[0]];
  const taken = `Row ${first?.number} was taken as the header`;
  if (most > 0) {
    const rival = lines[best]?.number;
    return {
      index: start,
      doubt: `${taken}, but may be a title. If row ${rival} is the header, delete what is above it`,
    };
  }
  if (!first || !looksLikeData(lines)) return { index: start };
  // A header with blank names is less full than its rows.
  if (above?.number === first.number - 1 && !isWorded(above)) return { index: start - 1 };
  return { index: start, doubt: `${taken}, but looks like data. If it is, add a row of column names` };
}
