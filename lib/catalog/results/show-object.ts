import type { JsonObject } from '../../domain/json.ts';
import { estimateTokens, fitsTokens } from '../../domain/tokens.ts';
import { isEmpty, listNames, saysNothing, usefulness, valueAt } from './fields.ts';
import { shrink } from './shrink.ts';
import { trimItem } from './trim-item.ts';

export interface View {
  budget: number;
  /** The profile's useful fields. */
  fields?: readonly string[];
  /** The model chose these fields, so their order and their nulls are the answer. */
  isSelected?: boolean;
}

/** Fields that a profile does not name come along only while the whole stays this small. */
export const LEAN_TOKENS = 400;
const MAX_RANKED_KEYS = 500;

function usefulFirst(data: JsonObject, fields: readonly string[]): { shown: JsonObject; omitted: string[] } {
  if (Object.keys(data).length > MAX_RANKED_KEYS) return { shown: data, omitted: [] };
  const named = fields
    .map((field) => [field, valueAt(data, field)] as const)
    .filter(([field, value]) => !saysNothing(field, value));
  const others = Object.entries(data)
    .filter(([key, value]) => !fields.includes(key) && !saysNothing(key, value))
    .sort(([a], [b]) => usefulness(a) - usefulness(b));
  if (named.length === 0) return { shown: Object.fromEntries(others), omitted: [] };

  const omitted: string[] = [];
  let room = LEAN_TOKENS - estimateTokens(shrink(named, LEAN_TOKENS * 2).json);
  for (const entry of others) {
    const { json, cut } = shrink(entry, LEAN_TOKENS);
    const isPartlyShown = fields.some((field) => field.startsWith(`${entry[0]}.`));
    if (!isPartlyShown && cut.length === 0 && fitsTokens(json, room)) {
      named.push(entry);
      room -= estimateTokens(json);
    } else omitted.push(entry[0]);
  }
  return { shown: Object.fromEntries(named), omitted };
}

/** One thing as a line of JSON, then what was left out of it. */
export function showObject(data: JsonObject, { budget, fields = [], isSelected }: View): string {
  const { item, named, addresses } = isSelected ? { item: data, named: [], addresses: [] } : trimItem(data, fields);
  const { shown, omitted } = isSelected ? { shown: data, omitted: [] } : usefulFirst(item, fields);
  const isShown = (path: string): boolean => !omitted.includes(path.replace(/[.[].*/, ''));
  const [byName, leftOut] = [named.filter(isShown), [...omitted, ...addresses.filter(isShown)]];
  const hasOnlyEmptyFields = isEmpty(shown);
  const { json, cut } = shrink(hasOnlyEmptyFields ? data : shown, budget, isSelected || hasOnlyEmptyFields);
  const notes = [
    cut.length > 0 && `Shortened: ${listNames(cut, 6)}.`,
    byName.length > 0 && `Only named: ${listNames(byName, 8)}.`,
    leftOut.length > 0 && `Left out: ${listNames(leftOut)}.`,
  ].filter(Boolean);
  return notes.length > 0 ? `${json}\n[${notes.join(' ')} Get any with select.]` : json;
}
