import { expect, test } from 'vitest';
import { errorLineOf } from '../../../lib/workspace/runs/cause-lines.ts';
import { describeComparison } from '../../../lib/workspace/runs/comparison.ts';
import { groupByCause } from '../../../lib/workspace/runs/triage.ts';

const sizes = (...errors) => groupByCause(errors.map((error) => ({ error, own: [] }))).map(({ length }) => length);

test.each([
  [
    'ERROR Failed:\nTraceback (most recent call last):\n  File "a.py"\n    raise X\ndb.UndefinedColumn: no tax\nERROR Finished',
    'db.UndefinedColumn: no tax',
  ],
  ['2025-06-01T02:00:00 ERROR Task failed with exception\n  QuotaReached 5 of 5\n  a.py 3 load', 'QuotaReached 5 of 5'],
  [
    'ERROR java.lang.IllegalStateException: a\n  at b.FooException.of(B.java:1)\nCaused by: java.io.IOException: full',
    'Caused by: java.io.IOException: full',
  ],
  ['INFO ok\n[ERROR] disk full\nINFO cleaning\nERROR Run failed', 'disk full'],
  ['INFO ERROR: no such table\nINFO rolled back\nRuntimeError: psql exited with status 1', 'no such table'],
  ['INFO 0 errors', undefined],
])('the error in %j is %s', (log, error) => {
  expect(errorLineOf(log.split('\n'))).toBe(error);
});

test('ids, times, counts and many names do not part a cause', () => {
  expect(sizes(`No row ${crypto.randomUUID()} after 30.5 s`, `No row ${crypto.randomUUID()} after 2 s`)).toEqual([2]);
  expect(
    sizes('Late at 2025-06-01T02:00:00Z on 10.0.0.12:5432', 'Late at 2025-06-02T03:10:00Z on 10.0.3.4:5432'),
  ).toEqual([2]);
  expect(sizes(...['north', 'south', 'east', 'west'].map((name) => `KeyError: no account for ${name}`))).toEqual([4]);
});

test('a status, an exit code, the kind of error or one of two names does', () => {
  expect(sizes(...[401, 403, 500, 503].map((status) => `The API answered HTTP ${status}`))).toEqual([1, 1, 1, 1]);
  expect(sizes('Ended with exit code 1', 'Ended with exit code 137', 'Ended with exit code 139')).toEqual([1, 1, 1]);
  expect(sizes('column "tax" does not exist', 'column "vat" does not exist')).toEqual([1, 1]);
});

test('a comparison gives what changed, and no id, timestamp or small change of duration', () => {
  const run = (n, parameters, version, loadMs, log) => ({
    own: [],
    log: [`2025-06-0${n}T02:00:00 INFO Read ${n}00 rows`, log],
    parts: {
      '': {
        id: crypto.randomUUID(),
        state_id: n,
        start: `2025-06-0${n}T02:00:00Z`,
        parameters,
        flow_version: version,
        duration: 100 + n,
      },
      tasks: [
        { name: 'load', durationMs: loadMs },
        { name: 'extract', durationMs: 50 },
      ].toSorted(() => (n === 1 ? 1 : -1)),
    },
  });
  const good = run(1, { size: 10, account_id: 1, region: 'eu' }, 'a1', 100, 'INFO Done');
  const bad = run(2, { size: 10, account_id: 2, region: 'eu' }, 'b2', 900, 'ERROR Timed out');
  expect(describeComparison(good, bad).split('\n').slice(1)).toEqual([
    ...['Parameters:', 'parameters.account_id: 1 → 2', 'Version:', 'flow_version: "a1" → "b2"'],
    ...['Durations:', 'tasks[load].durationMs: 100 → 900', 'The error: Timed out'],
    ...["Only in the failed run's log:", 'Timed out', "Only in the good run's log:", 'Done'],
  ]);
});
