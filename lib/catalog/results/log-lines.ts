import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { isEmpty } from './fields.ts';
import { findList } from './find-list.ts';

/** Lines `start` up to but not including `end`. */
export interface ErrorBlock {
  start: number;
  end: number;
}

const EXCEPTION = /[a-z](Error|Exception)\b|\bCaused by\b|\bpanic(:|ked)|\bOOM|out of memory|[Ss]egmentation fault/;
// 40 and 50 are the numeric levels of errors in the common logging libraries.
const ERROR = /\b(error|fatal|critical|severe|traceback|exception)\b|\bERR!|^\S+ [45]0 /i;
const ALL_CLEAR = /\b(0|no|without) errors?\b|\berror"?[=:] ?(0|null|nil|none|false|"")/i;
const WARNING = /\b(warn(ing)?|fail(s|ed|ure)?|denied|refused|timed? ?out|killed|unable|cannot|could not|invalid)\b/i;
const CONTINUATION = /^(\s|$|During handling|The above exception|goroutine \d|[\w./*()][\w./*)]*\(.*\)$)/;
const INSPECTED_LENGTH = 500;

export type Severity = 'exception' | 'error' | 'warning';

export function severityOf(line: string): Severity | undefined {
  const text = line.slice(0, INSPECTED_LENGTH);
  if (EXCEPTION.test(text)) return 'exception';
  if (ERROR.test(text) && !ALL_CLEAR.test(text)) return 'error';
  return WARNING.test(text) ? 'warning' : undefined;
}

/** Each error with its stack trace, its chained causes and the errors that follow it at once. */
export function findErrorBlocks(lines: readonly string[]): ErrorBlock[] {
  const blocks: ErrorBlock[] = [];
  let inTraceback = false;
  for (const [index, line] of lines.entries()) {
    const severity = severityOf(line);
    const isError = severity === 'exception' || severity === 'error';
    const continues = CONTINUATION.test(line.slice(0, INSPECTED_LENGTH));
    const last = blocks.at(-1);
    // A traceback ends with its exception, whatever that is called.
    if (last?.end === index && (isError || continues || inTraceback)) last.end++;
    else if (isError) blocks.push({ start: index, end: index + 1 });
    inTraceback = line.includes('Traceback (') || (inTraceback && continues);
  }
  return blocks;
}

const MESSAGE = /^(message|msg|event|line|text|log)$/i;
const LEVEL = /^(log_?)?(level(_?name)?|severity|lvl|stream)$/i;
const TIME = /^(@?timestamp|time|ts|date|at|(created|logged)_?at)$/i;
const ORIGIN = /^(step|task|component|service|container)(_?name)?$/i;
const ERROR_CLASS = /^[\w.$]{1,120}(Error|Exception)$/;
const TROUBLE = /err|exc|stack|trace_?back|cause|reason/i;
const LOG_LINE = /^\W?(\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:|(DEBUG|INFO|WARN|ERROR))/;
const TIMESTAMP = /^\W?(\d{4}-\d\d-\d\d[T ][\d:.]+)/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours begin with the escape character.
const COLOUR = /\u001b\[[\d;]*[A-Za-z]/g;
const SAMPLE = 30;
const MAX_DEPTH = 6;
const BARE_ENTRY_KEYS = 4;
/** A Windows path may hold a `\n` or two. */
const MIN_ESCAPED_LINES = 5;

const keyLike = (entry: JsonObject, pattern: RegExp): string | undefined =>
  Object.keys(entry).find((key) => pattern.test(key));
const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** Text that was encoded twice, or printed as a Python value, has `\n` where its lines end. */
export function withLineBreaks(text: string): string {
  const isEscaped = !text.trimEnd().includes('\n') && text.split('\\n', MIN_ESCAPED_LINES).length === MIN_ESCAPED_LINES;
  return isEscaped ? text.replace(/(?:\\r)?\\n/g, '\n').replaceAll('\\t', '\t') : text;
}

/** An error whose class and message are fields of their own, with the two as a trace would give them. */
function withErrorLine(row: object): object {
  if (!isJsonObject(row) || typeof row.message !== 'string') return row;
  const { message, ...others } = row;
  const classIn = (value: unknown): unknown =>
    (isJsonObject(value) && !('message' in value) ? Object.values(value) : [value]).find(
      (one) => typeof one === 'string' && ERROR_CLASS.test(one),
    );
  const [key, value] = Object.entries(others).find(([, one]) => classIn(one)) ?? [];
  if (!key) return row;
  const line = message.includes(String(classIn(value))) ? message : `${classIn(value)}: ${message}`;
  return { line: [line], rest: { ...others, [key]: undefined } };
}

/** A row's own values make one line. What it nests, such as an exception's frames, is indented below. */
function rowText(row: unknown, depth = 0): string {
  if (!isNested(row)) return String(row ?? '');
  if (depth > MAX_DEPTH) return '';
  const values = Object.values(depth > 0 ? withErrorLine(row) : row).filter(
    (value) => !isEmpty(value) && value !== false,
  );
  const own = values.filter((value) => !isNested(value)).join(' ');
  const nested = values.filter(isNested).map((value) => rowText(value, depth + 1));
  return [own && (depth > 0 ? `  ${own}` : own), ...nested].filter(Boolean).join('\n');
}

/** Entries (strings, or rows as arrays or objects) as plain lines, oldest first. */
export function toLogLines(entries: unknown): string[] {
  const texts = (Array.isArray(entries) ? entries : [entries]).map((entry) => rowText(entry));
  const [first, last] = [texts[0], texts.at(-1)].map((text) => text?.match(TIMESTAMP)?.[1]);
  if (first && last && first > last) texts.reverse();
  return texts
    .flatMap((text) =>
      withLineBreaks(text)
        .replace(COLOUR, '')
        .split(/[\r\n]+/),
    )
    .map((line) => line.trimEnd())
    .filter(Boolean);
}

function entryRow(entry: unknown): unknown {
  if (!isJsonObject(entry)) return entry;
  const main = [TIME, LEVEL, ORIGIN, MESSAGE].flatMap((pattern) => keyLike(entry, pattern) ?? []);
  if (main.length === 0 || (!keyLike(entry, LEVEL) && !keyLike(entry, TIME))) return entry;
  return [...main, ...Object.keys(entry).filter((key) => TROUBLE.test(key))].map((key) => entry[key]);
}

function isLogEntry(entry: unknown, named: boolean): boolean {
  if (typeof entry === 'string') return named || LOG_LINE.test(entry) || entry.includes('Traceback (');
  if (!isJsonObject(entry) || !keyLike(entry, MESSAGE)) return false;
  const hasLevel = keyLike(entry, LEVEL) !== undefined;
  // Alerts and audit records have messages too, but their ids and other fields matter.
  if (!named) return hasLevel && keyLike(entry, TIME) !== undefined && !keyLike(entry, /^id$/i);
  return hasLevel || Object.keys(entry).length <= BARE_ENTRY_KEYS;
}

function textIn(data: unknown): string | undefined {
  if (!isJsonObject(data)) return typeof data === 'string' ? withLineBreaks(data) : undefined;
  const values = Object.values(data).map((value) => (typeof value === 'string' ? withLineBreaks(value) : value));
  const texts = values.filter((value) => typeof value === 'string' && value.includes('\n'));
  return texts.length === 1 && values.length <= BARE_ENTRY_KEYS ? String(texts[0]) : undefined;
}

/** The lines of a value that has the shape of a log. `name` is its route or key, which may say that it is one. */
export function recogniseLog(data: unknown, name: string): string[] | undefined {
  const named = /(^|[^a-z])logs?(?![a-z])/i.test(name) || /[a-z]Logs?(?![a-z])/.test(name);
  const text = named || typeof data === 'string' ? textIn(data) : undefined;
  const entries = text?.split('\n') ?? findList(data)?.items ?? [];
  const sample = [...entries.slice(0, SAMPLE), ...entries.slice(-SAMPLE)];
  const likeLog = sample.filter((entry) => isLogEntry(entry, named)).length;
  const isLog = likeLog > sample.length / 4 || text?.includes('Traceback (most recent');
  return isLog ? toLogLines(text ?? entries.map(entryRow)) : undefined;
}
