import { expect, test } from 'vitest';
import { causeIn } from '../../../lib/workspace/runs/cause-lines.ts';

const trace = (raised, within = 'main') =>
  `Traceback (most recent call last):\n  File "job.py", line 4, in ${within}\n    work()\n${raised}`;
const DIRECT = 'The above exception was the direct cause of the following exception:';
const DURING = 'During handling of the above exception, another exception occurred:';
const progress = (count) => Array.from({ length: count }, (_, n) => `INFO Wrote part ${n}`).join('\n');
const printed = (text, prefix = '2025-06-01T02:00:00 INFO ') => text.replace(/^/gm, prefix);
const found = (log, message) => causeIn(log.flat().join('\n').split('\n').filter(Boolean), message);
const EXIT = trace("subprocess.CalledProcessError: Command '['sh', 'load.sh']' returned non-zero exit status 2.");

test.each([
  [
    'the root of a chain',
    [trace('socket.gaierror: [Errno -2] Name unknown'), DIRECT, trace('app.SyncError: no rates')],
    'socket.gaierror',
  ],
  [
    'an exception under one that its handler raised',
    [trace('OSError: disk full'), DURING, trace('KeyError: tmp')],
    'OSError',
  ],
  [
    'the last "Caused by"',
    [
      'ERROR a.JobException: stage lost',
      '\tat a.B.c(B.java:1)',
      'Caused by: a.IoException: x',
      '\tat a.B.d(B.java:2)',
      'Caused by: java.net.BindException: in use',
    ],
    'BindException',
  ],
  [
    'the first of a structured chain',
    [
      'ERROR Task failed with exception',
      '  KeyError: NOK',
      '    a.py 3 price',
      '  RuntimeError: no price',
      '    a.py 5 price',
    ],
    'KeyError',
  ],
  [
    'a member of an exception group',
    [
      '  + Exception Group Traceback (most recent call last):',
      '  |   File "a.py", line 1, in run',
      '  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)',
      '  +-+---------------- 1 ----------------',
      '    | Traceback (most recent call last):',
      '    |   File "a.py", line 2, in get',
      '    |     parse()',
      '    | ValueError: bad month',
      '    +------------------------------------',
    ],
    'bad month',
  ],
  [
    'what a command printed long before its exit code',
    ['INFO psql: error: role "etl" is not permitted', progress(300), EXIT],
    'role "etl"',
  ],
  [
    'what the shell said',
    [
      'INFO load.sh: line 3: jq: command not found',
      'ERROR Task failed with exception',
      '  AirflowException: Bash command failed. The command returned a non-zero exit code 127.',
    ],
    'jq',
  ],
  [
    'a trace that a child process printed',
    [printed(trace("KeyError: 'region'")), 'INFO Command exited with return code 1', EXIT],
    "KeyError: 'region'",
  ],
  [
    'the same on a stream that is logged as errors',
    [printed(trace('db.Locked: by pid 7'), '2025-06-01T02:00:00 ERROR '), EXIT],
    'db.Locked',
  ],
  [
    'a printed error with its own level',
    ['INFO [ERROR] the licence has lapsed', progress(20), 'ERROR Process completed with exit code 1.'],
    'licence',
  ],
  [
    'a warning behind a wrapper',
    ['WARNING the feed had 0 rows', progress(40), trace('RuntimeError: Task failed')],
    '0 rows',
  ],
  [
    'a warning, and not a deprecation',
    ['WARNING the feed had 0 rows', 'WARNING DeprecationWarning: use x', 'ERROR Job failed, see the log above'],
    '0 rows',
  ],
  [
    'the reason for the retries that ran out',
    [
      'WARNING HTTP 429 from the API, retrying',
      'WARNING HTTP 429 from the API, retrying',
      trace('RuntimeError: giving up after 2 attempts'),
    ],
    '429',
  ],
  [
    'a warning, and not an error that was survived',
    ['ERROR metrics are down, continuing', progress(30), 'WARNING the key has lapsed', 'ERROR Step failed'],
    'lapsed',
  ],
  [
    'the error before a clean-up that failed',
    [trace('ValueError: bad date'), 'INFO Cleaning up', progress(30), trace('FileNotFoundError: /tmp/x')],
    'bad date',
  ],
  [
    'the error before a hook that failed',
    [trace('ValueError: bad date'), progress(5), trace('SlackError: no channel', 'on_failure')],
    'bad date',
  ],
  [
    'the error before a rollback that failed',
    ['ERROR duplicate key 7', 'ERROR Rolling back', progress(3), 'ERROR rollback failed: connection closed'],
    'duplicate key',
  ],
  [
    'the last of two that have nothing to do with each other',
    [trace('TimeoutError: cache'), progress(30), 'INFO Closing the file', trace('ValueError: bad date')],
    'bad date',
  ],
  [
    'the last attempt',
    [trace('TimeoutError: slow'), 'INFO Retry 1/1 will start', trace('ValueError: bad date')],
    'bad date',
  ],
  [
    'the last plain error',
    ['ERROR no avatar for user 7', progress(50), 'ERROR the bucket is read-only', 'ERROR Run failed'],
    'read-only',
  ],
  [
    'a kill, and not an earlier exception',
    [trace('TimeoutError: cache'), progress(50), 'CRITICAL Process terminated by signal 9 (SIGKILL)'],
    'SIGKILL',
  ],
  ['a timeout', ['WARNING slow query', trace('TimeoutError: Scope timed out after 30 second(s).')], 'timed out'],
  ['a short reason that says "failed"', ['WARNING slow query', 'ERROR Authentication failed'], 'Authentication'],
  [
    'a failed check that names its subject',
    ['WARNING slow query', trace('AssertionError: check failed')],
    'AssertionError',
  ],
  [
    'the line after a colon',
    ['ERROR Compilation error in model orders:', 'depends on a node that was not found'],
    'depends on a node',
  ],
  [
    'an error, and not a count of none',
    ['ERROR the bucket is read-only', 'INFO Done with 0 errors', 'INFO Skipped error_report.csv'],
    'read-only',
  ],
])('the cause is %s', (_, log, cause) => {
  expect(found(log)).toMatchObject({ isVague: false, lines: { 0: { text: expect.stringContaining(cause) } } });
});

test('what the root was raised as follows it, unless that says nothing', () => {
  const texts = (last) => found([trace("KeyError: 'NOK'"), DIRECT, trace(last)]).lines.map(({ text }) => text);
  expect(texts('PriceError: no rate for this shop')).toEqual(["KeyError: 'NOK'", 'PriceError: no rate for this shop']);
  expect(texts('RuntimeError: Task failed')).toEqual(["KeyError: 'NOK'"]);
});

test('a warning just before an exception is kept beside it', () => {
  const { lines, before } = found(['WARNING the file had no rows', trace('ZeroDivisionError: division by zero')]);
  expect([lines[0].text, before.text]).toEqual(['ZeroDivisionError: division by zero', 'the file had no rows']);
});

test('a run’s own message counts where the log is silent, and not where it only repeats or wraps it', () => {
  const first = (log, message) => found(log, message).lines[0].text;
  expect(first([], 'The pod was evicted')).toBe('The pod was evicted');
  expect(first([trace('KeyError: 1'), progress(30)], 'The process exited with status code -9')).toContain('-9');
  expect(first([trace('ValueError: bad date')], 'Flow run encountered an exception: ValueError: bad date')).toBe(
    'ValueError: bad date',
  );
  const cleanedUp = [trace('ValueError: bad date'), 'INFO Cleaning up', trace('OSError: no such folder')];
  expect(first(cleanedUp, 'Flow run encountered an exception: OSError: no such folder')).toBe('ValueError: bad date');
  expect(first([trace('ValueError: bad date')], '1/3 states failed.')).toBe('ValueError: bad date');
});

test('output that was logged late is still the cause, and the exit code its ending', () => {
  const { lines, after } = found([EXIT, 'INFO ERROR: no such table']);
  expect([lines[0].text, after.text]).toEqual(['no such table', expect.stringContaining('exit status 2')]);
});

test('neither a file’s name nor a missing log is a cause', () => {
  expect(found(['INFO Loading /dags/failed.py', 'Could not read served logs: connection refused'])).toBeUndefined();
});

test('an exit code alone is given as vague, with the last thing that was printed', () => {
  expect(found(['INFO 3 rows were left over', EXIT])).toMatchObject({
    isVague: true,
    before: { text: '3 rows were left over' },
  });
});

test.each(['going on without it', 'proceeding anyway'])('an error that says "%s" is at most a guess', (words) => {
  expect(found([`ERROR: the mirror is stale, ${words}`, progress(3), EXIT]).isGuess).toBe(true);
});
