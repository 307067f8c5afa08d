import { clip } from '../../catalog/results/fields.ts';
import { severityOf } from '../../catalog/results/log-lines.ts';
import { phraseOf } from '../../catalog/words.ts';
import { isJsonObject } from '../../domain/json.ts';
import { startWithinTokens } from '../../domain/tokens.ts';
import { errorLineOf } from './cause-lines.ts';
import { messageOf, signatureOf } from './signature.ts';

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

/** All that was read of one run. */
export interface WholeRun {
  own: string[];
  /** By the name of the read. The run itself has the empty name. */
  parts: Record<string, unknown>;
  log: string[];
}

const TOPICS: Topic[] = ['Parameters', 'Version', 'Durations', 'Other fields'];
const SECTION_TOKENS = 280;

function section(title: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const text = startWithinTokens(lines.join('\n'), SECTION_TOKENS);
  const left = lines.length - text.split('\n').length;
  return [`${title}:`, left > 0 ? `${text}\n[and ${left} more]` : text];
}

/** One line for each kind that the other log lacks, the troubled ones first. */
function onlyIn(run: WholeRun, other: WholeRun): string[] {
  const known = new Set(other.log.map((line) => signatureOf(messageOf(line), other.own)));
  const fresh = run.log.filter((line) => {
    const signature = signatureOf(messageOf(line), run.own);
    return !known.has(signature) && known.add(signature);
  });
  return fresh.sort((one, next) => Number(!severityOf(one)) - Number(!severityOf(next))).map(messageOf);
}

export function describeComparison(good: WholeRun, bad: WholeRun): string {
  const differences = Object.keys(bad.parts).flatMap((name) => diffValues(good.parts[name], bad.parts[name], name));
  const texts = (topic: Topic) => differences.filter((one) => one.topic === topic).map(({ text }) => text);
  const same = TOPICS.slice(0, 2).filter((topic) => texts(topic).length === 0);
  const error = errorLineOf(bad.log);
  return [
    'Each change reads good → failed. Ids and timestamps are left out.',
    ...TOPICS.flatMap((topic) => section(topic, texts(topic))),
    ...same.map((topic) => `${topic}: no change in what was read.`),
    ...(error ? [`The error: ${error}`] : []),
    ...section("Only in the failed run's log", onlyIn(bad, good)),
    ...section("Only in the good run's log", onlyIn(good, bad)),
  ].join('\n');
}
