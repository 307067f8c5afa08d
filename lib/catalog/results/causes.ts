import { isJsonObject } from '../../domain/json.ts';
import { phraseOf } from '../words.ts';
import { clip, pathTo } from './fields.ts';
import { withLineBreaks } from './log-lines.ts';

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
export function causesIn(root: unknown): Cause[] {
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
export function missedCauses(causes: readonly Cause[], shown: string): string[] {
  const seen = letters(shown);
  const kinds = new Map(causes.map((cause) => [letters(cause.text), cause]));
  const missed = [...kinds].filter(([kind]) => !seen.includes(kind.slice(-RECOGNISED_BY))).map(([, cause]) => cause);
  const told = missed.length > MAX_TOLD ? [...missed.slice(0, 1), ...missed.slice(1 - MAX_TOLD)] : missed;
  return told.map(({ path, text }) => `Error${path && ` at ${clip(path, 120)}`}: ${JSON.stringify(text)}`);
}
