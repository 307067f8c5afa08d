import { casual } from 'chrono-node/en';
import { Failure } from '../domain/failure.ts';

const HOUR_MS = 3_600_000;
const UNIT_MS: Record<string, number> = { m: HOUR_MS / 60, h: HOUR_MS, d: 24 * HOUR_MS, w: 168 * HOUR_MS };
export const DEFAULT_SHIFT_MS = 12 * HOUR_MS;

const MAX_TIME_LENGTH = 60;
const LEAD = /^(?:since|from|(?:(?:for|over) )?(?:the )?(?:last|past)(?= \d))[ :]{1,2}/i;
const SPAN = /(\d{1,5}(?:\.\d{1,2})?) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)(?!\p{L}) ?/giuy;
/** What is meant as a time even with no "since" before it. "3 bullets" and "today's incidents" are not. */
const MEANT = /^(?:\d{1,4}(?:$|[:/.-]\d|\p{L}{1,3}(?!\p{L})| [ap]m\b)|(?:yesterday|today)(?:$|[ ,]))/iu;
/** Words that are also the names of time zones. */
const NO_ZONE = /\b(?:get|met|wet|cat|eat|art|pet|vet|east|west)\b/;
const DAY_OR_MONTH_FIRST = /^\d{1,2}[/.-]\d{1,2}(?![\d:])/;
const MORE_TIME = /^ (?:at )?\d{1,4}(?:$|[^\d\s])|^[^\s,;.]/;

function refuse(why: string): never {
  throw new Failure('bad_input', `${why} Write /handover since 08:00, 12h, yesterday 18:00 or 2026-01-31 18:00.`);
}

function spanAgo(text: string, now: number): number | undefined {
  const parts = [...text.matchAll(SPAN)];
  const spans = parts.map(([, count, unit = '']) => Number(count) * (UNIT_MS[unit.charAt(0).toLowerCase()] ?? 0));
  const rest = text.slice(parts.reduce((length, [part]) => length + part.length, 0));
  // The minutes of "1h30".
  const minutes = /^h/i.test(parts.at(-1)?.[2] ?? '') ? Number(/^[0-5]\d$/.exec(rest)?.[0] ?? 0) : 0;
  return spans.length > 0 ? now - spans.reduce((sum, span) => sum + span) - (minutes * HOUR_MS) / 60 : undefined;
}

/** The last time that fits these words. A day with no hour counts from its midnight. */
function timeIn(text: string, now: number, ofRange?: () => never): number | undefined {
  if (DAY_OR_MONTH_FIRST.test(text)) return undefined;
  const [words = ''] = text.split(NO_ZONE, 1);
  const [found] = casual.parse(words, new Date(now));
  if (found?.index !== 0 || MORE_TIME.test(words.slice(found.text.length))) return undefined;
  if (found.end) return ofRange?.();
  const { start } = found;
  const time = start.date();
  if (!start.isCertain('hour') && (start.isCertain('day') || start.isCertain('weekday'))) time.setHours(0, 0, 0, 0);
  if (time.getTime() <= now || start.isCertain('year')) return time.getTime();
  // In a zone that was named, a day is 24 hours whatever the person's own clocks do.
  if (start.isCertain('timezoneOffset') && !start.isCertain('day') && !start.isCertain('weekday'))
    return time.getTime() - 24 * HOUR_MS;
  if (start.isCertain('month')) return time.setFullYear(time.getFullYear() - 1);
  return time.setDate(time.getDate() - (start.isCertain('weekday') ? 7 : 1));
}

/** The time that words such as "last 3 h" or "yesterday" reach back to. */
export function pastTime(words: string, now: number): number | undefined {
  const text = words.trim().replace(LEAD, '').slice(0, MAX_TIME_LENGTH);
  return spanAgo(text, now) ?? timeIn(text.replace(/^\d{1,3} (month|year)s?$/, '$& ago'), now);
}

/** When the shift began, by the words after /handover. Nothing if they name no time, and only guide the writing. */
export function shiftStart(words: string, now: number): number | undefined {
  const line = words.replace(/\s+/g, ' ').trim();
  const isMeant = /^since\b/i.test(line) || MEANT.test(line.replace(LEAD, ''));
  const from = isMeant || LEAD.test(line) ? 0 : line.search(/\bsince /i);
  if (from < 0) return undefined;
  const text = line.slice(from).replace(LEAD, '').slice(0, MAX_TIME_LENGTH);
  const time = spanAgo(text, now) ?? timeIn(text, now, () => refuse('A handover runs until now, so it takes no end.'));
  if (time === undefined && isMeant) refuse(`“${text}” cannot be read as a time.`);
  if (time !== undefined && time > now) refuse(`“${text}” is in the future.`);
  return time;
}
