import { type Browser, browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import { installationAt } from '../../settings/installations.ts';
import type { Binding } from '../seat.ts';

// Session storage outlives the worker, and content scripts cannot read it.
export async function issueNonce(binding: Binding): Promise<string> {
  const nonce = crypto.randomUUID();
  await browser.storage.session.set({ [`nonce:${nonce}`]: binding });
  return nonce;
}

/** Any site can frame the panel, so it proves by a single-use nonce that our content script opened it in this tab. */
export function redeemNonce(nonce: string, sender: Browser.runtime.MessageSender | undefined): Promise<Binding> {
  const key = `nonce:${nonce}`;
  return navigator.locks.request(key, async () => {
    const binding = (await browser.storage.session.get(key))[key] as Binding | undefined;
    await browser.storage.session.remove(key);
    const installation = await installationAt(sender?.tab?.url ?? '');
    if (binding && binding.tabId === sender?.tab?.id && binding.installationId === installation?.id) return binding;
    throw new Failure('refused', 'This panel was not opened by Studio Copilot.');
  });
}
