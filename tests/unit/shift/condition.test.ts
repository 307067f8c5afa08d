import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Failure } from '../../../lib/domain/failure.ts';
import { checkCondition, conditionHolds } from '../../../lib/long-work/condition.ts';

const run = {
  id: 'run-7',
  state: 'running',
  is_paused: false,
  retries: 0,
  error: null,
  end_date: null,
  start_date: '2026-01-05T08:00:00Z',
  token: '[redacted]',
  worker: { pool: 'default', healthy: true },
};
const list = { runs: [run, { ...run, id: 'run-8', state: 'queued' }], total_entries: 2 };

test.each([
  ["state == 'success'", run, { ...run, state: 'success' }],
  ["contains(['success', 'failed'], state)", run, { ...run, state: 'failed' }],
  ["state == 'success' || state == 'failed'", run, { ...run, state: 'failed' }],
  ['"state" != \'running\'', run, { ...run, state: 'failed' }],
  ['state == `"success"`', run, { ...run, state: 'success' }],
  ['end_date', run, { ...run, end_date: '2026-01-05T09:00:00Z' }],
  ['end_date != `null`', run, { ...run, end_date: '2026-01-05T09:00:00Z' }],
  ['!(worker.healthy)', run, { ...run, worker: { healthy: false } }],
  ['(retries || `0`) > `2`', run, { ...run, retries: 3 }],
  ["contains(error || '', 'disk')", run, { ...run, error: 'disk full' }],
  ["epoch(start_date) > epoch('2026-01-06T00:00:00Z')", run, { ...run, start_date: '2026-01-07T00:00:00Z' }],
  ['retries', run, { ...run, retries: 1 }],
  ["runs[?state == 'failed']", list, { runs: [{ state: 'failed' }] }],
  ["length(runs[?state == 'failed'])", list, { runs: [{ state: 'failed' }] }],
  ["!(runs[?state == 'running'])", list, { runs: [] }],
  ['runs[].is_paused', list, { runs: [{ is_paused: false }, { is_paused: true }] }],
  ["max_by(runs, &id).state == 'success'", list, { runs: [{ id: 'a', state: 'success' }] }],
  ["runs[0].state == 'failed'", { runs: [] }, { runs: [{ state: 'failed' }] }],
  ["[?state == 'failed']", [], [{ state: 'failed' }]],
  ['@ == `0`', 4, 0],
])('%s waits, with no doubt, and holds once it is so', (until, before, after) => {
  expect(checkCondition(until, before)).toEqual({ holds: false, doubts: [] });
  expect(conditionHolds(until, after)).toBe(true);
});

test.each([
  ['state ==', run, /not JMESPath/],
  ['retries > 2', run, /not JMESPath.*backticks/s],
  ['state == "success"', run, /write 'success'/],
  ['state == success', run, /write 'success'/],
  ['end_date == "never"', run, /write 'never'/],
  ['is_paused == true', run, /write `true`/],
  ['end_date != null', run, /write `null`/],
  ['runs[?state == "failed"]', list, /write 'failed'/],
  ['runs[?state == "failed"]', { runs: [] }, /write 'failed'/],
  ["status == 'success'", run, /no "status" there. It has state/],
  ['isPaused', run, /It has is_paused/],
  ["pool == 'gpu'", run, /It has worker\.pool/],
  ["state == 'failed'", list, /It has runs\[\]\.state/],
  ["runs.state == 'failed'", list, /"state" in a list/],
  ["[?state == 'failed']", list, /an object for a list/],
  ["state.name == 'Failed'", run, /"name" in text/],
  ['!worker.healthy', run, /write !\(a\.b\)/],
  ["runs[].state == 'failed'", list, /a list with text/],
  ["retries == '3'", run, /a number with text/],
  ["is_paused == 'true'", run, /a boolean with text/],
  ["start_date > '2026-01-06'", run, /only numbers.*epoch/],
  ["state == 'RUNNING'", run, /writes 'running'/],
  ['!retries', run, /even 0/],
  ["retries && state == 'failed'", run, /even 0/],
  ["token == 'abc'", run, /secret/],
  ["contains(error, 'disk')", run, /cannot be worked out/],
  ['is_paused && finished(state)', run, /no function finished/],
  ["'success'", run, /reads nothing/],
  ["progress != 'running'", run, /only because the response has no "progress"/],
])('%s is refused with its cause', (until, data, cause) => {
  expect(() => checkCondition(until, data)).toThrow(cause);
});

test('a field that may yet appear, or a value in another letter case, is flagged', () => {
  expect(checkCondition('closeTime', run).doubts).toEqual([
    expect.stringMatching(/no "closeTime" now, only id, state/),
  ]);
  expect(checkCondition("state == 'SUCCESS'", run).doubts).toEqual([expect.stringContaining("writes 'running'")]);
  expect(checkCondition("starts_with(token, 'v2')", run).doubts).toEqual([expect.stringContaining('redacted')]);
});

test('a condition that is so already says that', () => {
  expect(checkCondition("state == 'running'", run)).toEqual({ holds: true, doubts: [] });
});

test('whatever the condition and the response, the check agrees with a look or refuses in words', () => {
  const word = fc.constantFrom(
    ...'a b . [ ] [? [] [*] * == != > ! && || | ( ) @ $ `0` `null` "a" length( max_by( , & {a: }'.split(' '),
    "'a'",
  );
  const data = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 1, 'a', true),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'b'), tie('value')),
    ),
  })).value;
  const property = fc.property(fc.array(word, { minLength: 1, maxLength: 5 }), data, (words, response) => {
    const until = words.join(' ');
    let checked;
    try {
      checked = checkCondition(until, response);
    } catch (error) {
      return error instanceof Failure && error.cause === 'bad_input';
    }
    return checked.holds === conditionHolds(until, response);
  });
  fc.assert(property, { seed: 18, numRuns: 3000 });
});
