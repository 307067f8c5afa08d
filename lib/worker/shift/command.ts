// The worker's side of `npm start`, `ask --home` and `attend`.
import { browser } from 'wxt/browser';
import type { ShiftReport } from '../../domain/inbox.ts';
import { listInstallations } from '../../settings/installations.ts';
import { readSettings } from '../../settings/settings.ts';
import { describeWebhook } from '../../settings/webhook.ts';
import { database } from '../../store/database.ts';
import { outletFor } from '../outlet.ts';

const RUN_BY_COMMAND = 'run-by-command';
const HELD_UNTIL = 'shift-held-until';
/** In case the profile is opened with no command behind it. */
const HOLD_MS = 10 * 60_000;

/**
 * The worker starts before its command has connected the model and opened the consoles. A run that was missed would
 * meet the last start's key, or no sign-in, so in a command's profile the clock waits to be told.
 */
export async function awaitsCommand(): Promise<boolean> {
  if (!(await database.settings.get(RUN_BY_COMMAND))) return false;
  return navigator.locks.request(HELD_UNTIL, async () => {
    const until = (await browser.storage.session.get(HELD_UNTIL))[HELD_UNTIL];
    if (until === undefined) await browser.storage.session.set({ [HELD_UNTIL]: Date.now() + HOLD_MS });
    return until === undefined || Date.now() < Number(until);
  });
}

export async function noteCommandReady(): Promise<void> {
  await navigator.locks.request(HELD_UNTIL, () => browser.storage.session.set({ [HELD_UNTIL]: 0 }));
  await database.settings.put({ name: RUN_BY_COMMAND, value: true });
}

export async function reportShift(): Promise<ShiftReport> {
  const [duties, findings, installations, webhook, { notifyByWebhook }] = await Promise.all([
    database.duties.toArray(),
    database.findings.orderBy('at').toArray(),
    listInstallations(),
    describeWebhook(),
    readSettings(),
  ]);
  const told = findings.map(({ id, at, count, title, owner, dutyId, event }) => {
    const name = installations.find((one) => one.id === owner.installationId)?.name ?? owner.installationId;
    // The kind of a problem, and never its message, which may repeat what a server said.
    const cause = event === 'stopped' && duties.find((duty) => duty.id === dutyId)?.lastRun?.problem?.cause;
    const remarks = [cause ? cause.replaceAll('_', ' ') : [], count > 1 ? `${count} times` : []].flat().join(', ');
    return { id, at, count, text: `[${name}] ${title}${remarks && ` (${remarks})`}` };
  });
  const texts = await outletFor('').redact(told.map(({ text }) => text));
  return {
    duties: duties
      .filter(({ paused }) => paused !== 'person')
      .map((duty) => ({
        kind: duty.kind,
        installationId: duty.owner.installationId,
        needsModel: duty.kind === 'question' || (duty.kind === 'watcher' && duty.then !== undefined),
      }))
      .filter(({ installationId }) => installations.some(({ id, enabled }) => enabled && id === installationId)),
    findings: told.map((finding, index) => ({ ...finding, text: texts[index] ?? '' })),
    webhook: notifyByWebhook ? webhook : {},
  };
}
