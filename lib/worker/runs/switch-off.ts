import { liveQuery } from 'dexie';
import { browser } from 'wxt/browser';
import { isUnderway } from '../../domain/conversation.ts';
import { Failure, isSwitchedOff, needsSignIn, toProblem } from '../../domain/failure.ts';
import type { Run } from '../../domain/run.ts';
import { onPolicyChange } from '../../settings/policy.ts';
import { matchPattern } from '../../settings/site-access.ts';
import { database } from '../../store/database.ts';
import { conversationsWithStatus, findEventBefore } from '../../store/reads.ts';
import { readConsoleTab } from '../console-tab.ts';
import { syncPages } from '../panel/pages.ts';
import { requirePerson, requireSwitchedOn } from './leave.ts';
import { pauseRun, stopRun } from './scheduler.ts';

/** Puts each run that has not ended to `check`, whether it works, sleeps or waits, and halts those that fail it. */
async function haltUnless(check: (run: Run) => Promise<void>): Promise<void> {
  const conversations = await conversationsWithStatus('going', 'waiting', 'paused');
  const checks = conversations.filter(isUnderway).map(async ({ id, eventCount }) => {
    const start = await findEventBefore(id, eventCount, ({ type, agentId }) => type === 'run_started' && !agentId);
    if (start?.type !== 'run_started') return;
    const problem = await check(start.run).then(() => undefined, toProblem);
    if (problem && isSwitchedOff(problem)) await stopRun(id, 'cancelled', problem);
    else if (problem && needsSignIn(problem)) await pauseRun(id, problem);
  });
  await Promise.all(checks.map((one) => one.catch(console.error)));
}

/** Each run is checked in its own tab, since a console that keeps its token in the page can have a person in each. */
export function pauseRunsOfOthers(installationId: string, signedIn: string): Promise<void> {
  return haltUnless(async (run) => {
    if (run.owner.installationId !== installationId || run.owner.person === signedIn) return;
    const consoleTab = await readConsoleTab({ tabId: run.tabId, installationId }).catch(() => undefined);
    requirePerson(run, consoleTab?.identity.person ?? signedIn);
  });
}

async function stopForRevoked(origins: string[]): Promise<void> {
  await haltUnless(async (run) => {
    const { provider } = run.settings;
    await requireSwitchedOn(run);
    if (!provider || !origins.includes(matchPattern(provider.baseUrl))) return;
    throw new Failure('no_model', `The browser no longer lets the copilot reach the model provider ${provider.name}.`);
  });
  await syncPages();
}

/** A run checks its leave before each request. This reaches those that are in mid-request, asleep or waiting. */
export function followSwitches(): void {
  const stopDisallowed = (): void => void haltUnless(requireSwitchedOn);
  const switches = () =>
    Promise.all([database.installations.toArray(), database.settings.bulkGet(['enabled', 'providers'])]);
  liveQuery(switches).subscribe(stopDisallowed);
  onPolicyChange(stopDisallowed);
  browser.permissions.onRemoved.addListener(({ origins = [] }) => void stopForRevoked(origins));
}
