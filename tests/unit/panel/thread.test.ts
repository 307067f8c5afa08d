import { expect, test } from 'vitest';
import { duration, entriesOf } from '../../../lib/ui/panel/thread/entries.ts';
import { groupRuns } from '../../../lib/ui/panel/thread/runs.ts';
import { callOf, ended, message, numbered, said, started, step, turn } from '../../support/events.ts';

const [one, two] = [callOf('one'), callOf('two')];
const card = { type: 'card_raised', card: { id: 'card', items: [{ callId: 'one', effect: { title: 'Delete it' } }] } };
const answer = (decision) => ({ type: 'card_answered', answer: { cardId: 'card', decisions: { one: decision } } });
const entries = (...bodies) => entriesOf(numbered([started('run'), message('Why?'), ...bodies])).slice(1);
const outline = (...bodies) => entries(...bodies).map(({ kind, items }) => items?.map((item) => item.kind) ?? kind);

test('reasoning and steps share one work box, and the reply stands outside it', () => {
  const rounds = [said('', [one], 'Hm'), step(one, '{}'), said('', [two]), step(two, '{}'), said('Because'), ended()];
  expect(outline(...rounds)).toEqual([['reasoning', 'step', 'step'], 'reply', 'ending']);
});

test('a call with no result yet is a running step, and none is left running once the run has ended', () => {
  expect(outline(said('', [one, two]), step(one, '{}'))).toEqual([['step', 'running']]);
  expect(outline(said('', [one]), ended('interrupted'))).toEqual(['ending']);
});

test('a call that has a card is not repeated on the rail, and its answer leaves a receipt', () => {
  expect(entries(said('', [one]), card)).toEqual([{ kind: 'card', card: card.card, calls: [one] }]);
  const rejected = [answer({ kind: 'reject' }), step(one, '', { status: 'rejected' }), ended('cancelled')];
  expect(entries(said('', [one]), card, ...rejected)).toMatchObject([{ kind: 'receipt' }, { rejected: true }]);
});

test('a second card shows the call as the person edited it', () => {
  const [{ calls }] = entries(said('', [one]), card, answer({ kind: 'edit', arguments: '{"n":2}' }), card);
  expect(calls[0].arguments).toBe('{"n":2}');
});

test('a pause shows only until the run goes on', () => {
  const pause = { type: 'run_paused', problem: { cause: 'signed_out', message: 'Sign in' } };
  expect(outline(said('', [one]), pause)).toEqual(['paused']);
  expect(outline(said('', [one]), pause, { type: 'run_resumed' })).toEqual([['running']]);
});

test('an edit replaces its own run and those after it, and no earlier one', () => {
  const earlier = [...turn('a', '1', '1'), ...turn('b', '2', '2'), ...turn('c', '3', '3')];
  const runs = groupRuns(numbered([...earlier, started('d'), message('2 again', { replaces: 5 })]));
  expect(runs.map(({ replaced }) => replaced)).toEqual([false, true, true, false]);
});

test('a new event leaves every other run the same object', () => {
  const events = numbered([...turn('a', '1', '1'), ...turn('b', '2', '2')]);
  const before = groupRuns(events.slice(0, -1));
  expect(groupRuns(events, before).map((run, index) => run === before[index])).toEqual([true, false]);
});

test("a sub-agent's events stay out of the thread", () => {
  const events = numbered([started('a'), { ...started('child'), agentId: 'child' }]);
  expect(groupRuns(events).map(({ id }) => id)).toEqual(['a']);
});

test('a duration reads in the unit that suits it', () => {
  expect([120, 1_250, 59_990, 125_000].map(duration)).toEqual(['120 ms', '1.3 s', '1 min 0 s', '2 min 5 s']);
});
