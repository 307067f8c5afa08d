import { browser } from 'wxt/browser';
import type { ConsoleFacts } from '../../connections/integrations.ts';
import { isUnderway } from '../../domain/conversation.ts';
import { toProblem } from '../../domain/failure.ts';
import { type Installation, type Owner, ownerKey } from '../../domain/installation.ts';
import type { Pointer } from '../../domain/page-messages.ts';
import type { PanelStatus } from '../../domain/panel-messages.ts';
import type { Starter } from '../../domain/starter.ts';
import type { ViewAction } from '../../domain/view.ts';
import { commandsFor, HANDOVER } from '../../domain/work/commands.ts';
import { readInstallation } from '../../settings/installations.ts';
import { runSettingsFor } from '../../settings/run-settings.ts';
import { conversationsWithStatus } from '../../store/reads.ts';
import { canCheckHealth } from '../../workspace/runs/health-checks.ts';
import { namesRun } from '../../workspace/runs/unprofiled.ts';
import { type Binding, placeOf, readConsoleTab } from '../console-tab.ts';
import { within } from '../editors/inject.ts';
import { resumeRun } from '../runs/start-run.ts';
import { pauseRunsOfOthers } from '../runs/switch-off.ts';
import { lookForSignIn } from '../shift/clock.ts';
import { isWorkspaceOn } from '../workspace/open.ts';
import { type EnabledTab, tellFrames } from './pages.ts';
import { recall, remember } from './tab-memory.ts';

/** A console that is slow to answer does not keep the person from their history. */
const PATIENCE_MS = 2000;

async function resumePausedRuns(binding: Binding, owner: Owner): Promise<void> {
  const paused = (await conversationsWithStatus('paused')).filter(
    (one) => one.ownerKey === ownerKey(owner) && isUnderway(one),
  );
  // One that cannot go on stays paused, with its button.
  await Promise.allSettled(paused.map(({ id }) => resumeRun(binding, id)));
}

/** A sign-in in one window holds in all, and the others get no sign of it from their own pages. */
async function noteOwner(binding: Binding, owner: Owner): Promise<void> {
  const { installationId, person } = owner;
  const before = await recall(binding, 'owner');
  await remember(binding, 'owner', owner);
  if (before?.person === person) return;
  tellFrames({ signedIn: { installationId, person } });
  void pauseRunsOfOthers(installationId, person);
}

/** For a screen that has none of its own. */
function generalStarters(session: ConsoleFacts, { open }: Pointer): Starter[] {
  const starters: (Starter | false)[] = [
    !session.profile?.screens.length && namesRun(session, open) && { question: 'Why did this fail?', step: 'diagnose' },
    { question: 'What can you do on this console?' },
    canCheckHealth(session)
      ? { question: 'What is wrong right now?', step: 'check_health' }
      : { question: 'Has anything failed today?' },
  ];
  return starters.filter((starter) => starter !== false);
}

/** Who is signed in and whether a run could start. Finding a person back lets their paused runs go on. */
export async function panelStatus(binding: Binding, known: Installation): Promise<PanelStatus> {
  const status: PanelStatus = { installation: (await readInstallation(known.id)) ?? known };
  try {
    const consoleTab = await readConsoleTab(binding);
    const { owner, starters, pointer } = await placeOf(consoleTab);
    const { notice } = consoleTab.session;
    if (notice !== status.installation.dismissedNotice) status.notice = notice;
    Object.assign(status, {
      owner,
      starters: starters.length > 0 ? starters : generalStarters(consoleTab.session, pointer),
      screens: consoleTab.session.profile?.screens,
      takesFiles: await isWorkspaceOn(consoleTab),
    });
    await noteOwner(binding, owner);
    lookForSignIn(owner.installationId).catch(console.error);
    // What is left if the next line finds no model.
    status.commands = [HANDOVER];
    const { harness } = await runSettingsFor(status.installation);
    Object.assign(status, { commands: harness && commandsFor(harness), steers: harness?.whileWorking === 'steer' });
    void resumePausedRuns(binding, owner);
  } catch (error) {
    status.problem = toProblem(error);
  }
  return status;
}

/** Before stored conversations come on screen, the console is asked whether they are still this person's. */
export async function confirmPerson({ binding, installation }: EnabledTab, { kind }: ViewAction): Promise<void> {
  if (kind === 'history' || kind === 'inbox' || kind === 'show' || kind === 'pick_tab') {
    await within(PATIENCE_MS, panelStatus(binding, installation));
  }
}

const FRESH_MS = 2000;

const early = new Map<number, { url?: string; status: Promise<PanelStatus>; ready?: PanelStatus }>();

/** Asks the console who is signed in while the panel's frame loads, so that the two waits overlap. */
export function startStatusEarly({ binding, installation }: EnabledTab, url: string | undefined): void {
  const status = panelStatus(binding, installation);
  early.set(binding.tabId, { url, status });
  void status.then(
    (ready) => early.get(binding.tabId)?.status === status && early.set(binding.tabId, { url, status, ready }),
  );
  setTimeout(() => early.delete(binding.tabId), FRESH_MS);
}

/** An early status that is there already goes with the answer to `bind`, which saves the panel a round trip. */
export function takeReadyStatus({ binding }: EnabledTab, url: string | undefined): PanelStatus | undefined {
  const started = early.get(binding.tabId);
  if (!started?.ready || started.url !== url) return undefined;
  early.delete(binding.tabId);
  return started.ready;
}

/** An early status serves once, and only while the page has not moved. */
export async function takeStatus({ binding, installation }: EnabledTab): Promise<PanelStatus> {
  const started = early.get(binding.tabId);
  early.delete(binding.tabId);
  const isFresh = started && started.url === (await browser.tabs.get(binding.tabId)).url;
  return isFresh ? started.status : panelStatus(binding, installation);
}
