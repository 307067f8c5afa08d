import { isJsonObject } from '../domain/json.ts';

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
