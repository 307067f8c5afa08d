import { Failure } from '../../domain/failure.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import { awaitsSignIn, type Duty, type ShiftAction } from '../../domain/shift.ts';
import { requireRoomFor, saveDuty } from '../../settings/duties.ts';
import { peopleLastSeen } from '../../settings/installations.ts';
import { findingsOf, readDuty, unfinishedRunOf } from '../../store/shift.ts';
import { changeDuty, deleteDuty, deleteFindings, markFindingsRead } from '../../store/writes/shift.ts';
import { requireInstallation } from '../console-tab.ts';
import { outletFor } from '../outlet.ts';
import { handlerOf, lookForSignIn } from './clock.ts';
import { consoleOf } from './reach.ts';

type People = ReadonlyMap<string, string>;

async function ownDuty(id: string, people: People): Promise<Duty> {
  const duty = await readDuty(id);
  if (duty && people.get(duty.owner.installationId) === duty.owner.person) return duty;
  throw new Failure('refused', 'This has been deleted, or belongs to another person.');
}

function ownerOn({ installationId, project = '' }: Partial<Owner>, people: People, here?: Owner): Owner {
  if (here && (installationId ?? here.installationId) === here.installationId) return here;
  const person = people.get(installationId ?? '');
  if (!installationId || person === undefined) throw new Failure('signed_out', 'Sign in to the console first.');
  return { installationId, project, person };
}

async function save(action: Extract<ShiftAction, { kind: 'save' }>, people: People, here?: Owner): Promise<string> {
  const before = action.id === undefined ? undefined : await ownDuty(action.id, people);
  const owner = before?.owner ?? ownerOn(action, people, here);
  // These are stored and shown again, so a secret that was pasted into one stays out.
  const draft = { ...action.draft, ...(await outletFor('').redact(wordsOf(action.draft))) };
  if (before && before.kind !== draft.kind) throw new Failure('bad_input', 'Its kind cannot be changed.');
  const id = before?.id ?? crypto.randomUUID();
  await requireRoomFor({ id, kind: draft.kind, owner });
  const handler = handlerOf(draft);
  const checked = await handler.check?.(draft, owner);
  const now = Date.now();
  // Read again, since the check may have taken a while. What the form has left out is gone.
  const stored = Object.entries(before ? await ownDuty(id, people) : {});
  const kept = Object.fromEntries(stored.filter(([field]) => field !== 'tokenLimit' && field !== 'then'));
  const duty = { id, owner, ownerKey: ownerKey(owner), createdAt: now, ...kept, ...draft, ...checked } as Duty;
  await saveDuty({ ...duty, nextAt: checked?.nextAt ?? handler.next(duty, now), plannedAt: now });
  return id;
}

function wordsOf(draft: object): Record<string, string> {
  return Object.fromEntries(Object.entries(draft).filter(([field]) => ['name', 'prompt', 'then'].includes(field)));
}

async function runNow(duty: Duty): Promise<void> {
  await Promise.all([requireInstallation(duty.owner.installationId), requireRoomFor(duty)]);
  if (awaitsSignIn(duty) || duty.paused === 'person') await consoleOf(duty.owner);
  if (duty.kind === 'question' && (await unfinishedRunOf(duty))) {
    throw new Failure('refused', 'Its last run has yet to end. Open that one, and answer or stop it.');
  }
  await changeDuty(duty, (stored) => ({ ...handlerOf(stored).claim?.(stored), owedAt: Date.now() }));
  if (awaitsSignIn(duty)) await lookForSignIn(duty.owner.installationId);
}

/** Times that passed during the person's own pause are not made up. */
function resumed(duty: Duty): Partial<Duty> | undefined {
  if (duty.paused !== 'person') return undefined;
  const now = Date.now();
  return { paused: undefined, nextAt: duty.nextAt && handlerOf(duty).next(duty, now), plannedAt: now };
}

/** What a person does to their own duties and findings. `here` is who a panel shows. Saving gives the duty's id. */
export async function actOnShift(action: ShiftAction, here?: Owner): Promise<string | undefined> {
  const people = await peopleLastSeen();
  if (here) people.set(here.installationId, here.person);
  if (action.kind === 'save') return save(action, people, here);
  if ('ids' in action) {
    const own = (await findingsOf(people)).map(({ id }) => id).filter((id) => action.ids.includes(id));
    await (action.kind === 'read_findings' ? markFindingsRead : deleteFindings)(own);
    return undefined;
  }
  const duty = await ownDuty(action.id, people);
  if (action.kind === 'run_now') await runNow(duty);
  else if (action.kind === 'delete') await deleteDuty(duty.id);
  else if (action.kind === 'resume') await changeDuty(duty, resumed);
  else await changeDuty(duty, () => ({ paused: 'person', owedAt: undefined, open: undefined }));
  return undefined;
}
