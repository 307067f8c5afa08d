import { browser } from 'wxt/browser';
import type { OpenEditor } from '../../domain/editor.ts';

const keyOf = (tabId: number): string => `allow-edits:${tabId}`;

/** One entry a tab, so the next sitting takes the place of the last. Neither page nor content script can reach it. */
export function setAllowEdits(tabId: number, sitting: string, on: boolean): Promise<void> {
  return browser.storage.session.set({ [keyOf(tabId)]: { sitting, on } });
}

export async function allowsEdits(tabId: number, { kind, sitting, published }: OpenEditor): Promise<boolean> {
  const key = keyOf(tabId);
  const stored = (await browser.storage.session.get(key))[key] as { sitting: string; on: boolean } | undefined;
  if (stored?.sitting === sitting) return stored.on;
  // Stored, so that the switch still tells the truth after the person publishes.
  const on = kind === 'workflow' && !published;
  await setAllowEdits(tabId, sitting, on);
  return on;
}
