import { Failure } from '../domain/failure.ts';
import type { Owner } from '../domain/installation.ts';
import type { Duty, Pause } from '../domain/shift.ts';
import { database } from '../store/database.ts';
import { dutiesOf } from '../store/shift.ts';
import { readPolicy } from './policy.ts';
import { readSettings } from './settings.ts';

export const KINDS = {
  question: { plural: 'scheduled questions', onSwitch: 'scheduledQuestions', cap: 'scheduleLimit' },
  watcher: { plural: 'watchers', onSwitch: 'watchers', cap: 'watcherLimit' },
  investigation: { plural: 'investigations', onSwitch: 'investigation', cap: undefined },
} as const;

type Candidate = Pick<Duty, 'id' | 'kind' | 'owner'>;

/** Why a duty may not be kept or run. `all` is oldest first, and the oldest keep their place under a cap. */
type Objection = (duty: Candidate, all: readonly Duty[]) => { pause: Pause; message: string } | undefined;

const isSamePerson = (a: Owner, b: Owner): boolean => a.installationId === b.installationId && a.person === b.person;

export async function readObjection(): Promise<Objection> {
  const [settings, { settings: managed }] = await Promise.all([readSettings(), readPolicy()]);
  return ({ id, kind, owner }, all) => {
    const { plural, onSwitch, cap } = KINDS[kind];
    const because = (key: string, rule: string): ReturnType<Objection> =>
      key in managed
        ? { pause: 'policy', message: `Your organization allows ${rule}.` }
        : { pause: 'switched_off', message: `Settings › Agent harness › Shift allows ${rule}.` };
    if (!settings[onSwitch]) return because(onSwitch, `no ${plural}`);
    if (!cap) return undefined;
    const peers = all.filter(
      (one) => one.kind === kind && isSamePerson(one.owner, owner) && (one.nextAt !== undefined || one.id === id),
    );
    const place = peers.findIndex((one) => one.id === id);
    const hasRoom = (place < 0 ? peers.length : place) < settings[cap];
    return hasRoom ? undefined : because(cap, `no more ${plural} on a console than ${settings[cap]}`);
  };
}

function refuseIf(objection: ReturnType<Objection>): void {
  if (objection) throw new Failure('refused', objection.message);
}

const dutiesBeside = ({ owner }: Candidate): Promise<Duty[]> =>
  dutiesOf(new Map([[owner.installationId, owner.person]]));

/** Throws why this duty may not be kept: its kind is turned off, or the person has as many as are allowed. */
export async function requireRoomFor(duty: Candidate): Promise<void> {
  refuseIf((await readObjection())(duty, await dutiesBeside(duty)));
}

/** Adds or replaces it, if there is room. The clock follows the store, so nothing else need be told. */
export async function saveDuty(duty: Duty): Promise<void> {
  const objectionTo = await readObjection();
  await database.transaction('rw', database.duties, async () => {
    refuseIf(objectionTo(duty, await dutiesBeside(duty)));
    await database.duties.put(duty);
  });
}
