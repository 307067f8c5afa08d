import { expect, test } from 'vitest';
import { answerWait } from '../../../lib/long-work/send.ts';
import { createWorkbench, inTurn, use } from '../../support/workbench.ts';

const propose = use('propose_plan', { steps: ['Look', 'Drop'] });
const answer = (bench, value) => bench.act((team) => answerWait(team, bench.of('wait_started').at(-1).callId, value));

test('until the plan is approved, writes are refused before any card, and the model is told why', async () => {
  const bench = createWorkbench({
    script: inTurn(use('nudge', { job: 'a' }), use('drop', { job: 'a' }), use('look', { job: 'a' }), propose),
  });
  await bench.send('/plan tidy up');
  expect(bench.outputs()).toEqual([
    expect.stringContaining('approved the plan'),
    expect.stringContaining('approved the plan'),
    'a is fine.',
  ]);
  expect([bench.writes, bench.of('card_raised'), bench.team().work.status]).toEqual([[], [], 'waiting']);
});

test("approving a plan, with the person's edits, approves none of its writes", async () => {
  const bench = createWorkbench({ script: inTurn(propose, use('tick_plan', { step: 1 }), use('drop', { job: 'a' })) });
  await bench.send('/plan tidy up');
  await answer(bench, { steps: ['Look twice', 'Drop'] });
  expect(bench.outputs()[0]).toContain('1. Look twice');
  expect(bench.team().work.plan).toEqual([
    { text: 'Look twice', done: true },
    { text: 'Drop', done: false },
  ]);
  expect([bench.writes, bench.of('card_raised').length]).toEqual([[], 1]);
});

test('asking for changes keeps plan mode, and so does the next message', async () => {
  const bench = createWorkbench({ script: inTurn(propose, 'I see.', use('nudge', { job: 'a' })) });
  await bench.send('/plan tidy up');
  await bench.send('Leave job a alone');
  expect(bench.outputs()[0]).toBe('Not approved. The person says: Leave job a alone');
  await bench.send('Well?');
  expect(bench.writes).toEqual([]);
});

test('the plan-first setting needs no command', async () => {
  const bench = createWorkbench({ script: inTurn(use('nudge', { job: 'a' })), settings: { planFirst: true } });
  await bench.send('Nudge a');
  expect(bench.requests[0].tools).toContain('propose_plan');
  expect(bench.writes).toEqual([]);
});

test('under plan-first a stopped plan goes on, but a finished one whose steps were never ticked covers no later task', async () => {
  const script = inTurn(
    propose,
    use('drop', { job: 'a' }),
    use('nudge', { job: 'a' }),
    'Done.',
    use('nudge', { job: 'b' }),
  );
  const bench = createWorkbench({ script, settings: { planFirst: true } });
  await bench.send('Tidy up a');
  await answer(bench, { steps: ['Look', 'Drop'] });
  await bench.act((_team, runner) => runner.stop());
  await bench.send('Go on');
  await bench.send('Now nudge b');
  expect(bench.writes).toEqual(['nudge a']);
});

test('a command with nothing after it is refused, and a path is no command', async () => {
  const bench = createWorkbench({ script: inTurn() });
  await expect(bench.send('/plan')).rejects.toThrow('Write a task after /plan.');
  await bench.send('/plan/old.txt is missing');
  expect(bench.requests[0].tools).not.toContain('propose_plan');
});

test('a question waits across a browser restart, and is answered once', async () => {
  const bench = createWorkbench({ script: inTurn(use('ask_person', { question: 'Which?', choices: ['a', 'b'] })) });
  await bench.send('Nudge one');
  await bench.restart({ browser: true });
  expect([bench.team().work.status, bench.requests.length]).toEqual(['waiting', 1]);
  await answer(bench, { text: 'b' });
  await answer(bench, { text: 'a' });
  expect(bench.outputs()).toEqual(['The person answered: b']);
});
