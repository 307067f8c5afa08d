import { Cron } from 'croner';
import cronstrue from 'cronstrue';
import { Failure } from './failure.ts';

const MINUTE_MS = 60_000;
const FIELDS = 'minute, hour, day of the month, month and day of the week';
const EXAMPLE = '"0 8 * * 1-5" is 08:00 on weekdays.';

const fieldsOf = (cron: string): string[] => cron.split(/\s+/).filter(Boolean);

/** It works on clock readings, taken as UTC, so that what a clock change does is decided here. */
const patternOf = (cron: string): Cron => new Cron(fieldsOf(cron).join(' '), { utcOffset: 0 });

const offsetAt = (time: number): number => -new Date(time).getTimezoneOffset() * MINUTE_MS;

/** A reading that the clock skips comes as much later as it skipped. Of one that it repeats, this is the first. */
const timeOfReading = (reading: number): number => new Date(new Date(reading).toISOString().slice(0, -1)).getTime();

export const currentZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The first time after `after`, in the person's zone. A schedule for every hour keeps its pace when the clock goes back. */
export function nextTime(cron: string, after: number): number | undefined {
  const pattern = patternOf(cron);
  const readingAfter = (reading: number): number | undefined => pattern.nextRun(new Date(reading))?.getTime();
  let reading = readingAfter(after + offsetAt(after));
  while (reading !== undefined && timeOfReading(reading) <= after) reading = readingAfter(reading);
  if (reading === undefined) return undefined;
  const first = timeOfReading(reading);
  if (fieldsOf(cron)[1] !== '*') return first;
  const offset = offsetAt(first);
  const repeated = (readingAfter(after + offset) ?? Infinity) - offset;
  return repeated < first && offsetAt(repeated) === offset ? repeated : first;
}

/** Where a time that was planned in `zone` falls now. A time of day keeps its reading, so no day gets it twice. */
export function movedTime(cron: string, time: number, zone: string, now: number): number | undefined {
  const isFrequent = fieldsOf(cron).some((field, index) => index < 2 && field.startsWith('*'));
  if (isFrequent) return time <= now ? time : nextTime(cron, now);
  // Swedish dates are the ISO form.
  return new Date(new Date(time).toLocaleString('sv', { timeZone: zone }).replace(' ', 'T')).getTime();
}

export interface Schedule {
  /** "At 08:00, Monday through Friday" */
  words: string;
  /** The next three. */
  times: number[];
  zone: string;
}

/** Throws a `Failure` that says what is wrong with it. */
export function describeSchedule(cron: string, now: number): Schedule {
  const fields = fieldsOf(cron);
  const refusal = (cause: string): Failure => new Failure('bad_input', `${cause} ${EXAMPLE}`);
  if (fields.length === 6) throw refusal(`A schedule has no seconds, only five fields: ${FIELDS}.`);
  if (fields.length !== 5) throw refusal(`A schedule has five fields, and this has ${fields.length}: give ${FIELDS}.`);
  // With a colon, the library would take it for a date.
  if (cron.includes(':')) throw refusal('A schedule gives the minute and the hour as two fields, with no colon.');
  const times: number[] = [];
  let words: string;
  try {
    for (let time = nextTime(cron, now); time !== undefined && times.length < 3; time = nextTime(cron, time)) {
      times.push(time);
    }
    words = cronstrue.toString(fields.join(' '), { use24HourTimeFormat: true });
  } catch (error) {
    const cause = String(error instanceof Error ? error.message : error).replace(/^(CronPattern|Error): /, '');
    throw refusal(`"${cron}" cannot be read as a schedule (${cause}).`);
  }
  if (times.length === 0) throw refusal(`"${cron}" never comes: no date fits it.`);
  return { words, times, zone: currentZone() };
}

/** "Thu 31 Dec, 08:00", with the year where that is not this one's. */
export function timeInWords(time: number, now: number): string {
  const year = new Date(time).getFullYear() === new Date(now).getFullYear() ? undefined : 'numeric';
  const day = { weekday: 'short', day: 'numeric', month: 'short', year } as const;
  return new Date(time).toLocaleString('en-GB', { ...day, hour: '2-digit', minute: '2-digit' });
}
