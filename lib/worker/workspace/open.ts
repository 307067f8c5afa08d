import { PROGRESS_CHANNEL } from '../../domain/channels.ts';
import type { ProgressNotice } from '../../domain/files/messages.ts';
import { ownerKey } from '../../domain/installation.ts';
import type { Run } from '../../domain/run.ts';
import { readSettings } from '../../settings/settings.ts';
import { Workspace } from '../../workspace/workspace.ts';
import type { Seat } from '../seat.ts';
import { runJob } from './offscreen.ts';

function onProgress(callId: string, text: string): void {
  const progress = new BroadcastChannel(PROGRESS_CHANNEL);
  progress.postMessage({ callId, text } satisfies ProgressNotice);
  progress.close();
}

/** A setting, the organization or the console's profile can turn it off. */
export async function isWorkspaceOn({ session }: Seat): Promise<boolean> {
  return session.profile?.workspace !== false && (await readSettings()).workspace;
}

export async function workspaceFor(conversationId: string, { owner }: Run, seat: Seat): Promise<Workspace | undefined> {
  const [isOn, { maskPeople }] = await Promise.all([isWorkspaceOn(seat), readSettings()]);
  if (!isOn) return undefined;
  return Workspace.open({ ownerKey: ownerKey(owner), conversationId }, { masksPeople: maskPeople, runJob, onProgress });
}
