import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { estimateTokens, fitsTokens } from '../../domain/tokens.ts';
import { findColumns, isConstant, isStateLike, tallies, withoutEchoes } from './columns.ts';
import { clip, listNames, valueAt } from './fields.ts';
import type { FoundList } from './find-list.ts';
import { LEAN_TOKENS, showObject, type View } from './show-object.ts';
import { shrink } from './shrink.ts';

const CORE_COLUMNS = 5;
const MIN_COLUMNS = 2;
const MAX_CONSTANTS = 8;
/** Models miscount more rows than this. */
const COUNTABLE_ROWS = 10;
const MIN_CELL_TOKENS = 50;
const CHARACTERS_PER_TOKEN = 3;
const LAST_ROW_LENGTH = 200;

function cellText(value: unknown, budget: number): string {
  if (value === undefined || value === null) return '';
  if (typeof value !== 'string') return shrink(value, budget).json;
  const text = clip(value, budget * CHARACTERS_PER_TOKEN);
  // Quoted, a value cannot pass for another cell or row.
  return /[|\n\r]|^"/.test(text) ? JSON.stringify(text) : text;
}

function linesWithin<Item>(items: readonly Item[], budget: number, toLine: (item: Item) => string): string[] {
  const lines: string[] = [];
  let room = budget;
  for (const item of items) {
    const line = toLine(item);
    if (!fitsTokens(line, room - 1)) break;
    lines.push(line);
    room -= estimateTokens(line) + 1;
  }
  return lines;
}

interface Table {
  heading: string[];
  lines: string[];
  /** The list's last row, whether or not it is among the lines. */
  last: string;
  notes: string[];
}

function toTable(rows: readonly JsonObject[], { budget, fields = [], isSelected = false }: View): Table {
  const named = fields.filter((field) => rows.some((row) => valueAt(row, field) !== undefined));
  const found = findColumns(rows, isSelected).filter((column) => !named.includes(column));
  const all = [...named, ...found.filter((column) => !named.some((field) => column.startsWith(`${field}.`)))];
  const repeated = rows.length > 2 && !isSelected ? all.filter((column) => isConstant(rows, column)) : [];
  const worthSaying = repeated.filter((column) => named.length === 0 || named.includes(column));
  const constants = repeated.length < all.length ? worthSaying.slice(0, MAX_CONSTANTS) : [];
  const unsaid = repeated.length < all.length ? all.filter((column) => !repeated.includes(column)) : all;
  const distinct = isSelected ? unsaid : withoutEchoes(rows, unsaid);
  const varying = unsaid.filter((column) => named.includes(column) || distinct.includes(column));
  const same = constants.map((column) => `${column}=${cellText(valueAt(rows[0], column), MIN_CELL_TOKENS)}`);
  const facts = same.length > 0 ? [`In every row: ${same.join(', ')}`] : [];

  const cellBudget = Math.max(MIN_CELL_TOKENS, Math.floor(budget / rows.length / CORE_COLUMNS));
  const lineOf = (row: unknown, columns: readonly string[]): string =>
    columns.map((column) => cellText(valueAt(row, column), cellBudget)).join(' | ');
  const linesFor = (columns: readonly string[], room: number): string[] =>
    linesWithin(rows, room - estimateTokens([...facts, ...columns].join(' | ')), (row) => lineOf(row, columns));
  const namedCount = varying.filter((column) => named.includes(column)).length;
  const core = varying.slice(0, isSelected ? undefined : namedCount || CORE_COLUMNS);
  // A whole list is worth more than its last columns, so they go if that makes it fit, and come only while it does.
  const keepsTheGist = (some: string[]): boolean =>
    some.length >= MIN_COLUMNS && !core.slice(some.length).some(isStateLike);
  const narrower = isSelected ? [] : core.map((_, dropped) => core.slice(0, core.length - dropped));
  const columns = narrower.find((some) => keepsTheGist(some) && linesFor(some, budget).length === rows.length) ?? core;
  const roomForMore = named.length > 0 ? LEAN_TOKENS : budget;
  for (const column of varying.slice(columns.length)) {
    if (linesFor([...columns, column], roomForMore).length < rows.length) break;
    columns.push(column);
  }
  while (columns.length > 1 && linesFor(columns, budget).length === 0) columns.length = Math.ceil(columns.length / 2);

  const lines = linesFor(columns, budget);
  const omitted = all.filter((column) => !columns.includes(column) && !constants.includes(column));
  const omittedKeys = [...new Set(omitted.map((column) => column.replace(/\..*/, '')))];
  return {
    heading: [...facts, columns.join(' | ')],
    lines,
    last: lineOf(rows.at(-1), columns),
    notes: [
      ...(lines.length < rows.length || rows.length > COUNTABLE_ROWS ? tallies(rows, varying) : []),
      ...(omitted.length > 0 ? [`More fields, by select: ${listNames(omittedKeys)}.`] : []),
    ],
  };
}

/** A list as its count, a header and one row for each item that fits. `before` leads to it in a `select`. */
export function showList({ items, path }: FoundList, view: View, before: string): string {
  const count = `${items.length} ${items.length === 1 ? 'item' : 'items'}${path && ` (path: ${path})`}`;
  const [first] = items;
  if (items.length === 1 && isJsonObject(first)) return `${count}\n${showObject(first, view)}`;
  const cellBudget = Math.max(MIN_CELL_TOKENS * 2, Math.floor(view.budget / items.length / 2));
  const { heading, lines, last, notes } =
    items.length > 0 && items.every(isJsonObject)
      ? toTable(items, view)
      : {
          heading: [],
          lines: linesWithin(items, view.budget, (item) => cellText(item ?? 'null', cellBudget)),
          last: cellText(items.at(-1) ?? 'null', cellBudget),
          notes: [],
        };
  const isCut = lines.length < items.length;
  const cut = `${items.length - lines.length} rows cut. Filter, or select: ${before}${path}[${lines.length}:]`;
  const footer = [
    ...(isCut ? [`[${cut} ]`, `Last row: ${clip(last, LAST_ROW_LENGTH)}`] : []),
    ...(notes.length > 0 ? [`[${notes.join(' ')}]`] : []),
  ];
  return [isCut ? `${count}, the first ${lines.length} shown` : count, ...heading, ...lines, ...footer].join('\n');
}
