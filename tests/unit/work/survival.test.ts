import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LONG_GOAL_STEPS, longGoalScript, progressIn } from '../../support/long-goal.ts';
import { createWorkbench, use } from '../../support/workbench.ts';

const calls = {
  use,
  ...Object.fromEntries(['look', 'nudge', 'drop'].map((name) => [name, (job) => use(name, { job })])),
};

const schedule = fc.record({
  // How many points at which it could die each worker lives through.
  lives: fc.array(fc.integer({ min: 3, max: 120 }), { minLength: 20, maxLength: 40 }),
  browserRestartAtCard: fc.integer({ min: 0, max: 1 }),
  unattendedWrites: fc.boolean(),
});

test('a 300-step goal survives worker kills and a browser restart, and no write is sent twice', async () => {
  let unknowns = 0;
  const survives = async ({ lives, browserRestartAtCard, unattendedWrites }) => {
    const left = [...lives];
    const bench = createWorkbench({
      script: longGoalScript(calls, () => progressIn(bench.events)),
      settings: { contextTokens: 4096, unattendedWrites },
      diesAt: () => left.length > 0 && --left[0] === 0 && left.shift() === 0,
    });
    bench.padding = 'word '.repeat(15);
    await bench.send('/goal keep the jobs fine');
    let cards = 0;
    for (; bench.cardHolder(); cards++) {
      if (cards === browserRestartAtCard) await bench.restart({ browser: true });
      await bench.decide('approve');
    }

    // A request that is not well-formed fails the run, so it shows here.
    expect(bench.of('run_ended').map(({ ending, problem }) => problem?.message ?? ending)).toEqual([
      'finished',
      'goal_complete',
    ]);
    expect(progressIn(bench.events).steps).toBeGreaterThan(LONG_GOAL_STEPS);
    expect(Math.min(bench.deaths, bench.of('compacted').length, cards)).toBeGreaterThan(1);
    const titlesWith = (status) =>
      bench
        .of('tool_step')
        .filter(({ call, result }) => /nudge|drop/.test(call.name) && result.status === status)
        .map(({ result }) => result.title);
    const unknown = titlesWith('unknown');
    expect(new Set(bench.writes).size).toBe(bench.writes.length);
    expect(bench.writes.filter((title) => !unknown.includes(title))).toEqual(titlesWith('done'));
    unknowns += unknown.length;
  };
  await fc.assert(fc.asyncProperty(schedule, survives), { seed: 8, numRuns: 100, endOnFailure: true });
  expect(unknowns).toBeGreaterThan(50);
}, 120_000);
