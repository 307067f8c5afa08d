import { browser } from 'wxt/browser';
import { PROGRESS_CHANNEL } from '../../domain/channels.ts';
import { ownerKey } from '../../domain/installation.ts';
import type { ProgressNotice } from '../../domain/panel-messages.ts';
import type { Run } from '../../domain/run.ts';
import { readSettings } from '../../settings/settings.ts';
import { removeExpiredFiles } from '../../store/writes/files.ts';
import { Workspace } from '../../workspace/workspace.ts';
import type { ConsoleTab } from '../console-tab.ts';
import { runJob } from '../offscreen/client.ts';

const ALARM = 'expire-files';

/** At every start of the worker, which the alarm brings about in a browser that is left idle. */
export async function startExpiry(): Promise<void> {
  browser.alarms.onAlarm.addListener(({ name }) => name === ALARM && void removeExpiredFiles(Date.now()));
  await browser.alarms.create(ALARM, { periodInMinutes: 6 * 60 });
  await removeExpiredFiles(Date.now());
}

function onProgress(callId: string, text: string): void {
  const progress = new BroadcastChannel(PROGRESS_CHANNEL);
  progress.postMessage({ callId, text } satisfies ProgressNotice);
  progress.close();
}

/** A setting, the organization or the console's profile can turn it off. */
export async function isWorkspaceOn({ session }: ConsoleTab): Promise<boolean> {
  return session.profile?.workspace !== false && (await readSettings()).workspace;
}

export async function workspaceFor(
  conversationId: string,
  { owner }: Run,
  consoleTab: ConsoleTab,
): Promise<Workspace | undefined> {
  const [isOn, { maskPeople }] = await Promise.all([isWorkspaceOn(consoleTab), readSettings()]);
  if (!isOn) return undefined;
  return Workspace.open({ ownerKey: ownerKey(owner), conversationId }, { masksPeople: maskPeople, runJob, onProgress });
}
