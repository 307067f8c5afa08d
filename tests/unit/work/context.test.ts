import { expect, test } from 'vitest';
import { Failure } from '../../../lib/domain/failure.ts';
import { changeQueued } from '../../../lib/long-work/send.ts';
import { createWorkbench, inTurn, use } from '../../support/workbench.ts';

const look = (job) => use('look', { job });
const lastLines = (request) =>
  request.messages.filter(({ role }) => role === 'user').map(({ text }) => text.split('\n').at(-1));

test('/compact keeps ids, changes and the screen, though the summary leaves them out', async () => {
  const bench = createWorkbench({
    script: inTurn(look('run-4f9c2'), use('nudge', { job: 'b' }), 'Fine.', 'Things happened.'),
  });
  await bench.send('Look');
  await bench.send('/compact');
  await bench.send('And now?');
  expect(bench.requests[3].tools).toEqual([]);
  const [summary, ...rest] = bench.requests[4].messages;
  for (const kept of ['Things happened.', 'run-4f9c2', 'nudge b', 'Screens: jobs'])
    expect(summary.text).toContain(kept);
  expect(rest).toHaveLength(1);
  expect(bench.endings()).toEqual(['finished', 'finished', 'finished']);
});

test('near the limit it compacts by itself, keeping the goal and the newest calls with their results', async () => {
  const script = ({ tools }) => (tools.length === 0 ? 'Summary.' : look('a'));
  const bench = createWorkbench({ script, settings: { contextTokens: 4096, goalRoundLimit: 1 } });
  bench.padding = 'word '.repeat(200);
  await bench.send('/goal watch job a');
  const after = bench.requests[bench.requests.findIndex(({ tools }) => tools.length === 0) + 1];
  expect(after.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool']);
  expect(after.messages[0].text).toContain('Goal (active, round 1 of 1): watch job a');
});

test('an overflow compacts once and the run goes on; a second one in a row fails it', async () => {
  const overflow = () => Promise.reject(new Failure('context_overflow', 'Too long.'));
  const bench = createWorkbench({
    script: inTurn(look('a'), overflow, 'Summary.', 'Fine.', overflow, 'Summary.', overflow),
  });
  await bench.send('Look');
  await bench.send('Again');
  expect(bench.endings()).toEqual(['finished', 'failed']);
  expect(bench.of('compacted')).toHaveLength(2);
});

test('queued messages can be edited and removed, and run in order afterwards', async () => {
  const bench = createWorkbench({ script: inTurn(use('drop', { job: 'a' })) });
  for (const text of ['Drop a', 'Secnod', 'Never mind', 'Third']) await bench.send(text);
  const [second, unwanted] = bench.team().work.queue;
  await bench.act((team) => changeQueued(team, second.id, { kind: 'edit', text: 'Second' }));
  await bench.act((team) => changeQueued(team, unwanted.id, { kind: 'remove' }));
  await bench.decide('approve');
  expect(lastLines(bench.requests.at(-1))).toEqual(['Drop a', 'Second', 'Third']);
  expect(bench.endings()).toEqual(['finished', 'finished', 'finished']);
});

test('after a rejection, a queued message waits until the person sends it', async () => {
  const bench = createWorkbench({ script: inTurn(use('drop', { job: 'a' })) });
  await bench.send('Drop a');
  await bench.send('Then drop b');
  await bench.decide('reject');
  expect(bench.requests).toHaveLength(1);
  await bench.act((team) => changeQueued(team, team.work.queue[0].id, { kind: 'send_now' }));
  expect(bench.endings()).toEqual(['cancelled', 'finished']);
});

test('a steer arrives at the next step of the same run', async () => {
  const steer = () => bench.type('Look at b instead').then(() => look('a'));
  const bench = createWorkbench({ script: inTurn(steer), settings: { whileWorking: 'steer' } });
  await bench.send('Look at a');
  expect(lastLines(bench.requests[1])).toEqual(['Look at a', 'Look at b instead']);
  expect(bench.endings()).toEqual(['finished']);
});

test("a skill's instructions cost nothing until it is loaded, by the model or by its command", async () => {
  const skills = [{ name: 'triage', description: 'Sorts failures', instructions: 'Oldest first.' }];
  const bench = createWorkbench({ script: inTurn(use('use_skill', { name: 'triage' })), settings: { skills } });
  await bench.send('Sort them');
  await bench.send('/triage');
  expect(bench.requests.map(({ messages }) => messages.at(-1).text.includes('Oldest first.'))).toEqual([
    false,
    true,
    true,
  ]);
});

test("a decision brief's evidence must be quoted from a step, and is linked to it", async () => {
  const brief = (quote) =>
    use('decision_brief', { question: 'Drop a?', options: ['Yes', 'No'], evidence: [quote], recommendation: 'No' });
  const bench = createWorkbench({
    script: inTurn(look('a'), brief('a is broken'), brief('a is broken'), brief('a is fine')),
  });
  await bench.send('Should I drop a?');
  expect(bench.of('brief_written').map(({ brief }) => brief.evidence)).toEqual([
    [{ quote: 'a is fine', step: bench.of('tool_step')[0].seq }],
  ]);
});
