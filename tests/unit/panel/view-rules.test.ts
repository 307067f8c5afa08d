import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLOSED, layoutAfter } from '../../../lib/worker/panel/views.ts';

const reading = (conversationId, tabs = ['a', 'b', 'c']) => ({
  view: { open: true, history: false, conversationId },
  tabs,
});
const after = (layout, ...actions) =>
  actions.reduce((before, action) => {
    const [kind, conversationId] = action.split(' ');
    return layoutAfter(before, { kind, conversationId });
  }, layout);

test('Copilot opens an empty conversation, and closes the panel when pressed again before anything is sent', () => {
  expect(after({ view: CLOSED, tabs: [] }, 'copilot')).toEqual(reading(undefined, []));
  expect(after({ view: CLOSED, tabs: [] }, 'copilot', 'copilot').view.open).toBe(false);
});

test('Copilot and New conversation both leave a conversation for an empty one, which has no tab', () => {
  for (const action of ['copilot', 'new']) expect(after(reading('b'), action)).toEqual(reading(undefined));
});

test('a first message gives its conversation a tab at the end, and later ones move nothing', () => {
  expect(after(reading(undefined), 'sent d')).toEqual(reading('d', ['a', 'b', 'c', 'd']));
  expect(after(reading('a'), 'sent a')).toEqual(reading('a'));
});

test('a message that is stored late does not pull the reader back from another conversation', () => {
  expect(after(reading('a'), 'sent d')).toEqual(reading('a', ['a', 'b', 'c', 'd']));
});

test('a tab shows its conversation, and closes the panel when it is already shown', () => {
  expect(after(reading('a'), 'pick_tab b')).toEqual(reading('b'));
  expect(after(reading('a'), 'pick_tab a').view.open).toBe(false);
  expect(after(reading('a'), 'history', 'pick_tab a')).toEqual(reading('a'));
});

test('toggling comes back to the conversation that was open, and opening never closes', () => {
  expect(after(reading('b'), 'toggle').view.open).toBe(false);
  expect(after(reading('b'), 'toggle', 'toggle')).toEqual(reading('b'));
  expect(after(reading('b'), 'close', 'open', 'open')).toEqual(reading('b'));
});

test('closing the tab being read moves to its right, or to its left when there is none', () => {
  expect(after(reading('b'), 'close_tab b')).toEqual(reading('c', ['a', 'c']));
  expect(after(reading('c'), 'close_tab c')).toEqual(reading('b', ['a', 'b']));
});

test('closing another tab takes that tab away and nothing else', () => {
  expect(after(reading('b'), 'close_tab a')).toEqual(reading('b', ['b', 'c']));
});

test('closing the last tab closes the panel, and closing a tab never opens it', () => {
  expect(after(reading('a', ['a']), 'close_tab a')).toEqual({ view: CLOSED, tabs: [] });
  expect(after(reading('a'), 'close', 'close_tab a').view.open).toBe(false);
});

test('the history brings a closed tab back at the end of the row, and leaves an open one in its place', () => {
  expect(after(reading('b'), 'close_tab a', 'history', 'show a')).toEqual(reading('a', ['b', 'c', 'a']));
  expect(after(reading('b'), 'history', 'show a')).toEqual(reading('a'));
});

test('no conversation ever has two tabs, and a closed panel never reopens on the history by a key', async () => {
  const action = fc
    .tuple(
      fc.constantFrom('toggle', 'open', 'close', 'copilot', 'new', 'history', 'show', 'pick_tab', 'close_tab', 'sent'),
      fc.constantFrom('a', 'b', 'd'),
    )
    .map((parts) => parts.join(' '));
  const property = fc.property(fc.array(action), (actions) => {
    const { tabs, view } = after(reading('a'), ...actions, 'close', 'toggle');
    expect([new Set(tabs).size, view.open, view.history]).toEqual([tabs.length, true, false]);
  });
  await fc.assert(property, { seed: 1 });
});
