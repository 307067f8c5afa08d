import { expect, test } from 'vitest';
import { overallStatus } from '../../../lib/domain/work/work.ts';
import { together } from '../../support/scripted-model.ts';
import { createWorkbench, inTurn, use } from '../../support/workbench.ts';

const isSubAgent = ({ messages }) => messages[1]?.text.includes('You are a sub-agent');
const cast = (lead, subAgent) => (request) => (isSubAgent(request) ? subAgent(request) : lead(request));
const delegate = (task, background) => use('delegate', { task, background });

test('sub-agents work side by side in contexts of their own, and report back', async () => {
  const bothAsked = Promise.withResolvers();
  const subAgent = async ({ messages }) => {
    if (bench.requests.filter(isSubAgent).length === 2) bothAsked.resolve();
    await bothAsked.promise;
    return `Did ${messages[0].text.split('\n').at(-1)}`;
  };
  const bench = createWorkbench({ script: cast(inTurn(together(delegate('one'), delegate('two'))), subAgent) });
  await bench.send('A private remark');
  expect(bench.outputs().sort()).toEqual(['Did one', 'Did two']);
  expect(JSON.stringify(bench.requests.filter(isSubAgent))).not.toContain('private');
  const [lead, ...others] = bench.of('run_started').map(({ run }) => run);
  expect(others.map(({ parentRunId }) => parentRunId)).toEqual([lead.id, lead.id]);
});

test('a background job lets its parent go on, and the run ends only after its report', async () => {
  const bench = createWorkbench({
    script: cast(inTurn(delegate('drop a', true), 'Started.'), inTurn(use('drop', { job: 'a' }), 'Dropped a.')),
  });
  await bench.send('Go');
  expect([bench.endings(), overallStatus(bench.team().work)]).toEqual([[], 'waiting']);
  await bench.decide('approve');
  expect(bench.requests.at(-1).messages.at(-1).text).toContain('Dropped a.');
  expect(bench.endings()).toEqual(['finished']);
});

test('delegating does not get round a card, and a rejection ends the whole run', async () => {
  const bench = createWorkbench({
    script: cast(
      () => together(delegate('one'), delegate('two')),
      () => use('drop', { job: 'a' }),
    ),
  });
  await bench.send('Go');
  await bench.decide('reject');
  expect(bench.writes).toEqual([]);
  expect(bench.of('run_ended').map(({ ending }) => ending)).toEqual(['cancelled', 'cancelled', 'cancelled']);
});

test('delegating does not get round plan mode, the guard or an empty chair', async () => {
  const script = (...before) =>
    cast(inTurn(...before, delegate('nudge')), inTurn(use('set_goal', { objective: 'x' }), use('nudge', { job: 'a' })));
  const planning = createWorkbench({ script: script() });
  await planning.send('/plan tidy');
  expect(planning.outputs().slice(0, 2)).toEqual([
    expect.stringContaining('no tool "set_goal"'),
    expect.stringContaining('approved the plan'),
  ]);
  const away = createWorkbench({ script: script('Next round.') });
  await away.send('/goal tidy');
  expect([planning.writes, away.writes, away.of('card_raised').length]).toEqual([[], [], 1]);
});

test('depth and number are limited', async () => {
  const bench = createWorkbench({
    script: cast(inTurn(together(delegate('1'), delegate('2'), delegate('3'))), () => 'Done.'),
    settings: { subAgentLimit: 2 },
  });
  await bench.send('Go');
  expect(bench.outputs()).toContain('The limit of 2 sub-agents is reached. Do this yourself.');
  expect(bench.requests.filter(isSubAgent).map(({ tools }) => tools.includes('delegate'))).toEqual([false, false]);
});

test("sub-agents spend their parent's budget", async () => {
  const many = together(...Array.from({ length: 16 }, (_, n) => delegate(`task ${n}`)));
  const bench = createWorkbench({
    script: cast(inTurn(many), () => use('look', { job: 'a' })),
    settings: { subAgentLimit: 16 },
  });
  await bench.send('Go');
  expect(bench.requests.length).toBeLessThan(220);
  expect(bench.endings()).toEqual(['round_limit']);
});

test('Stop ends them all', async () => {
  const bench = createWorkbench({
    script: cast(inTurn(delegate('one', true), delegate('two')), () => use('drop', { job: 'a' })),
  });
  await bench.send('Go');
  await bench.act((_team, runner) => runner.stop());
  expect(bench.of('run_ended')).toHaveLength(3);
  expect(bench.team().work).toMatchObject({ status: 'cancelled', subAgents: {} });
});
