import { Failure } from '../domain/failure.ts';
import { managedFields } from './installations.ts';
import { readPolicy } from './policy.ts';
import { readSettings } from './settings.ts';

/** Why the copilot may not run at this address, whatever the installation's own switch says. */
export async function turnedOffAt(address: string): Promise<Failure | undefined> {
  const [{ enabled }, policy] = await Promise.all([readSettings(), readPolicy()]);
  const [problem] = policy.problems;
  if (problem) {
    return new Failure(
      'turned_off_by_policy',
      `Your organization's policy has an error, so the copilot is off. ${problem}`,
    );
  }
  if (policy.settings.enabled === false) {
    return new Failure(
      'turned_off_by_policy',
      "Your organization's policy keeps the copilot off on every site. Your conversations are kept.",
    );
  }
  if (managedFields(policy, address).enabled === false) {
    return new Failure('turned_off_by_policy', 'Your organization does not allow the copilot on this site.');
  }
  return enabled ? undefined : new Failure('turned_off', 'The copilot is turned off in Settings.');
}

export async function requireTurnedOn(address: string): Promise<void> {
  const failure = await turnedOffAt(address);
  if (failure) throw failure;
}
