import { afterEach, expect, test, vi } from 'vitest';
import { findEditables } from '../../../lib/page/bridge/placement.ts';

vi.mock('../../../lib/page/forms/controls.ts', () => ({ hasForm: () => true }));
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test.each([
  ['an editor that connects just after drawing its fields is not taken for a form', 'agent', { editor: 'agent' }],
  ['fields that no editor claims are a form', null, { form: true }],
])('%s', async (_name, kind, expected) => {
  vi.useFakeTimers();
  let connected = null;
  vi.stubGlobal('document', {
    documentElement: { getAttribute: () => connected },
    getElementsByTagName: () => [],
  });
  const found = findEditables(true);
  setTimeout(() => {
    connected = kind;
  }, 50);
  await vi.runAllTimersAsync();
  expect(await found).toEqual(expected);
});
