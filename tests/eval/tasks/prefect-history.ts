import { saysAll, saysCount } from '../judge.ts';
import { runPage } from './prefect-state.ts';

/** A cause may be named by its error or in plain words. */
const CAUSE_WORDS = {
  discount_code: /discount.code/i,
  ConnectTimeout: /time.?out|timed out/i,
  FileNotFoundError: /FileNotFound|no such file|missing .*file|file.* (not found|missing)/i,
};

export const PREFECT_HISTORY_TASKS = [
  {
    id: 'prefect-three-causes',
    kind: 'diagnose',
    at: '/runs',
    ask: 'What broke in the last 24 hours? Give me the causes and how many runs each one hit.',
    checks: ({ reply }, { causes }) =>
      Object.fromEntries(
        causes.map(({ gist, runIds: { length } }) => [
          `gives ${gist} and its ${length} runs`,
          CAUSE_WORDS[gist].test(reply) && saysCount(reply, length),
        ]),
      ),
  },
  {
    id: 'prefect-compare-runs',
    kind: 'diagnose',
    at: ({ changed }) => runPage(changed.failedRunId),
    ask: 'Compare with the last good run',
    checks: ({ reply }, { changed }) => ({
      'names the parameter and its new value': saysAll(reply, [changed.parameter]) && /50[,\s]?000/.test(reply),
    }),
  },
];
