import { isUnderway } from '../../domain/conversation.ts';
import { toProblem } from '../../domain/failure.ts';
import { type Installation, type Owner, ownerKey } from '../../domain/installation.ts';
import type { PanelStatus } from '../../domain/panel-messages.ts';
import { commandsFor } from '../../domain/work/commands.ts';
import { readInstallation } from '../../settings/installations.ts';
import { runSettingsFor } from '../../settings/run-settings.ts';
import { conversationsWithStatus } from '../../store/reads.ts';
import { resumeRun } from '../runs/start-run.ts';
import { type Binding, placeOf, takeSeat } from '../seat.ts';
import { isWorkspaceOn } from '../workspace/open.ts';
import { remember } from './tab-memory.ts';

async function resumePausedRuns(binding: Binding, owner: Owner): Promise<void> {
  const paused = (await conversationsWithStatus('paused')).filter(
    (one) => one.ownerKey === ownerKey(owner) && isUnderway(one),
  );
  // One that cannot go on stays paused, with its button.
  await Promise.allSettled(paused.map(({ id }) => resumeRun(binding, id)));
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
    await remember(binding, 'owner', owner);
    const { harness } = await runSettingsFor(status.installation);
    Object.assign(status, { commands: harness && commandsFor(harness), steers: harness?.whileWorking === 'steer' });
    void resumePausedRuns(binding, owner);
  } catch (error) {
    status.problem = toProblem(error);
  }
  return status;
}
