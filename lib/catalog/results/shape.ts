import type { Outcome } from '../../domain/effect.ts';
import { toProblem } from '../../domain/failure.ts';
import { isJsonObject } from '../../domain/json.ts';
import { estimateTokens, fitsTokens, startWithinTokens } from '../../domain/tokens.ts';
import type { CallArguments, Operation } from '../operation.ts';
import { causesIn, missedCauses } from './causes.ts';
import { digestLog } from './digest-log.ts';
import { isEmpty } from './fields.ts';
import { type FoundList, findList } from './find-list.ts';
import { recogniseLog, toLogLines } from './log-lines.ts';
import { describePaging } from './paging.ts';
import { applySelect, outline, QUOTING } from './select.ts';
import { showList } from './show-list.ts';
import { showObject, type View } from './show-object.ts';
import { shrink } from './shrink.ts';

export interface ShapeOptions {
  operation: Operation;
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

export function logLinesOf(
  data: unknown,
  { log, operation }: Pick<ShapeOptions, 'log' | 'operation'>,
): string[] | undefined {
  try {
    const entries = log === undefined ? null : applySelect(data, log);
    if (entries !== null) return toLogLines(entries);
  } catch {
    // A console's new version may answer in a shape that its profile does not expect.
  }
  return recogniseLog(data, operation.path);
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
  const { operation, call } = options;
  const select = options.select?.trim();
  const found = findList(data);
  const list = found && { ...found, total: found.total ?? options.total };
  const paging = describePaging(list, operation, call, options.next);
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
