import {
  type JSONValue,
  register,
  search,
  TreeInterpreter,
  TYPE_ARRAY,
  TYPE_EXPREF,
} from '@jmespath-community/jmespath';
import type { Outcome } from '../../domain/effect.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { isJsonObject } from '../../domain/json.ts';
import { estimateTokens, fitsTokens, startWithinTokens } from '../../domain/tokens.ts';
import type { CallArguments } from '../operation.ts';
import type { Paging } from '../pages/next-page.ts';
import { phraseOf } from '../words.ts';
import { digestLog } from './digest-log.ts';
import { clip, isEmpty, listNames, pathTo } from './fields.ts';
import { type FoundList, findList } from './find-list.ts';
import { recogniseLog, toLogLines, withLineBreaks } from './log-lines.ts';
import { describePaging } from './paging.ts';
import { showList } from './show-list.ts';
import { showObject, type View } from './show-object.ts';
import { shrink } from './shrink.ts';

const QUOTING = "Strings go in 'single quotes', and numbers and booleans in `backticks`.";

// The library's own answer null where the key is text, as a time is: `max_by(runs, &start_date)`.
for (const [name, end] of Object.entries({ min_by: 0, max_by: -1 })) {
  register(
    name,
    (given) => (TreeInterpreter.runtime.callFunction('sort_by', given) as JSONValue[]).at(end) ?? null,
    [{ types: [TYPE_ARRAY] }, { types: [TYPE_EXPREF] }],
    { override: true },
  );
}

/** What a model needs in order to write an expression that fits this response. */
export function outline(data: unknown): string {
  const list = findList(data);
  if (!list) {
    return isJsonObject(data)
      ? `The response is an object with: ${listNames(Object.keys(data))}.`
      : `The response is a ${typeof data}; @ selects it.`;
  }
  const [first] = list.items;
  const where = `The response ${list.path ? `has a list of ${list.items.length} at ${list.path}` : `is a list of ${list.items.length}`}`;
  if (!isJsonObject(first)) return `${where}.`;
  const keys = Object.keys(first);
  return `${where}, each with: ${listNames(keys, 40)}. Example: ${list.path}[?${keys[0]}=='x'].{a: ${keys.at(-1)}}`;
}

/** Runs JMESPath on the whole response. Throws a `bad_input` failure that lets the model fix its expression. */
export function applySelect(data: unknown, expression: string): unknown {
  try {
    return search((data ?? null) as JSONValue, expression);
  } catch (error) {
    const reason = toProblem(error).message.slice(0, 200);
    throw new Failure('bad_input', `select is not JMESPath that fits: ${reason}\n${QUOTING} ${outline(data)}`);
  }
}

/** What a response says went wrong, and the JMESPath of the value that says it. */
export interface Cause {
  path: string;
  text: string;
}

const HOLDS_ERROR = /\b(err|errors?|failures?|failed|exceptions?|fault|traceback|stack trace)\b/;
const IS_ERROR = /(^| )(err|errors?|failures?|exceptions?|fault|traceback)$/;
const EXPLAINS = /(^| )(message|msg|reason|cause|details?|description|text|value|note|summary)$/;
const OUTCOME = /(type|status|state|level|severity|result|outcome|kind|event|phase|reason)$/i;
const FAILED = /fail|error|fatal|crash|abort|time[d_ -]*out/i;
/** Stricter than in a log, since prose and source code mention errors too. */
const ERROR_LINE =
  /\b(?:ERROR|FATAL|CRITICAL|OOMKilled)\b|[a-z](?:Error|Exception): |^\W{0,4}(?:error|fatal|panic|caused by)[:\]]|level=(?:error|fatal)/m;
const ERROR_START = /^\W{0,4}(?:error|fatal|panic|caused by)[:\]]/i;
const NOTHING = /^(|none|null|nil|false|ok|0)$/i;
const CAUSE_LENGTH = 240;
const MAX_DEPTH = 12;
const MAX_VISITS = 200_000;

function errorLines(text: string): string[] {
  return withLineBreaks(text)
    .split('\n')
    .filter((line) => ERROR_LINE.test(line) || ERROR_START.test(line));
}

/** The errors in a value, in its own order: fields named as such, the messages of what failed, and error lines in text. */
function causesIn(root: unknown): Cause[] {
  const causes: Cause[] = [];
  const phrases = new Map<string, string>();
  let visits = 0;
  function visit(value: unknown, path: string, name: string, hasFailed: boolean, depth: number): void {
    if (depth > MAX_DEPTH || ++visits > MAX_VISITS) return;
    if (typeof value === 'string') {
      const lines = errorLines(value);
      const isNamed = (IS_ERROR.test(name) || (hasFailed && EXPLAINS.test(name))) && !NOTHING.test(value);
      // A bare `ERROR` is a state or a level, not a cause.
      const texts = lines.length > 0 ? lines.filter((line) => isNamed || /\S\s+\S/.test(line)) : isNamed ? [value] : [];
      for (const text of texts) causes.push({ path, text: clip(text.trim(), CAUSE_LENGTH) });
    } else if (Array.isArray(value)) {
      // From the end, so that it is the start of a huge list that goes unread.
      const from = causes.length;
      const found: Cause[][] = [];
      for (let index = value.length - 1; index >= 0 && visits <= MAX_VISITS; index--) {
        visit(value[index], `${path}[${index}]`, name, hasFailed, depth + 1);
        if (causes.length > from) found.push(causes.splice(from));
      }
      for (const cause of found.reverse().flat()) causes.push(cause);
    } else if (isJsonObject(value)) {
      const entries = Object.entries(value);
      const saysFailed = entries.some(([key, one]) => typeof one === 'string' && OUTCOME.test(key) && FAILED.test(one));
      for (const [key, one] of entries) {
        const phrase = phrases.get(key) ?? phraseOf(key);
        phrases.set(key, phrase);
        visit(one, pathTo(path, key), phrase, hasFailed || saysFailed || HOLDS_ERROR.test(phrase), depth + 1);
      }
    }
  }
  visit(root, '', '', false, 0);
  return causes;
}

const MAX_TOLD = 3;
const RECOGNISED_BY = 40;
const letters = (text: string): string => text.replace(/\\[nrt]|[^\p{L}]+/gu, '');

/** The first and the last errors that `shown` lacks. Those that differ only in their numbers count as one. */
function missedCauses(causes: readonly Cause[], shown: string): string[] {
  const seen = letters(shown);
  const kinds = new Map(causes.map((cause) => [letters(cause.text), cause]));
  const missed = [...kinds].filter(([kind]) => !seen.includes(kind.slice(-RECOGNISED_BY))).map(([, cause]) => cause);
  const told = missed.length > MAX_TOLD ? [...missed.slice(0, 1), ...missed.slice(1 - MAX_TOLD)] : missed;
  return told.map(({ path, text }) => `Error${path && ` at ${clip(path, 120)}`}: ${JSON.stringify(text)}`);
}

export interface ShapeOptions {
  /** The operation's name, which may tell that it gives a log. */
  name: string;
  paging: Paging;
  call: CallArguments;
  /** The model's JMESPath. It runs on the whole response. */
  select?: string;
  /** The profile's useful fields, most useful first. A dot reaches into an object. */
  fields?: readonly string[];
  /** The profile's JMESPath that turns the response into log lines. */
  log?: string;
  /** The list's total, where a response header gives it. */
  total?: number;
  next?: Outcome['next'];
}

const RESULT_TOKENS = 2000;
/** What is left of a result after its counts and notes. */
const CONTENT_TOKENS = 1700;
const LOG_TOKENS = 1100;
const ENVELOPE_TOKENS = 150;
const ENDING_LENGTH = 160;
/** In a `select`, the lines of the log as they were numbered for the model. */
const LINES = '$lines';

function showLog(lines: readonly string[]): string {
  const { text, isCut } = digestLog(lines, LOG_TOKENS);
  if (!isCut) return text || 'The log is empty.';
  return `Log of ${lines.length} lines: its errors and its end. Read a cut part with select: ${LINES}[from:to]\n${text}`;
}

function showText(text: string, budget: number, select: string): string {
  const shown = startWithinTokens(text, budget);
  if (shown === text) return text;
  const cut = `[Cut after ${shown.length} of ${text.length} characters. Go on with select: ${select}[${shown.length}:] ]`;
  return `${shown}\n${cut}\nIt ends: ${text.slice(shown.length).slice(-ENDING_LENGTH).toWellFormed()}`;
}

/** `before` is what an expression needs in front of it to reach this value. */
function showValue(value: unknown, view: View, before: string, list?: FoundList): string {
  if (list) return showList(list, view, before);
  if (isJsonObject(value)) return showObject(value, view);
  return typeof value === 'string' ? showText(value, view.budget, before) : String(value);
}

/** A value, and then the errors that were cut from it, for which it gives up some of its room. */
function showWithCauses(value: unknown, view: View, before: string, list?: FoundList): string {
  const text = showValue(value, view, before, list);
  const { fields = [] } = view;
  // A profile that names a list's columns has said which of its errors matter.
  const causes = causesIn(value).filter(
    ({ path }) => !list || fields.length === 0 || fields.some((field) => path.includes(`].${field}`)),
  );
  const missed = missedCauses(causes, text);
  if (missed.length === 0) return text;
  const shorter = showValue(value, { ...view, budget: view.budget - estimateTokens(missed.join('\n')) }, before, list);
  return [shorter, ...missedCauses(causes, shorter)].join('\n');
}

export function logLinesOf(data: unknown, { log, name }: Pick<ShapeOptions, 'log' | 'name'>): string[] | undefined {
  try {
    const entries = log === undefined ? null : applySelect(data, log);
    if (entries !== null) return toLogLines(entries);
  } catch {
    // A console's new version may answer in a shape that its profile does not expect.
  }
  return recogniseLog(data, name);
}

function showSelected(data: unknown, select: string, options: ShapeOptions): string {
  const onLines = select.startsWith(LINES);
  const subject = onLines ? (logLinesOf(data, options) ?? []) : data;
  const value = applySelect(subject, onLines ? select.replace(LINES, '@') : select);
  if (value === null || (Array.isArray(value) && value.length === 0)) {
    return `${JSON.stringify(value)}\n[select matched nothing. ${select.includes('?') ? `${QUOTING} ` : ''}${outline(subject)}]`;
  }
  const before = `${select} | `;
  if (onLines && Array.isArray(value)) {
    const text = startWithinTokens(toLogLines(value).join('\n'), CONTENT_TOKENS);
    const shown = text.split('\n').length;
    return shown < value.length ? `${text}\n[Cut in line ${shown} of these ${value.length}.]` : text;
  }
  const isText = [value].flat().every((item) => typeof item === 'string');
  const lines = isText && !fitsTokens(String(value), CONTENT_TOKENS) && recogniseLog(value, '');
  if (lines) return `${digestLog(lines, LOG_TOKENS).text}\n[A log of ${lines.length} lines: its errors and its end.]`;
  const list = Array.isArray(value) ? findList(value) : undefined;
  return showWithCauses(value, { budget: CONTENT_TOKENS, isSelected: true }, before, list);
}

function showWhole(data: unknown, list: FoundList | undefined, options: ShapeOptions): string {
  const lines = logLinesOf(data, options);
  const text = lines
    ? showLog(lines)
    : showWithCauses(data, { budget: CONTENT_TOKENS, fields: options.fields }, '', list);
  const extras = Object.entries(list?.envelope ?? {}).filter(([, value]) => !isEmpty(value) && value !== list?.total);
  return extras.length > 0 ? `${text}\nAlso: ${shrink(Object.fromEntries(extras), ENVELOPE_TOKENS).json}` : text;
}

/** A bounded text for the model that gives the true count, and says what was cut and how to get it. */
export function shapeResult(data: unknown, options: ShapeOptions): string {
  if (data === undefined) return 'The response is empty.';
  const select = options.select?.trim();
  const found = findList(data);
  const list = found && { ...found, total: found.total ?? options.total };
  const paging = describePaging(list, options.paging, options.call, options.next);
  let text: string;
  try {
    text = select ? showSelected(data, select, options) : showWhole(data, list, options);
  } catch (error) {
    text = toProblem(error).message;
  }
  if (paging) text = `${paging}${select ? ' select saw only this page.' : ''}\n${text}`;
  const bounded = startWithinTokens(text, RESULT_TOKENS - 20);
  return bounded === text ? text : `${bounded}\n[Cut. Narrow it with select.]`;
}
