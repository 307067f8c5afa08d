import { isJsonObject } from '../../domain/json.ts';
import { fitsTokens } from '../../domain/tokens.ts';
import { digestLog } from './digest-log.ts';
import { clip, pathTo, saysNothing, usefulness } from './fields.ts';
import { recogniseLog } from './log-lines.ts';

interface Limits {
  text: number;
  items: number;
  keys: number;
  depth: number;
}

export interface Shrunk {
  json: string;
  /** The JMESPath of each value that was shortened. */
  cut: string[];
}

/** Tried in turn until the value fits. */
const LIMITS: Limits[] = [
  { text: 8000, items: 500, keys: 500, depth: 12 },
  { text: 3000, items: 25, keys: 150, depth: 8 },
  { text: 1500, items: 10, keys: 100, depth: 6 },
  { text: 600, items: 5, keys: 80, depth: 5 },
  { text: 300, items: 3, keys: 60, depth: 3 },
  { text: 150, items: 2, keys: 60, depth: 2 },
  { text: 100, items: 1, keys: 40, depth: 1 },
  { text: 60, items: 1, keys: 15, depth: 1 },
  { text: 30, items: 1, keys: 4, depth: 1 },
];
const LOG_TOKENS_PER_CHARACTER = 0.3;
const MIN_LOG_TEXT = 1500;

function within(root: unknown, limits: Limits, keepEmpty: boolean): Shrunk {
  const cut: string[] = [];
  function visit(value: unknown, path: string, depth: number): unknown {
    const size = typeof value === 'string' || Array.isArray(value) ? value.length : 0;
    if (size > (typeof value === 'string' ? limits.text : limits.items)) {
      cut.push(path);
      const lines = limits.text >= MIN_LOG_TEXT ? recogniseLog(value, path) : undefined;
      if (lines) return digestLog(lines, limits.text * LOG_TOKENS_PER_CHARACTER).text;
    }
    if (typeof value === 'string') return clip(value, limits.text);
    if (Array.isArray(value)) {
      const room = depth > limits.depth ? 0 : limits.items;
      const at = (index: number): unknown => visit(value[index], `${path}[${index}]`, depth + 1);
      if (size <= room) return value.map((_, index) => at(index));
      cut.push(path);
      // A history ends with its outcome.
      const last = Math.ceil(room / 3);
      const from = (start: number, length: number): unknown[] => Array.from({ length }, (_, step) => at(start + step));
      return [...from(0, room - last), `…${size} items in all`, ...from(size - last, last)];
    }
    if (!isJsonObject(value)) return value;
    const telling = Object.keys(value).filter((key) => keepEmpty || !saysNothing(key, value[key]));
    // An object of nothing but nulls is not an empty one.
    const keys = telling.length > 0 ? telling : Object.keys(value);
    const room = depth >= limits.depth ? 0 : limits.keys;
    const shown = keys.length > room ? mostUseful(keys, room) : keys;
    const entries = shown.map((key) => [clip(key, limits.text), visit(value[key], pathTo(path, key), depth + 1)]);
    if (shown.length < keys.length) {
      cut.push(path);
      entries.push(['…', `${keys.length} fields in all`]);
    }
    return Object.fromEntries(entries);
  }
  return { json: JSON.stringify(visit(root, '', 0)) ?? 'null', cut: [...new Set(cut)].filter(Boolean) };
}

function mostUseful(keys: readonly string[], count: number): string[] {
  return keys
    .slice(0, count * 10)
    .map((key) => ({ key, rank: usefulness(key) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .map(({ key }) => key);
}

/** A value as valid JSON within a budget, without its null and empty fields unless they were asked for. */
export function shrink(value: unknown, budget: number, keepEmpty = false): Shrunk {
  for (const limits of LIMITS) {
    const shrunk = within(value, limits, keepEmpty);
    if (fitsTokens(shrunk.json, budget)) return shrunk;
  }
  return { json: '"…"', cut: [] };
}
