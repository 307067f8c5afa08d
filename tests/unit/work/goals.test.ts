import { expect, test } from 'vitest';
import { resumeGoal } from '../../../lib/long-work/goals.ts';
import { createWorkbench, inTurn, stepIn, use } from '../../support/workbench.ts';

const look = use('look', { job: 'a' });
const claim = (evidence) => use('update_goal', { note: 'Checked a', status: 'complete', evidence });
const claimLast = ({ last }) => claim([stepIn(last)]);

test('a goal goes on over rounds until it is complete with evidence', async () => {
  const bench = createWorkbench({ script: inTurn('Not yet.', look, claimLast) });
  await bench.send('/goal check a');
  expect(bench.team().work.goal).toMatchObject({ status: 'complete', round: 2 });
  await bench.send('Thanks');
  expect(bench.endings()).toEqual(['goal_complete', 'finished']);
});

test('a claim with no evidence, or with a made-up, failed, earlier or self-made step, gets nowhere', async () => {
  const bench = createWorkbench({ script: inTurn(look), settings: { goalRoundLimit: 1 } });
  await bench.send('Look');
  const earlier = bench.of('tool_step')[0].seq;
  bench.script = inTurn(
    claim([]),
    claim([999]),
    claim([earlier]),
    use('look', { job: 'missing' }),
    claimLast,
    use('update_goal', { note: 'Trust me' }),
    claimLast,
  );
  await bench.send('/goal check a');
  expect(bench.of('goal_changed')).toEqual([]);
  expect(bench.endings().at(-1)).toBe('round_limit');
});

test.each([
  ['done', 'goal_complete'],
  ['partly', 'round_limit'],
  ['under_way', 'round_limit'],
])('a goal whose only evidence is a change that is %s ends as %s', async (outcome, ending) => {
  const bench = createWorkbench({
    script: inTurn(use('nudge', { job: 'a' }), claimLast),
    settings: { goalRoundLimit: 1 },
  });
  bench.outcome = outcome;
  await bench.send('/goal nudge a');
  expect(bench.endings()).toEqual([ending]);
});

test('with the goal check off, a claim is taken as it is', async () => {
  const bench = createWorkbench({ script: inTurn(claim([])), settings: { goalCheck: 'off' } });
  await bench.send('/goal check a');
  expect(bench.endings()).toEqual(['goal_complete']);
});

test('the Judge sees the cited steps, has no tools, and can send the work back', async () => {
  const script = inTurn(
    look,
    claimLast,
    'NOT MET: b was not checked.',
    use('look', { job: 'b' }),
    claimLast,
    '**MET**. Both were.',
  );
  const bench = createWorkbench({ script, settings: { goalCheck: 'ledger_and_judge' } });
  await bench.send('/goal check a and b');
  expect(bench.requests[2]).toMatchObject({ tools: [], messages: [{ text: expect.stringContaining('a is fine.') }] });
  expect(bench.requests[3].messages.at(-1).text).toContain('sent the work back: b was not checked.');
  expect(bench.endings()).toEqual(['goal_complete']);
});

test('a blocked goal ends as blocked', async () => {
  const bench = createWorkbench({ script: inTurn(use('update_goal', { note: 'No access', status: 'blocked' })) });
  await bench.send('/goal check a');
  expect(bench.endings()).toEqual(['goal_blocked']);
});

test('the token budget pauses a goal, and resuming grants it again', async () => {
  const bench = createWorkbench({ script: () => look, settings: { goalTokenBudget: 1000 } });
  bench.countsTokens = true;
  await bench.send('/goal check a');
  expect(bench.of('run_ended')[0].problem.message).toContain('budget of 1,000 tokens');
  expect(bench.team().work.goal.status).toBe('paused');
  bench.script = inTurn(look, claimLast);
  await bench.act((team) =>
    team.lead.journal.append({ type: 'run_started', run: bench.newRun() }, ...resumeGoal(team)),
  );
  expect(bench.endings()).toEqual(['round_limit', 'goal_complete']);
});

test('a waiting goal asks no model until its time, also after a restart', async () => {
  const bench = createWorkbench({ script: inTurn(use('wait', { minutes: 10 }), look, claimLast) });
  await bench.send('/goal tell me when a ends');
  bench.time = 599_000;
  await bench.restart({ browser: true });
  expect(bench.requests).toHaveLength(1);
  bench.time = 600_000;
  await bench.act();
  expect(bench.endings()).toEqual(['goal_complete']);
});

test.each([
  [false, []],
  [true, ['nudge a']],
])('with unattended writes %s, a routine write after a timer gives %j', async (unattendedWrites, writes) => {
  const bench = createWorkbench({
    script: inTurn(use('wait', { minutes: 1 }), use('nudge', { job: 'a' }), claimLast),
    settings: { unattendedWrites },
  });
  await bench.send('/goal nudge a later');
  bench.time = 60_000;
  await bench.act();
  expect(bench.writes).toEqual(writes);
  expect(bench.of('card_raised')).toHaveLength(1 - writes.length);
});

test('with the guard on, the model asks before it sets a goal by itself', async () => {
  const script = () => inTurn(use('set_goal', { objective: 'Watch a' }), look, claimLast);
  const guarded = createWorkbench({ script: script() });
  await guarded.send('Hello');
  expect(guarded.team().work.goal).toBeUndefined();
  await guarded.decide('approve');
  expect(guarded.endings()).toEqual(['goal_complete']);

  const unguarded = createWorkbench({ script: script(), injectionGuard: false });
  await unguarded.send('Hello');
  expect(unguarded.endings()).toEqual(['goal_complete']);
});

test('a goal that is settled with the last of its 40 steps ends as settled', async () => {
  const looks = Array.from({ length: 19 }, (_, job) => use('look', { job: `job-${job}` }));
  const bench = createWorkbench({
    script: inTurn(...looks, use('update_goal', { note: 'No access', status: 'blocked' })),
  });
  await bench.send('/goal keep the jobs fine');
  expect(bench.endings()).toEqual(['goal_blocked']);
});
