import { once } from 'node:events';
import { expect, test } from 'vitest';
import { localTime } from '../../../lib/agent/screen-context.ts';
import { Failure } from '../../../lib/domain/failure.ts';
import { together } from '../../support/scripted-model.ts';
import { createWorkbench, inTurn, use } from '../../support/workbench.ts';

const look = (job) => use('look', { job });

test('every message carries the pointer and the local time, and requests only append', async () => {
  const bench = createWorkbench({ script: inTurn(look('a'), 'Fine.', 'Still fine.') });
  await bench.send('How is it?');
  await bench.send('And now?');
  const [first, second, third] = bench.requests.map(({ messages }) => messages);
  expect(first[0].text).toMatch(/"jobId":"job-77ab1".*Screens: jobs\nLocal time: noon\n<\/screen>\nHow is it\?$/s);
  expect(third.slice(0, second.length)).toEqual(second);
  expect(third.at(-1).text).toContain('job-77ab1');
  expect(third.at(-1).text).not.toContain('Screens:');
});

test('the local time has the weekday, the offset and the zone', () => {
  const [weekday, stamp] = localTime(new Date(2031, 2, 4, 9, 5)).split(' ');
  expect(weekday).toBe('Tuesday');
  expect(new Date(stamp)).toEqual(new Date(2031, 2, 4, 9, 5));
});

test('a run stops after 40 steps, and a new message goes on', async () => {
  const bench = createWorkbench({ script: () => look('a') });
  await bench.send('Keep looking');
  expect(bench.of('model_step').length + bench.of('tool_step').length).toBe(40);
  expect(bench.of('run_ended')[0].problem.message).toBe('Stopped after 40 steps. Send a new message to continue.');
  bench.script = () => 'Done.';
  await bench.send('Go on');
  expect(bench.endings()).toEqual(['round_limit', 'finished']);
});

test('a hundred calls in one reply do not get round the step budget', async () => {
  const bench = createWorkbench({
    script: () => together(...Array.from({ length: 100 }, (_, n) => use('nudge', { job: `j${n}` }))),
  });
  await bench.send('Nudge them all');
  expect(bench.writes).toHaveLength(39);
  expect(bench.of('tool_step')).toHaveLength(100);
});

test('an answer to a card starts a fresh 40, up to 400 for one message', async () => {
  let calls = 0;
  const bench = createWorkbench({ script: () => (++calls % 15 === 0 ? use('drop', { job: `j${calls}` }) : look('a')) });
  await bench.send('Clean up');
  while (bench.cardHolder()) await bench.decide('approve');
  expect(bench.writes).toHaveLength(13);
  expect(bench.of('run_ended')[0].problem.message).toMatch(/^Stopped after 400 steps/);
});

test('broken JSON, an unknown tool and wrong arguments go back to the model', async () => {
  const calls = [
    { name: 'look', raw: '{"job":' },
    { name: 'fly', input: {} },
    { name: 'look', raw: '' },
  ];
  const bench = createWorkbench({ script: inTurn({ calls }) });
  await bench.send('Look');
  expect(bench.outputs()).toEqual([
    expect.stringContaining('not valid JSON'),
    expect.stringContaining('There is no tool "fly". The tools are look,'),
    expect.stringContaining('job: This is missing'),
  ]);
  expect(bench.endings()).toEqual(['finished']);
});

test('a repeated failing call is pointed out, and then ends the run', async () => {
  const bench = createWorkbench({ script: () => look('missing') });
  await bench.send('Look');
  expect(bench.outputs().map((output) => output.includes('same call'))).toEqual([false, true, true, true]);
  expect(bench.endings()).toEqual(['failed']);
});

test('a read that follows a write waits for it', async () => {
  const bench = createWorkbench({ script: inTurn(together(use('drop', { job: 'a' }), look('a'))) });
  await bench.send('Drop and check');
  expect(bench.of('tool_step')).toEqual([]);
  await bench.decide('approve');
  expect(bench.of('tool_step').map(({ call }) => call.name)).toEqual(['drop', 'look']);
});

test('Stop keeps the text that had arrived', async () => {
  const bench = createWorkbench({
    async script({ signal, onProgress }) {
      onProgress({ text: 'The cause is', reasoning: '' });
      setImmediate(() => bench.runner().stop());
      await once(signal, 'abort');
      throw signal.reason;
    },
  });
  await bench.send('Why?');
  await expect.poll(bench.endings).toEqual(['cancelled']);
  expect(bench.of('model_step')[0].reply.text).toBe('The cause is');
});

test('a run whose step fails because the browser is closing goes on at the next start', async () => {
  const bench = createWorkbench({
    script: inTurn(() => Promise.reject(new Error('The browser is shutting down.')), 'Fine.'),
  });
  await bench.act();
  await bench.type('How is it?');
  bench.runner().wake();
  await expect.poll(() => bench.requests).toHaveLength(1);
  await new Promise(setImmediate);
  await bench.restart({ browser: true });
  expect(bench.endings()).toEqual(['finished']);
});

test('after Stop on a card, every call has a result and the next message is answered', async () => {
  const bench = createWorkbench({ script: inTurn(together(use('drop', { job: 'a' }), look('b'))) });
  await bench.send('Drop it');
  await bench.act((_team, runner) => runner.stop());
  await bench.send('Never mind');
  expect(bench.of('tool_step').map(({ result }) => result.status)).toEqual(['cancelled', 'cancelled']);
  expect(bench.endings()).toEqual(['cancelled', 'finished']);
  expect(bench.writes).toEqual([]);
});

test('a sign-in that expires pauses the run, which then goes on from the same call', async () => {
  const bench = createWorkbench({ script: inTurn(look('a')) });
  bench.person = undefined;
  await bench.send('Look');
  expect(bench.team().work.status).toBe('paused');
  bench.person = 'operator';
  await bench.act(({ lead }) => lead.journal.append({ type: 'run_resumed' }));
  expect(bench.outputs()).toEqual(['a is fine.']);
  expect(bench.requests).toHaveLength(2);
});

test('a write is refused when it cannot be recorded first', async () => {
  const store = ([{ type }]) => {
    if (type !== 'run_started' && type !== 'model_step') throw new Failure('storage', 'History is not being saved.');
  };
  const bench = createWorkbench({ script: () => use('nudge', { job: 'a' }), store });
  await expect(bench.send('Nudge')).rejects.toThrow('History is not being saved.');
  expect(bench.writes).toEqual([]);
});

test('an edited message takes the place of itself and of what followed', async () => {
  const bench = createWorkbench({ script: inTurn('One.', 'Two.', 'Three.') });
  await bench.send('First');
  await bench.send('Secnod');
  await bench.send('Second', { replaces: bench.of('message')[1].seq });
  expect(bench.requests[2].messages.map(({ text }) => text.split('\n').at(-1))).toEqual(['First', 'One.', 'Second']);
});

test('a step that kills every worker ends as interrupted', async () => {
  const bench = createWorkbench({ script: () => 'Never stored.', diesAt: () => bench.requests.length > bench.deaths });
  await bench.send('Hello');
  expect(bench.endings()).toEqual(['interrupted']);
});
