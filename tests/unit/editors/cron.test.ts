import { expect, test } from 'vitest';
import { triggerProblems } from '../../../bridge/diagnose.ts';

test.each([
  ['0 8 * * mon-fri', 0],
  ['*/5 0 1,10 jan *', 0],
  ['foo bar baz qux abc', 1],
  ['0 8 0 0 *', 1],
  ['5/10 0 29 2 fri-sun', 0],
  ['mon jan * * *', 1],
  ['0 0 * mon jan', 1],
  ['5-1 * * * *', 1],
  ['0 0 31 2 *', 1],
  ['* * * * * *', 1],
  ['2030-01-01T00:00:00', 1],
])('the schedule "%s" has %i problems', (cron, problems) => {
  expect(triggerProblems({ type: 'schedule', cron })).toHaveLength(problems);
});
