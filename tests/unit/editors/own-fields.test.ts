import { expect, test } from 'vitest';
import { mutateAgent, mutateWorkflow } from '../../../bridge/mutate.ts';

const ask = { id: 'ask', type: 'agent', name: 'Ask', agent: 'helper', prompt: 'Hi', retries: 3 };
const update = (before, step) =>
  mutateWorkflow({ trigger: { type: 'manual' }, steps: [before] }, { type: 'updateStep', stepId: before.id, step })
    .steps[0];

test("setModel keeps the console's own fields, and clears an override that it leaves out", () => {
  const draft = { model: { preset: 'deep', override: 'base-8b', temperature: 0 } };
  const { model } = mutateAgent(draft, { type: 'setModel', model: { preset: 'quick' } });
  expect(model).toEqual({ preset: 'quick', temperature: 0 });
});

test("setTrigger keeps the console's own fields, and drops those of the type before", () => {
  const draft = { trigger: { type: 'schedule', cron: '0 8 * * *', paused: true }, steps: [] };
  const { trigger } = mutateWorkflow(draft, { type: 'setTrigger', trigger: { type: 'webhook', path: '/in' } });
  expect(trigger).toEqual({ type: 'webhook', path: '/in', paused: true });
});

test("updateStep keeps the console's own fields, and drops those of the type before", () => {
  expect(update(ask, { type: 'agent', name: 'Ask', agent: 'helper', prompt: 'Bye' })).toEqual({
    ...ask,
    prompt: 'Bye',
  });
  const loop = { type: 'loop', name: 'Each', over: '{{trigger.rows}}' };
  expect(update(ask, loop)).toEqual({ ...loop, id: 'ask', steps: [], retries: 3 });
});

test("a lane's own fields follow it when it is moved or reworded", () => {
  const lanes = ['a', 'b', 'c'].map((when) => ({ when, label: when, steps: when === 'a' ? [ask] : [] }));
  const branch = { id: 'route', type: 'branch', name: 'Route', lanes, collapsed: true };
  const wanted = ['b', 'a', 'reworded', 'new'].map((when) => ({ when }));
  expect(update(branch, { type: 'branch', name: 'Route', lanes: wanted })).toEqual({
    ...branch,
    lanes: [lanes[1], lanes[0], { ...lanes[2], when: 'reworded' }, { when: 'new', steps: [] }],
  });
});
