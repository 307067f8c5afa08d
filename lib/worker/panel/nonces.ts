import { Failure } from '../../domain/failure.ts';
import type { Binding } from '../seat.ts';
import { recall, remember } from './tab-memory.ts';

export type FrameRole = 'panel' | 'toolbar';

export async function issueNonce(binding: Binding, frame: FrameRole): Promise<string> {
  const nonce = crypto.randomUUID();
  await remember(binding, `${frame}Nonce`, nonce);
  return nonce;
}

/**
 * Any site can frame the panel, so it proves by a single-use nonce that our content script opened it in this tab.
 * The right nonce is traded for the next one, and a wrong one changes nothing.
 */
export function redeemNonce(binding: Binding, frame: FrameRole, nonce: string): Promise<string> {
  return navigator.locks.request(`nonce:${binding.tabId}`, async () => {
    if (nonce === (await recall(binding, `${frame}Nonce`))) return issueNonce(binding, frame);
    throw new Failure('refused', 'This panel was not opened by Studio Copilot.');
  });
}
