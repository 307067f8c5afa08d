import 'fake-indexeddb/auto';
import { beforeAll, expect, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { consoleIn } from '../../../lib/worker/panel/pages.ts';
import { issueNonce, redeemNonce } from '../../../lib/worker/panel/tab-memory.ts';

vi.mock('wxt/browser', () => ({ browser: fakeBrowser }));
vi.mock('../../../lib/settings/installations.ts', () => ({
  installationAt: async (url) => ({ id: new URL(url).origin }),
}));

const binding = { tabId: 1, installationId: 'https://console.test' };
beforeAll(() => fakeBrowser.reset());

test('a nonce binds once, and is traded for the next', async () => {
  const nonce = await issueNonce(binding, 'panel');
  const [first, second] = await Promise.allSettled([1, 2].map(() => redeemNonce(binding, 'panel', nonce)));
  expect(second.status).toBe('rejected');
  expect(await redeemNonce(binding, 'panel', first.value)).not.toBe(first.value);
});

test('a nonce is no use in another tab, installation or frame, and trying does not spend it', async () => {
  const nonce = await issueNonce(binding, 'panel');
  const tries = [
    redeemNonce({ ...binding, tabId: 2 }, 'panel', nonce),
    redeemNonce({ ...binding, installationId: 'https://other.test' }, 'panel', nonce),
    redeemNonce(binding, 'toolbar', nonce),
    redeemNonce(binding, 'panel', 'wrong'),
  ];
  expect((await Promise.allSettled(tries)).map(({ status }) => status)).not.toContain('fulfilled');
  expect(await redeemNonce(binding, 'panel', nonce)).toBeTypeOf('string');
});

test('private and container tabs get no panel', async () => {
  const tab = { id: 1, url: 'https://console.test/runs' };
  expect((await consoleIn({ ...tab, cookieStoreId: 'firefox-default' })).binding).toEqual(binding);
  expect(await consoleIn({ ...tab, incognito: true })).toBeUndefined();
  expect(await consoleIn({ ...tab, cookieStoreId: 'firefox-container-1' })).toBeUndefined();
});
