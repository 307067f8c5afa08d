import type { JSONValue } from '@jmespath-community/jmespath';

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Nothing, where the text is not JSON. */
export function jsonIn(text: string): JSONValue | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Real data is a few levels deep. Far more would overflow the stack of whatever walks it. */
export const MAX_DEPTH = 200;

export function isTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || (Array.isArray(value) ? value : Object.values(value)).some((one) => isTooDeep(one, room - 1));
}

/** A copy with every string changed, names included. */
export function mapStrings<Data>(data: Data, change: (text: string) => string): Data {
  if (typeof data === 'string') return change(data) as Data;
  if (Array.isArray(data)) return data.map((item) => mapStrings(item, change)) as Data;
  if (!isJsonObject(data)) return data;
  const entries = Object.entries(data).map(([name, inner]) => [change(name), mapStrings(inner, change)]);
  return Object.fromEntries(entries);
}

// Real documents put the wrong kind of value anywhere, and one such field must not lose an operation.
export const objectAt = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});
export const listAt = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textsAt = (value: unknown): string[] => listAt(value).filter((item) => typeof item === 'string');

export function textAt(value: unknown, limit = Number.POSITIVE_INFINITY): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim().slice(0, limit) : '';
}

/** A field of the object's own, never one such as `constructor` that every object has. */
export function ownField(holder: unknown, name: string): unknown {
  return typeof holder === 'object' && holder !== null && Object.hasOwn(holder, name)
    ? (holder as JsonObject)[name]
    : undefined;
}

export interface Entry {
  /** The names that lead to it, joined by dots. */
  field: string;
  name: string;
  value: unknown;
  holder: Record<string, unknown>;
}

/** Everything inside a value, at any depth, outermost first. */
export function* entriesIn(holder: unknown, above = ''): Generator<Entry> {
  if (typeof holder !== 'object' || holder === null) return;
  for (const [name, value] of Object.entries(holder)) {
    const field = above + name;
    yield { field, name, value, holder: holder as Entry['holder'] };
    yield* entriesIn(value, `${field}.`);
  }
}

/** An object's values by dotted path. A list counts as one value. */
export function leavesOf(value: unknown, above = ''): [string, unknown][] {
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([name, inner]): [string, unknown][] =>
    isJsonObject(inner) && Object.keys(inner).length > 0
      ? leavesOf(inner, `${above}${name}.`)
      : [[above + name, inner]],
  );
}
