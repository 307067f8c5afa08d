import { phraseOf } from '../../catalog/words.ts';
import type { Cell } from '../../domain/files/table.ts';
import type { Line } from './sheet.ts';
import { isoDate, isValueless, NO_VALUE, numberIn } from './type-column.ts';

export interface Header {
  /** One line, two where the upper names groups of columns, or none. */
  lines: Line[];
  names: Cell[];
  /** The line below the names, if it gives their units. */
  units?: Line;
  doubt?: string;
  looksLikeData?: boolean;
}

const SAMPLED_ROWS = 50;
const MAX_TITLE_LINES = 8;
/** One sign of a title is a doubt, which is reported. This many settle it. */
const ENOUGH_SIGNS = 2;
const COLUMN_WORD =
  /(^|(?<!\bby) )(id|name|e ?mail|date|day|time|status|state|type|count|amount|cost|price|value|duration|code|owner|user|assignee|author|customer|team|flow|job|host|region|city|country|description|key|setting|parameter|metric|service|pipeline|step|action|field|product|category)$/;
const TITLE_WORDING = /^(?=.* ).*\b(report|export(ed)?|generated|summary|overview|list|as of|(19|20)\d\d)\b|:( |$)/i;
const COMMENT = /^# (?!of )/;
const PLACEHOLDER = /^(tb[acd]|unknown|pending|missing|error)$/i;
const UNIT =
  /^([[(].{1,14}[\])]|(in )?(\p{Sc}|%|°[CF]|[mµn]?s|sec|min|h|(second|minute|hour|day|unit)s|[kmgt]i?b|[km]?g|[kcm]?m|kwh?|pcs|usd|eur|gbp|chf|jpy))$/iu;
const YEAR = /^(19|20)\d\d$/;
const KINDS = [/^\d{1,4}[/.-]\d\d?[/.-]\d{1,4}([ ,T]|$)/, /^\P{L}+$/u, /^(true|false)$/i, /^[^\s@]+@\S+$/];

const textsOf = ({ cells }: Line): string[] => cells.filter((cell) => cell !== null).map(String);
/** Tells dates, numbers, flags and addresses apart. Words are -1. */
function kindOf(cell: unknown): number {
  const text = String(cell);
  const plain = isoDate(text, 'day') ?? String(numberIn(text, '.') ?? numberIn(text, ',') ?? text);
  return KINDS.findIndex((kind) => /[^#%\p{Sc}]/u.test(text) && kind.test(plain));
}
const isValue = (text: string): boolean => kindOf(text) >= 0 && !YEAR.test(text);
const isColumnName = (text: string): boolean => COLUMN_WORD.test(phraseOf(text)) && text.split(' ').length < 4;
const namesColumns = (line: Line): boolean => textsOf(line).some(isColumnName);
const isWorded = (line: Line): boolean => textsOf(line).some((text) => TITLE_WORDING.test(text) || COMMENT.test(text));

const recurs = (line: Line, below: readonly Line[]): boolean =>
  below.some(({ cells }) => cells.some((cell, column) => cell !== null && cell === line.cells[column]));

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
    const values = below.map((line) => String(line.cells[column] ?? '-')).filter((text) => !isValueless(text));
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
  const isNoName = (name: string) => isValue(name) || [NO_VALUE, PLACEHOLDER, COMMENT].some((one) => one.test(name));
  if (recurs(line, below) || new Set(names).size < names.length || names.some(isNoName)) return 0;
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

/** Whether `upper` names groups of the columns that `lower` names, as Q1 does above cost and runs. */
function isGrouping(upper: Line, lower: Line, below: readonly Line[]): boolean {
  const names = textsOf(lower);
  if (lower.number !== upper.number + 1 || names.some(isValue) || aboveValues(lower, below).length === 0) return false;
  const at = ({ cells }: Line, column: number) => cells[column] ?? null;
  const first = below[0]?.cells.findIndex((cell) => cell !== null) ?? 0;
  // What starts in the first column and stands alone is a title.
  if (upper.filled === 1 && upper.cells.findIndex((cell) => cell !== null) <= first) return false;
  if (upper.spans) return true;
  const spreads = lower.cells.some(
    (cell, column) =>
      column > first + 1 &&
      cell !== null &&
      at(upper, column - 1) !== null &&
      (at(upper, column) ?? at(upper, column - 1)) === at(upper, column - 1),
  );
  return spreads && (new Set(names).size < names.length || (at(lower, first) === null && at(upper, first) !== null));
}

function joinedNames(upper: Line, lower: Line): Cell[] {
  let group: Cell = null;
  return Array.from({ length: Math.max(upper.cells.length, lower.cells.length) }, (_, column) => {
    const [above = null, own = null] = [upper.cells[column], lower.cells[column]];
    const isCovered = upper.spans?.some(([left, right]) => column > left && column <= right) ?? own !== null;
    group = above ?? (isCovered ? group : null);
    const name = [...new Set([group, own])].filter((part) => part !== null).join(' ') || null;
    if (own === null) group = null;
    return name;
  });
}

function givesUnits(line: Line, below: readonly Line[]): boolean {
  const texts = textsOf(line).filter((text) => !isValueless(text));
  const aboveNumbers = aboveValues(line, below).filter(([cell]) => !isValueless(String(cell))).length;
  if (aboveNumbers === 0) return false;
  if (texts.every((text) => UNIT.test(text))) return aboveNumbers * 2 >= texts.length;
  // Any short words will do, if they stand only above numbers in a row that has no label.
  const isShortWord = (text: string) =>
    text.length <= 12 && !isValue(text) && !YEAR.test(text) && !PLACEHOLDER.test(text);
  const isBare = aboveNumbers === texts.length && line.filled < (below[0]?.filled ?? 0);
  return isBare && texts.every((text) => UNIT.test(text) || isShortWord(text));
}

/** The header that the line at `index` is, or is one half of. */
function headerOf(all: readonly Line[], index: number): Header {
  for (const top of [index - 1, index]) {
    const [upper, lower] = [all[top], all[top + 1]];
    if (upper && lower && isGrouping(upper, lower, all.slice(top + 2, top + SAMPLED_ROWS))) {
      return { lines: [upper, lower], names: joinedNames(upper, lower) };
    }
  }
  const [next, ...below] = all.slice(index + 1, index + SAMPLED_ROWS);
  const units = next && givesUnits(next, below) ? next : undefined;
  return { lines: all.slice(index, index + 1), names: all[index]?.cells ?? [], units };
}

/** The header that the person picked. Row 0 stands for none. */
export function headerAt(all: readonly Line[], number: number): Header {
  if (number === 0) return { lines: [], names: [] };
  const index = all.findIndex((line) => line.number === number);
  if (index < 0) throw new Error(`row ${number} is blank`);
  return headerOf(all, index);
}

/** Among nothing but words, a line that names no known column is a header only if the next one is plainly data. */
function isUnproven([first, second, ...below]: readonly Line[]): boolean {
  if (!first || !second || !below[0] || second.filled < first.filled) return false;
  if (namesColumns(first) || aboveValues(first, [second, ...below]).length > 0) return false;
  return !recurs(second, below) && textsOf(second).every((text) => !isValue(text) && text.split(' ').length < 4);
}

/** Which line names the columns, and what is in doubt about that. What stands above it is a title or notes. */
export function findHeader(all: readonly Line[]): Header {
  const start = Math.max(0, firstFull(all.slice(0, SAMPLED_ROWS)));
  const lines = all.slice(start, start + SAMPLED_ROWS);
  const signs = lines.slice(0, MAX_TITLE_LINES + 1).map((_, index) => signsOfHeader(lines, index));
  const most = Math.max(0, ...signs);
  const best = signs.indexOf(most);
  if (most >= ENOUGH_SIGNS) return headerOf(all, start + best);
  const header = headerOf(all, start);
  const [above, first] = [all[start - 1], lines[0]];
  if (!first || header.lines.length > 1) return header;
  const taken = `Row ${first.number} was taken as the header`;
  if (most > 0 || isUnproven(lines)) {
    const rival = lines[Math.max(1, best)]?.number;
    return { ...header, doubt: `${taken}, but may be a title above a header in row ${rival}` };
  }
  if (!looksLikeData(lines)) return header;
  // A header with blank names is less full than its rows.
  if (above?.number === first.number - 1 && !isWorded(above)) return headerOf(all, start - 1);
  return { ...header, doubt: `${taken}, but looks like data`, looksLikeData: true };
}
