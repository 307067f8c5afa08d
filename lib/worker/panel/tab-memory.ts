import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import type { Owner } from '../../domain/installation.ts';
import type { View } from '../../domain/view.ts';
import type { Binding } from '../console-tab.ts';

/** What the worker remembers of one browser tab on one installation. */
interface TabMemory {
  view: View;
  /** Who was last seen signed in there. */
  owner: Owner;
  panelNonce: string;
  toolbarNonce: string;
}

function keyOf({ tabId, installationId }: Binding, name: keyof TabMemory): string {
  return `tab:${tabId}:${installationId}:${name}`;
}

// Session storage outlives the worker and page loads, and content scripts cannot read it.
export async function recall<Name extends keyof TabMemory>(
  binding: Binding,
  name: Name,
): Promise<TabMemory[Name] | undefined> {
  const key = keyOf(binding, name);
  return (await browser.storage.session.get(key))[key] as TabMemory[Name] | undefined;
}

export function remember<Name extends keyof TabMemory>(
  binding: Binding,
  name: Name,
  value: TabMemory[Name],
): Promise<void> {
  return browser.storage.session.set({ [keyOf(binding, name)]: value });
}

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
