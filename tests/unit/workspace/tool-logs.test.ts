import { expect, test } from 'vitest';
import { toLogLines } from '../../../lib/catalog/results/log-lines.ts';
import { causeIn } from '../../../lib/workspace/runs/cause-lines.ts';

const trace = (raised) => `Traceback (most recent call last):\n  File "job.py", line 4, in main\n    work()\n${raised}`;
const found = (log, message) => causeIn(log.join('\n').split('\n'), message);
const PROGRESS = Array.from({ length: 30 }, (_, n) => `INFO Wrote part ${n}`).join('\n');
const EXIT = 'ERROR Process completed with exit code 1.';
const BAD_DATE = trace('ValueError: bad date');

test.each([
  [
    'Java, with a suppressed exception',
    'No space',
    [
      'java.io.IOException: No space left',
      '\tat a.B.c(B.java:1)',
      '\tSuppressed: java.lang.IllegalStateException: closed',
      '\tCaused by: a.PoolException: gone',
    ],
  ],
  [
    'Maven',
    'cannot find symbol',
    [
      '[ERROR] Failed to execute goal compile on project app: Compilation failure',
      '[ERROR] /src/A.java:[12,8] cannot find symbol',
      '[ERROR] -> [Help 1]',
      '[ERROR] Re-run Maven using the -X switch.',
      '[ERROR] [Help 1] http://example.com/MojoFailureException',
    ],
  ],
  [
    'npm',
    "module 'pg'",
    [
      "Error: Cannot find module 'pg'",
      '    at load (a.js:1:1)',
      'npm error code 1',
      'npm error path /app',
      'npm error command sh -c node a.js',
    ],
  ],
  [
    'Node, with a cause',
    'ENOTFOUND',
    ['TypeError: fetch failed', '    at main (a.js:3:1) {', '  [cause]: Error: getaddrinfo ENOTFOUND api'],
  ],
  [
    'a Go panic',
    'nil pointer',
    [
      'panic: runtime error: nil pointer dereference',
      '[signal SIGSEGV: segmentation violation code=0x1]',
      'exit status 2',
    ],
  ],
  [
    'logfmt',
    'no such table',
    ['level=error msg="migrate" err="no such table"', 'level=info msg="error reporter flushed"', 'exit status 1'],
  ],
  [
    'a dbt model',
    'column "discount"',
    [
      '10:00:03  Completed with 1 error and 0 warnings:',
      '10:00:03    Database Error in model orders (orders.sql)',
      '  column "discount" does not exist',
      '10:00:03  Done. PASS=1 WARN=0 ERROR=1',
      EXIT,
    ],
  ],
  [
    'a dbt test',
    'unique_id (schema.yml) Got 7',
    ['10:00:03  Failure in test unique_id (schema.yml)', '10:00:03    Got 7 results, configured to fail if != 0', EXIT],
  ],
  [
    'pytest',
    'test_sum - assert 3 == 4',
    [
      'test_a.py:5: AssertionError',
      'FAILED test_a.py::test_sum - assert 3 == 4',
      'test_b.py::test_TimeoutError PASSED',
      EXIT,
    ],
  ],
  [
    'Cargo',
    'error[E0308]: mismatched',
    [
      'error[E0308]: mismatched types',
      ' --> main.rs:2:5',
      'For more information about this error, try `rustc --explain E0308`.',
      'error: could not compile `app` due to 1 previous error',
    ],
  ],
  [
    'make',
    'foo.h',
    [
      'a.c:1:10: fatal error: foo.h: No such file or directory',
      'compilation terminated.',
      'make: *** [Makefile:4: a.o] Error 1',
      EXIT,
    ],
  ],
  ['bash', 'unbound', ['WARNING pip is run as root', 'INFO run.sh: line 4: BUCKET: unbound variable', EXIT]],
  [
    'pydantic',
    'qty: Input should be',
    [trace('ValidationError: 1 validation error for Order'), 'qty', '  Input should be a valid integer'],
  ],
  ['psql in German', 'Spalte', ['FEHLER: Spalte »umsatz« existiert nicht', EXIT]],
  [
    'a chain whose root has several lines',
    'Connection refused',
    [
      trace('db.OperationalError: Connection refused'),
      'the second address failed: cannot assign it',
      'The above exception was the direct cause of the following exception:',
      trace('app.LoadError: no orders'),
    ],
  ],
  [
    'a destructor that raised',
    'bad date',
    [BAD_DATE, 'Exception ignored in: <function Pool.__del__>', trace('AttributeError: close')],
  ],
  [
    'an alert that could not be sent',
    'bad date',
    [BAD_DATE, 'ERROR Failed to send email to: ops', trace('ConnectionRefusedError: port 25')],
  ],
  [
    'a process that was not killed',
    'bad date',
    [BAD_DATE, 'INFO Set oom_score_adj', 'INFO OOMKilled: false', 'INFO Rows by status: 137 open'],
  ],
])('the log of %s gives "%s"', (_, cause, log) => {
  expect(found(log)).toMatchObject({
    isVague: false,
    isGuess: false,
    lines: { 0: { text: expect.stringContaining(cause) } },
  });
});

test.each([
  ['a warning', ['WARNING no region is set', EXIT]],
  ['an exception that the run went on long after', [trace('KeyError: avatar'), PROGRESS, EXIT]],
  [
    'a look-up whose handler failed',
    [
      trace('KeyError: cached'),
      'During handling of the above exception, another exception occurred:',
      trace('OSError: refused'),
    ],
  ],
])('%s is only a guess', (_, log) => {
  expect(found(log).isGuess).toBe(true);
});

test('an error long after an exception is kept beside it, and the run’s own message settles the doubt', () => {
  const log = [BAD_DATE, PROGRESS, 'ERROR the bucket is read-only'];
  expect(found(log)).toMatchObject({ isGuess: true, after: { text: 'the bucket is read-only' } });
  expect(found(log, 'It raised ValueError: bad date').isGuess).toBe(false);
});

test('a long rollback is not the run going on', () => {
  const log = ['ERROR no such column', PROGRESS.replaceAll('Wrote', 'Rolled back'), EXIT];
  expect(found(log)).toMatchObject({ isGuess: false, lines: { 0: { text: 'no such column' } } });
});

test.each(['Execution was aborted by Python system exit call.', 'Verarbeitung fehlgeschlagen'])(
  'the error before "%s" is the cause',
  (message) => {
    expect(found(['ERROR the licence has lapsed'], message).lines[0].text).toBe('the licence has lapsed');
  },
);

test('what a root was raised as is kept under a wrapper', () => {
  const chain = ['ValueError: not JSON', 'LoadError: the vendor feed is unreadable', 'RuntimeError: step failed'];
  const log = chain.map(trace).join('\nThe above exception was the direct cause of the following exception:\n');
  expect(found([log]).lines.map(({ text }) => text)).toEqual(chain.slice(0, 2));
});

test.each([
  [{ message: 'no answer', stackTrace: '  File "job.py", line 4\n    work()', info: { type: 'TimeoutError' } }],
  [{ message: 'TimeoutError: no answer\n', className: 'TimeoutError', stack: ['  File "job.py", line 4\n    work()'] }],
])('an error whose class is a field of its own keeps its message: %j', (cause) => {
  const events = [{ kind: 'started' }, { kind: 'ended', failure: { message: 'Step failed', cause } }];
  expect(causeIn(toLogLines(events)).lines[0].text).toBe('TimeoutError: no answer');
});

test('an error that was survived is not the cause, whether output is logged before or after the exception', () => {
  const printed = [
    'INFO ERROR: no proxy is set, continuing',
    'INFO Login failed: the certificate has expired',
    PROGRESS,
  ];
  const ending = trace('RuntimeError: rsync returned exit code 12');
  const causes = [
    [...printed, ending],
    [ending, ...printed],
  ].map((log) => found(log).lines[0].text);
  expect(causes).toEqual(Array(2).fill('Login failed: the certificate has expired'));
});
