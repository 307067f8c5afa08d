import { expect, test } from 'vitest';
import { triggerProblems } from '../../../bridge/diagnose.ts';

test.each([
  ['0 8 * * mon-fri', 0],
  ['*/5 0 1,10 jan *', 0],
  ['foo bar baz qux abc', 1],
  ['0 8 0 0 *', 1],
])('the schedule "%s" has %i problems', (cron, problems) => {
  expect(triggerProblems({ type: 'schedule', cron })).toHaveLength(problems);
});
