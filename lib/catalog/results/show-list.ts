import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { estimateTokens, fitsTokens } from '../../domain/tokens.ts';
import { clip, listNames, saysNothing, usefulness, valueAt } from './fields.ts';
import type { FoundList } from './find-list.ts';
import { LEAN_TOKENS, showObject, type View } from './show-object.ts';
import { shrink } from './shrink.ts';

const SAMPLED_ROWS = 100;
const MAX_COLUMNS = 200;
const MAX_TALLIES = 2;
const MAX_TALLIED_VALUES = 10;
const MAX_FACT_LENGTH = 60;
const STATE_LIKE = /(state|status|phase|result|outcome|type|kind|level|severity|paused|active|enabled)([._]?name)?$/i;

function columnsOf(row: JsonObject, flatten: boolean): string[] {
  return Object.entries(row).flatMap(([key, value]) => {
    if (!flatten) return key;
    if (!isJsonObject(value)) return saysNothing(key, value) ? [] : key;
    return Object.keys(value)
      .filter((inner) => !saysNothing(inner, value[inner]))
      .map((inner) => `${key}.${inner}`);
  });
}

/** The fields that rows have, most useful first; or, `asGiven`, in their own order. */
function findColumns(rows: readonly JsonObject[], asGiven: boolean): string[] {
  const sample = rows.slice(0, SAMPLED_ROWS);
  const columns = [...new Set(sample.flatMap((row) => columnsOf(row, !asGiven)))].slice(0, MAX_COLUMNS);
  if (asGiven) return columns;
  const ranks = new Map(columns.map((column) => [column, usefulness(column)]));
  // With no field called `id`, a row's own is the first such as `run_id` that tells the rows apart.
  const isOwnId = (column: string): boolean =>
    /(_id|Id|_key)$/.test(column) && new Set(sample.map((row) => row[column])).size === sample.length;
  for (const column of columns.filter(isOwnId).slice(0, columns.includes('id') ? 0 : 2)) ranks.set(column, 0);
  return columns.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
}

/** Without the columns that only say again what an earlier one says, as `state_name` after `state_type`. */
function withoutEchoes(rows: readonly JsonObject[], columns: readonly string[]): string[] {
  const sample = rows.slice(0, SAMPLED_ROWS);
  const alike = Map.groupBy(columns, (column) => {
    const values = sample.map((row) => valueAt(row, column) ?? '');
    const areWords = values.every((value) => typeof value === 'string' && isBrief(value));
    return areWords ? values.join('\n').toLowerCase() : Symbol();
  });
  return [...alike.values()].flatMap((group) => group.slice(0, 1));
}

const isBrief = (value: unknown): boolean => typeof value !== 'object' && String(value).length <= MAX_FACT_LENGTH;

/** Whether every row has the same short value here, so that it can be said once. */
function isConstant(rows: readonly JsonObject[], column: string): boolean {
  const first = valueAt(rows[0], column);
  return first !== undefined && isBrief(first) && rows.every((row) => valueAt(row, column) === first);
}

const isStateLike = (column: string): boolean => STATE_LIKE.test(column);

/** Counts by state and the like over all rows, so that a long or cut list still answers "how many failed?". */
function tallies(rows: readonly JsonObject[], columns: readonly string[]): string[] {
  return columns
    .filter(isStateLike)
    .slice(0, MAX_TALLIES)
    .flatMap((column) => {
      const groups = [...Map.groupBy(rows, (row) => valueAt(row, column) ?? 'none')];
      if (groups.length > MAX_TALLIED_VALUES || !groups.every(([value]) => isBrief(value))) return [];
      return `By ${column}: ${groups.map(([value, group]) => `${value} ${group.length}`).join(', ')}.`;
    });
}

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
