import { browser } from 'wxt/browser';
import type { Owner } from '../../domain/installation.ts';
import type { View } from '../../domain/view.ts';
import type { Binding } from '../seat.ts';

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
