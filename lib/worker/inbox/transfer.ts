// Schedules and watchers on their way to another browser.
import { dequal } from 'dequal';
import { describeSchedule } from '../../domain/cron.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { type ImportedEntry, parseSchedules, SCHEDULES_FORMAT, type ScheduleEntry } from '../../domain/inbox.ts';
import { blankInstallation, type Owner, ownerKey } from '../../domain/installation.ts';
import { type Duty, dutyDraftSchema } from '../../domain/shift.ts';
import { requireRoomFor } from '../../settings/duties.ts';
import { readInstallation } from '../../settings/installations.ts';
import { readProfile } from '../../settings/profiles.ts';
import { peopleLastSeen } from '../../store/reads.ts';
import { dutiesOf } from '../../store/shift.ts';
import { changeDuty } from '../../store/writes/shift.ts';
import { outletFor } from '../outlet.ts';
import { actOnShift } from '../shift/actions.ts';

/** A watcher that follows one change, or has fired, has nothing left to do elsewhere. */
const canMove = (duty: Duty): boolean => duty.kind !== 'watcher' || !(duty.ends || duty.owed);

/** What a duty asks, reads and waits for. Nothing of its owner or its runs. */
const contentOf = (duty: Duty): Pick<ScheduleEntry, 'duty' | 'place'> => ({
  duty: dutyDraftSchema.parse(duty),
  place: duty.kind === 'question' ? duty.place : undefined,
});

export async function exportSchedules(): Promise<string> {
  const outlet = outletFor('');
  const entries = (await dutiesOf(await peopleLastSeen())).filter(canMove).map(
    async (duty): Promise<ScheduleEntry> => ({
      id: duty.sourceId ?? duty.id,
      installation: duty.owner.installationId,
      project: duty.owner.project,
      paused: duty.paused === 'person',
      ...(await outlet.redact(contentOf(duty))),
    }),
  );
  return `${JSON.stringify({ ...SCHEDULES_FORMAT, entries: await Promise.all(entries) }, null, 2)}\n`;
}

/** Whoever is signed in here, since a file names nobody. */
async function ownerOf({ installation: address, project }: ScheduleEntry): Promise<Owner> {
  const installation = await readInstallation(blankInstallation(address).id);
  if (!installation?.enabled) throw new Failure('turned_off', 'Enable the copilot on this console first.');
  const person = (await peopleLastSeen()).get(installation.id);
  if (person === undefined)
    throw new Failure('signed_out', 'Sign in to this console and open the copilot there first.');
  const hasProjects = Boolean((await readProfile(installation.profileId))?.project);
  if (hasProjects && !project) throw new Failure('bad_input', 'It names no project, and this console needs one.');
  return { installationId: installation.id, project: hasProjects ? project : '', person };
}

/** JSON has no `undefined`, so a field that holds it equals one that is absent. */
const isSame = (a: object, b: object): boolean => dequal(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));

async function importEntry(entry: ScheduleEntry, accepted: boolean): Promise<ImportedEntry['outcome']> {
  const owner = await ownerOf(entry);
  const { duty: draft, place } = await outletFor('').redact({ duty: entry.duty, place: entry.place });
  const own = (await dutiesOf(await peopleLastSeen())).filter(
    (one) => one.ownerKey === ownerKey(owner) && one.kind === draft.kind,
  );
  const content = { duty: draft, place };
  if (own.some((one) => one.kind === 'investigation' || isSame(contentOf(one), content))) return 'present';
  const earlier = own.find(({ id, sourceId = id }) => sourceId === entry.id);
  if (draft.kind === 'question') describeSchedule(draft.cron, Date.now());
  if (draft.kind === 'watcher' && draft.expiresAt <= Date.now()) throw new Failure('bad_input', 'It has expired.');
  await requireRoomFor({ id: earlier?.id ?? '', kind: draft.kind, owner });
  if (accepted) {
    const id = (await actOnShift({ kind: 'save', draft, id: earlier?.id }, owner)) ?? '';
    await changeDuty<Duty>({ id, kind: draft.kind }, () => ({
      sourceId: entry.id,
      ...(draft.kind === 'question' && { place }),
      ...(entry.paused && !earlier && { paused: 'person' }),
    }));
  }
  return earlier ? 'updated' : 'added';
}

/** Until it is `accepted`, only says what it would do. One entry that cannot be taken does not hold up the rest. */
export function importSchedules(text: string, accepted: boolean): Promise<ImportedEntry[]> {
  return navigator.locks.request('import-schedules', async () => {
    const imported: ImportedEntry[] = [];
    const ids = new Set<string>();
    for (const entry of parseSchedules(text)) {
      const installation =
        (await readInstallation(blankInstallation(entry.installation).id))?.name ?? entry.installation;
      const shown = { duty: entry.duty, installation: [installation, entry.project].filter(Boolean).join(' · ') };
      try {
        // The second would otherwise replace the first.
        if (ids.has(entry.id)) throw new Failure('bad_input', `An entry before it has the same id, "${entry.id}".`);
        ids.add(entry.id);
        const outcome = await importEntry(entry, accepted);
        imported.push({ ...shown, outcome, paused: entry.paused && outcome === 'added' });
      } catch (error) {
        imported.push({ ...shown, outcome: 'skipped', cause: toProblem(error).message });
      }
    }
    return imported;
  });
}
