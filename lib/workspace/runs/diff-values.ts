import { clip } from '../../catalog/results/fields.ts';
import { phraseOf } from '../../catalog/words.ts';
import { isJsonObject } from '../../domain/json.ts';

export type Topic = 'Parameters' | 'Version' | 'Other fields' | 'Durations';
export interface Difference {
  topic: Topic;
  text: string;
}

interface Leaf {
  value: unknown;
  /** The names that lead to it, as words. */
  names: string[];
}

const PARAMETERS = /^(param(eter)?s|conf(ig)?|inputs?|(kw)?args|arguments|env|(job )?variables|rendered fields)$/;
const VERSION = /\b(version|commit|sha|revision|image|digest)s?\b/;
const DURATION = /\b(duration|elapsed|latency|run time)\b/;
const ID = /(^| )(uu?id|ids?|pid|etag|idempotency key)$/;
const DERIVED = /^estimated /;
const ID_OR_TIME = /^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\d[T ][\d:.]\S*)$/i;
const TIME = /(^| )(at|timestamp|created|updated)$/;
/** What matches an item with its fellow in the other run. */
const ITEM_NAME = /^(\w+ (key|id|name)|name|key|step)$/;
const NOTABLE_RATIO = 1.25;
const VALUE_LENGTH = 160;

/** A field that names every item once, and the same way in both lists. */
function sharedKey(one: unknown[], other: unknown[]): string | undefined {
  const [first] = one;
  const namesIn = (items: unknown[], key: string) => new Set(items.map((item) => isJsonObject(item) && item[key]));
  return Object.keys(isJsonObject(first) ? first : {}).find((key) => {
    if (!ITEM_NAME.test(phraseOf(key))) return false;
    const [ours, theirs] = [namesIn(one, key), namesIn(other, key)];
    const isName = [...ours].every((name) => typeof name === 'string' && !ID_OR_TIME.test(name));
    return isName && ours.size === one.length && theirs.size === other.length && !ours.isDisjointFrom(theirs);
  });
}

function* leaves(good: unknown, bad: unknown, path: string, names: string[]): Generator<[string, Leaf, unknown]> {
  if (Array.isArray(good) && Array.isArray(bad) && [...good, ...bad].some(isJsonObject)) {
    const key = sharedKey(good, bad);
    const byName = (items: unknown[]) =>
      new Map(items.map((item, at) => [key && isJsonObject(item) ? item[key] : at, item]));
    const [before, after] = [byName(good), byName(bad)];
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      yield* leaves(before.get(name), after.get(name), `${path}[${name}]`, names);
    }
  } else if (isJsonObject(good) && isJsonObject(bad)) {
    for (const key of new Set([...Object.keys(good), ...Object.keys(bad)])) {
      yield* leaves(good[key], bad[key], path ? `${path}.${key}` : key, [...names, phraseOf(key)]);
    }
  } else if (JSON.stringify(good) !== JSON.stringify(bad)) yield [path, { value: good, names }, bad];
}

/** Nothing for a field that differs between any two runs. Among the parameters, even an id or a date counts. */
function topicOf({ value: good, names }: Leaf, bad: unknown): Topic | undefined {
  const name = names.at(-1) ?? '';
  if (names.some((one) => PARAMETERS.test(one))) return 'Parameters';
  const values = [good, bad].filter((value) => value !== null && value !== undefined);
  if (ID.test(name) || TIME.test(name) || DERIVED.test(name) || values.every((value) => ID_OR_TIME.test(String(value))))
    return undefined;
  if (names.some((one) => VERSION.test(one))) return 'Version';
  if (!DURATION.test(name)) return 'Other fields';
  const [shorter, longer] = [Number(good), Number(bad)].sort((one, other) => one - other);
  return Number(longer) < Number(shorter) * NOTABLE_RATIO ? undefined : 'Durations';
}

const shown = (value: unknown): string =>
  value === undefined ? '(absent)' : clip(JSON.stringify(value), VALUE_LENGTH);

export function diffValues(good: unknown, bad: unknown, path = ''): Difference[] {
  return [...leaves(good, bad, path, [])].flatMap(([at, leaf, after]) => {
    const topic = topicOf(leaf, after);
    return topic ? { topic, text: `${at || 'value'}: ${shown(leaf.value)} → ${shown(after)}` } : [];
  });
}
