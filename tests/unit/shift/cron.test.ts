import { afterEach, expect, test, vi } from 'vitest';
import { describeSchedule, movedTime, timeInWords } from '../../../lib/domain/cron.ts';

afterEach(() => vi.unstubAllEnvs());

const inUtc = (time) => new Date(time).toISOString().slice(5, 16);
function nextThree(zone, cron, from) {
  vi.stubEnv('TZ', zone);
  return describeSchedule(cron, Date.parse(from)).times.map(inUtc);
}

test('a schedule is put in words, with its next three times in the local zone', () => {
  vi.stubEnv('TZ', 'Europe/Paris');
  const now = Date.parse('2026-12-31T06:00Z');
  const { words, times, zone } = describeSchedule(' 0  8 * * 1-5 ', now);
  expect([words, zone]).toEqual(['At 08:00, Monday through Friday', 'Europe/Paris']);
  expect(times.map((time) => timeInWords(time, now))).toEqual([
    'Thu 31 Dec, 08:00',
    'Fri, 1 Jan 2027, 08:00',
    'Mon, 4 Jan 2027, 08:00',
  ]);
});

test.each([
  ['', /five fields, and this has 0/],
  ['0 8 * *', /five fields, and this has 4/],
  ['@daily', /five fields, and this has 1/],
  ['*/10 * * * * *', /no seconds/],
  ['0 0 30 2 *', /never comes/],
  ['0 0 31 4,6 *', /never comes/],
  ['61 * * * *', /minute: 61/],
  ['*/0 * * * *', /stepping: 0/],
  ['8:30 * * * *', /no colon/],
  ['every day at eight please', /cannot be read/],
])('"%s" is refused with the cause', (cron, cause) => {
  expect(() => describeSchedule(cron, Date.now())).toThrow(cause);
});

test.each([
  [
    'a skipped time runs once',
    'America/New_York',
    '30 2 * * *',
    '2026-03-08T04:00Z',
    ['03-08T07:30', '03-09T06:30', '03-10T06:30'],
  ],
  [
    'a skipped time and the one that it falls on are one run',
    'America/New_York',
    '30 2,3 * * *',
    '2026-03-08T04:00Z',
    ['03-08T07:30', '03-09T06:30', '03-09T07:30'],
  ],
  [
    'a repeated time runs once',
    'America/New_York',
    '30 1 * * *',
    '2026-11-01T04:00Z',
    ['11-01T05:30', '11-02T06:30', '11-03T06:30'],
  ],
  [
    'it does not run again from within the repeated hour',
    'Europe/Berlin',
    '30 2 * * *',
    '2026-10-25T01:10Z',
    ['10-26T01:30', '10-27T01:30', '10-28T01:30'],
  ],
  [
    'every minute keeps its pace',
    'America/New_York',
    '* * * * *',
    '2026-11-01T05:58Z',
    ['11-01T05:59', '11-01T06:00', '11-01T06:01'],
  ],
  [
    'every hour keeps its pace',
    'America/New_York',
    '30 * * * *',
    '2026-11-01T05:00Z',
    ['11-01T05:30', '11-01T06:30', '11-01T07:30'],
  ],
  [
    'a skipped midnight runs once',
    'America/Santiago',
    '0 0 * * *',
    '2026-09-05T12:00Z',
    ['09-06T04:00', '09-07T03:00', '09-08T03:00'],
  ],
  [
    'a change of half an hour',
    'Australia/Lord_Howe',
    '45 1 * * *',
    '2026-04-04T12:00Z',
    ['04-04T14:45', '04-05T15:15', '04-06T15:15'],
  ],
])('when the clock changes, %s', (_rule, zone, cron, from, expected) => {
  expect(nextThree(zone, cron, from)).toEqual(expected);
});

test('in a new zone a time of day keeps its reading, and a frequent schedule goes on at once', () => {
  vi.stubEnv('TZ', 'America/New_York');
  const [planned, now] = [Date.parse('2026-06-02T06:00Z'), Date.parse('2026-06-01T16:01Z')];
  expect(inUtc(movedTime('0 8 * * *', planned, 'Europe/Paris', now))).toBe('06-02T12:00');
  expect(inUtc(movedTime('*/5 8-17 * * *', planned, 'Europe/Paris', now))).toBe('06-01T16:05');
});
