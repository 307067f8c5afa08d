import { signal } from '@preact/signals';
import { browser } from 'wxt/browser';
import { onPolicyChange, type Policy, readPolicy } from '../../settings/policy.ts';
import { askWorker } from './ask-worker.ts';
import { useLiveQuery } from './use-live-query.ts';

// Dexie follows its own tables, but knows nothing of policy and site access.
const outsideChanges = signal(0);
const noteChange = (): void => void outsideChanges.value++;
onPolicyChange(noteChange);
browser.permissions.onAdded.addListener(noteChange);
browser.permissions.onRemoved.addListener(noteChange);

/** A live query that also follows policy and site access. It must start its store reads before any other `await`. */
export function useSettings<Value>(query: () => Promise<Value>, ...inputs: unknown[]): Value | undefined {
  return useLiveQuery(query, [outsideChanges.value, ...inputs]);
}

export function usePolicy(): Policy | undefined {
  return useSettings(readPolicy);
}

/** Waits for a change to be stored, then has open consoles follow it. */
export async function applied(change: Promise<unknown>): Promise<void> {
  await change;
  await askWorker({ type: 'settings_changed' });
}
