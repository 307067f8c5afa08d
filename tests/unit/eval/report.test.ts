import { expect, test } from 'vitest';
import { report } from '../../eval/report.ts';

const step = (inputTokens, cacheReadTokens, { estimated = false, agentId } = {}) => ({
  type: 'model_step',
  agentId,
  reply: { usage: { inputTokens, cacheReadTokens, outputTokens: 10, estimated } },
});
const row = (id, heldOut, missed, events) => ({
  task: { id, heldOut, set: heldOut ? 'held-out' : 'tuning', kind: 'find', console: 'studio' },
  result: { status: 'finished', missed, events, durationMs: 4000, model: 'small', build: 'a1' },
});

test('held-out tasks are scored apart, and the report keeps why they failed to itself', () => {
  const text = report([
    row('a', false, [], [step(100, 0), step(200, 100)]),
    row('b', false, ['gives the count'], []),
    row('c', true, ['names the day'], []),
    { task: { id: 'd' } },
  ]);
  expect(text).toContain('Results for 3 of 4 tasks');
  expect(text).toMatch(
    /tuning: 1\/2 passed.*pass +a +2 model calls, 300 tokens in, 20 out, 4 s.*gives the count.*held-out: 0\/1/s,
  );
  expect(text).not.toContain('names the day');
});

test("reuse is a request's cached tokens over the same agent's prompt before it", () => {
  const events = [step(1000, 0), step(50, 0, { agentId: 'sub' }), step(2000, 1020), step(3000, 1000)];
  expect(report([row('a', false, [], events)])).toContain('mean 75.0%, lowest 50.0%; 1 of 2 requests');
});

test('estimated tokens are marked, and give no figure for reuse', () => {
  const text = report([row('a', false, [], [step(100, 0, { estimated: true }), step(200, 0, { estimated: true })])]);
  expect(text).toMatch(/~300 tokens in.*counted no cached tokens/s);
});

test('the totals leave the wordings out, and count failures by how they came about', () => {
  const as = ({ task, result }, taskFields, resultFields) => ({
    task: { ...task, ...taskFields },
    result: { ...result, ...resultFields },
  });
  const read = { type: 'tool_step', result: { status: 'done' } };
  const text = report([
    as(row('a', false, [], []), { kind: 'diagnose' }),
    as(row('b', true, ['names it'], [read]), { kind: 'stuck' }),
    as(row('c', false, ['finishes'], []), {}, { status: 'out_of_time' }),
    row('d', false, ['names it'], []),
    as(row('e', false, ['names it'], []), { kind: 'diagnose', set: 'wordings' }),
  ]);
  expect(text).toMatch(/wordings: 0\/1.*All: 1\/4 .*Tuning: 1\/3 .*Held out: 0\/1 .*Diagnoses: 1\/2 /s);
  expect(text).toContain(
    'Failures:\n  1 read, but answered wrongly (stuck 1)\n  1 ran out of time (find 1)\n  1 called no tool (find 1)\n',
  );
});
