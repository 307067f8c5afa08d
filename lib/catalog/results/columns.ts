import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { saysNothing, usefulness, valueAt } from './fields.ts';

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
export function findColumns(rows: readonly JsonObject[], asGiven: boolean): string[] {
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
export function withoutEchoes(rows: readonly JsonObject[], columns: readonly string[]): string[] {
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
export function isConstant(rows: readonly JsonObject[], column: string): boolean {
  const first = valueAt(rows[0], column);
  return first !== undefined && isBrief(first) && rows.every((row) => valueAt(row, column) === first);
}

export const isStateLike = (column: string): boolean => STATE_LIKE.test(column);

/** Counts by state and the like over all rows, so that a long or cut list still answers "how many failed?". */
export function tallies(rows: readonly JsonObject[], columns: readonly string[]): string[] {
  return columns
    .filter(isStateLike)
    .slice(0, MAX_TALLIES)
    .flatMap((column) => {
      const groups = [...Map.groupBy(rows, (row) => valueAt(row, column) ?? 'none')];
      if (groups.length > MAX_TALLIED_VALUES || !groups.every(([value]) => isBrief(value))) return [];
      return `By ${column}: ${groups.map(([value, group]) => `${value} ${group.length}`).join(', ')}.`;
    });
}
