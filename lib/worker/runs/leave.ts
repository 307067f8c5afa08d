import type { Connection } from '../../domain/effect.ts';
import { Failure, needsSignIn, toProblem } from '../../domain/failure.ts';
import type { Run } from '../../domain/run.ts';
import { rememberPerson } from '../../settings/installations.ts';
import { listProviders } from '../../settings/providers.ts';
import { readSettings } from '../../settings/settings.ts';
import { readDuty, unattendedTokensSince } from '../../store/shift.ts';
import { type ConsoleTab, requireInstallation } from '../console-tab.ts';

/** Throws why this run has lost its leave: the switch, policy, its site or its provider. */
export async function requireSwitchedOn({ owner, duty, settings: { provider } }: Run): Promise<void> {
  const [providers] = await Promise.all([listProviders(), requireInstallation(owner.installationId)]);
  const paused = duty && (await readDuty(duty.id))?.paused;
  if (paused === 'policy')
    throw new Failure('turned_off_by_policy', 'Your organization has turned off what began this run.');
  if (!provider || providers.some(({ id, baseUrl }) => id === provider.id && baseUrl === provider.baseUrl)) return;
  throw new Failure('no_model', `The model provider ${provider.name} has been removed, or its address has changed.`);
}

/** Runs that start by themselves share one allowance a day. */
export async function requireDailyTokens(): Promise<void> {
  const midnight = new Date().setHours(0, 0, 0, 0);
  const [{ dailyTokenLimit }, used] = await Promise.all([readSettings(), unattendedTokensSince(midnight)]);
  if (used < dailyTokenLimit) return;
  const limit = dailyTokenLimit.toLocaleString('en');
  throw new Failure('refused', `Runs that start by themselves have used their ${limit} tokens for today.`);
}

export function requirePerson({ owner }: Pick<Run, 'owner'>, person: string): void {
  if (person === owner.person) return;
  throw new Failure('person_changed', `Someone else is signed in. Sign in again as ${owner.person}.`);
}

/** One step can make many requests, such as a card's writes or a list's pages, so each is checked. */
export function whileAllowed(connection: Connection, requireLeave: () => Promise<unknown>): Connection {
  return {
    ...connection,
    async send(effect, signal, ...rest) {
      await requireLeave();
      signal.throwIfAborted();
      return connection.send(effect, signal, ...rest);
    },
  };
}

/**
 * Gives the check that comes before each of a run's steps. Another person brings other credentials, and reading those
 * costs no request, so the console is asked who is signed in only when they have changed.
 */
export async function leaveFor(run: Run, { session }: ConsoleTab): Promise<() => Promise<void>> {
  const readCredentials = (): Promise<string> => session.credentialValues().then(String, () => '');
  let known = await readCredentials();
  return async () => {
    const [credentials] = await Promise.all([readCredentials(), requireSwitchedOn(run)]);
    if (credentials === known) return;
    // A console that is down is the step's to report.
    const identity = await session.identify().catch((error) => {
      if (needsSignIn(toProblem(error))) throw error;
    });
    if (!identity) return;
    await rememberPerson(run.owner.installationId, identity.person);
    requirePerson(run, identity.person);
    known = credentials;
  };
}
