import { isUnderway } from '../../domain/conversation.ts';
import { toProblem } from '../../domain/failure.ts';
import { type Installation, type Owner, ownerKey } from '../../domain/installation.ts';
import type { PanelStatus } from '../../domain/panel-messages.ts';
import type { ViewAction } from '../../domain/view.ts';
import { commandsFor } from '../../domain/work/commands.ts';
import { readInstallation } from '../../settings/installations.ts';
import { runSettingsFor } from '../../settings/run-settings.ts';
import { conversationsWithStatus } from '../../store/reads.ts';
import { within } from '../editors/inject.ts';
import { resumeRun } from '../runs/start-run.ts';
import { pauseRunsOfOthers } from '../runs/switch-off.ts';
import { type Binding, placeOf, takeSeat } from '../seat.ts';
import { isWorkspaceOn } from '../workspace/open.ts';
import { type ConsoleTab, tellFrames } from './pages.ts';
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

/** Who is signed in and whether a run could start. Finding a person back lets their paused runs go on. */
export async function panelStatus(binding: Binding, known: Installation): Promise<PanelStatus> {
  const status: PanelStatus = { installation: (await readInstallation(known.id)) ?? known };
  try {
    const seat = await takeSeat(binding);
    const { owner, starters } = await placeOf(seat);
    const { versionNotice } = seat.session;
    if (versionNotice !== status.installation.dismissedNotice) status.versionNotice = versionNotice;
    Object.assign(status, {
      owner,
      starters,
      screens: seat.session.profile?.screens,
      takesFiles: await isWorkspaceOn(seat),
    });
    await noteOwner(binding, owner);
    const { harness } = await runSettingsFor(status.installation);
    Object.assign(status, { commands: harness && commandsFor(harness), steers: harness?.whileWorking === 'steer' });
    void resumePausedRuns(binding, owner);
  } catch (error) {
    status.problem = toProblem(error);
  }
  return status;
}

/** Before stored conversations come on screen, the console is asked whether they are still this person's. */
export async function confirmPerson({ binding, installation }: ConsoleTab, { kind }: ViewAction): Promise<void> {
  if (kind === 'history' || kind === 'show' || kind === 'pick_tab') {
    await within(PATIENCE_MS, panelStatus(binding, installation));
  }
}
