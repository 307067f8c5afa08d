import type { Call, GivenCall, Operations } from '../../catalog/operation.ts';
import { dataOf, patiently } from '../../catalog/pages/follow-pages.ts';
import { Failure, needsSignIn, toProblem } from '../../domain/failure.ts';
import type { Installation, Owner } from '../../domain/installation.ts';
import { type Channel, openChannel } from '../../gate/channel.ts';
import type { Outlet } from '../../gate/outlet.ts';
import { pauseDuties, tellOfSignIn } from '../../store/writes/shift.ts';
import type { Fetch, Reach } from '../../workspace/runs/console-runs.ts';
import { type ConsoleTab, readConsoleTab, requireInstallation, tabPage } from '../console-tab.ts';
import { tabsOf } from '../control/content-script.ts';
import { within } from '../editors/inject.ts';
import { outletFor } from '../outlet.ts';
import { requirePerson, whileAllowed } from '../runs/leave.ts';

const NO_TAB = -1;
const TAB_PATIENCE_MS = 1500;
const LOOK_MS = 4 * 60_000;

const NO_PAGE: ConsoleTab['page'] = {
  ask: () => Promise.reject(new Failure('refused', 'A run that started by itself has no screen.')),
};

/** A tab that has been in the background for long is frozen, and would keep a request waiting until it is opened. */
export async function awakeTabsOf(installation: Installation): Promise<number[]> {
  const asked = (await tabsOf(installation)).map(async (tabId) => {
    const answer = tabPage(tabId, installation)
      .ask('locate', {})
      .catch(() => undefined);
    return (await within(TAB_PATIENCE_MS, answer)) ? [tabId] : [];
  });
  return (await Promise.all(asked)).flat();
}

/**
 * The console as its owner, with no screen. Only the sign-in is read from an open tab, and where each tab has its own,
 * from one that is theirs. Throws `signed_out` or `person_changed` when there is none.
 */
export async function consoleOf(owner: Owner): Promise<ConsoleTab> {
  const { installationId } = owner;
  const [first = NO_TAB, ...others] = await awakeTabsOf(await requireInstallation(installationId));
  const through = async (tabId: number): Promise<ConsoleTab> => {
    const found = await readConsoleTab({ tabId, installationId });
    requirePerson({ owner }, found.identity.person);
    return { ...found, tabId: NO_TAB, page: NO_PAGE };
  };
  return others.reduce(
    (tried, tabId) => tried.catch((error) => (needsSignIn(toProblem(error)) ? through(tabId) : Promise.reject(error))),
    through(first),
  );
}

/** The same, but a missing sign-in also pauses the owner's duties and gives them one notice. */
export async function consoleOrPause(owner: Owner): Promise<ConsoleTab> {
  try {
    return await consoleOf(owner);
  } catch (error) {
    if (needsSignIn(toProblem(error))) {
      await pauseDuties(owner, 'sign_in');
      await tellOfSignIn(owner);
    }
    throw error;
  }
}

/** A console for code to read with no conversation. Whatever it gives has been redacted. */
export interface UnattendedReach extends Reach {
  operations: Operations;
  channel: Pick<Channel, 'read' | 'readBack'>;
  outlet: Outlet;
  signal: AbortSignal;
  /** Refuses a call that is not a read. */
  check(given: GivenCall): Promise<Call>;
  fetch: Fetch;
}

export async function reachUnattended(owner: Owner): Promise<UnattendedReach> {
  const { session, page, identity } = await consoleOrPause(owner);
  const { project, installationId } = owner;
  const operations = session.connect({ project, role: identity.role, page });
  const connection = whileAllowed({ ...operations, side: 'own' }, () => requireInstallation(installationId));
  const outlet = outletFor('', session);
  const signal = AbortSignal.timeout(LOOK_MS);
  const { read, readBack } = openChannel({ connections: [connection], outlet, owner }, signal);
  const check = (given: GivenCall): Promise<Call> => operations.prepare(given, 'read', signal);
  const fetch: Fetch = async (given) => {
    const call = await check(given);
    return dataOf(await patiently(read)(call.effect), call);
  };
  return { session, project, operations, channel: { read, readBack }, outlet, signal, check, fetch };
}
