import { signal } from '@preact/signals';
import { Dexie } from 'dexie';
import { Lock } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { browser } from 'wxt/browser';
import { peopleLastSeen } from '../../settings/installations.ts';
import { onPolicyChange, type Policy, readPolicy } from '../../settings/policy.ts';
import { askWorker } from './ask-worker.ts';
import { useLiveQuery } from './use-live-query.ts';

export function ManagedMark(): JSX.Element {
  return (
    <span class="badge">
      <Lock />
      Set by your organization
    </span>
  );
}

// A live query knows nothing of policy and site access, and loses track of what it reads after waiting for them.
export const outsideChanges = signal(0);
const noteChange = (): void => void outsideChanges.value++;
onPolicyChange(noteChange);
Dexie.on('storagemutated', (parts) => {
  if (Object.keys(parts).some((part) => /\/(settings|installations|keys)\//.test(part))) noteChange();
});
browser.permissions.onAdded.addListener(noteChange);
browser.permissions.onRemoved.addListener(noteChange);

/** A live query that also follows settings, policy and site access. */
export function useSettings<Value>(query: () => Promise<Value>, ...inputs: unknown[]): Value | undefined {
  return useLiveQuery(query, [outsideChanges.value, ...inputs]);
}

/** A query about each console's own person. It waits until the consoles have said who that is now. */
export function useSignedIn<Value>(
  query: (people: Map<string, string>) => Promise<Value>,
  ...inputs: unknown[]
): Value | undefined {
  const [isChecked, setChecked] = useState(false);
  useEffect(() => void askWorker({ type: 'check_people' }).finally(() => setChecked(true)), []);
  return useSettings(async () => (isChecked ? query(await peopleLastSeen()) : undefined), isChecked, ...inputs);
}

export function usePolicy(): Policy | undefined {
  return useSettings(readPolicy);
}

/** Waits for a change to be stored, then has open consoles follow it. */
export async function applied(change: Promise<unknown>): Promise<void> {
  await change;
  await askWorker({ type: 'settings_changed' });
}
