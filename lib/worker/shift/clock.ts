import { liveQuery } from 'dexie';
import { browser } from 'wxt/browser';
import { toProblem } from '../../domain/failure.ts';
import type { Owner } from '../../domain/installation.ts';
import { awaitsSignIn, type Duty, type DutyOf, type Pause, shiftSettings } from '../../domain/shift.ts';
import { readObjection } from '../../settings/duties.ts';
import { onPolicyChange } from '../../settings/policy.ts';
import { database } from '../../store/database.ts';
import { changeDuty, liftSignInPause, tellOfSignIn } from '../../store/writes/shift.ts';
import { requireInstallation } from '../console-tab.ts';
import { keepAlive } from '../runs/keep-alive.ts';
import { onEventStored } from '../runs/scheduler.ts';
import { awaitsCommand } from './command.ts';
import type { DutyHandler } from './handler.ts';
import { investigation } from './investigation.ts';
import { questions } from './questions.ts';
import { awakeTabsOf, consoleOf, consoleOrPause } from './reach.ts';
import { resumeUnattended } from './unattended.ts';
import { watchers } from './watchers.ts';

const HANDLERS: { [Kind in Duty['kind']]?: DutyHandler<DutyOf<Kind>> } = {
  question: questions,
  watcher: watchers,
  investigation,
};

export const handlerOf = ({ kind }: Pick<Duty, 'kind'>): DutyHandler<Duty> => HANDLERS[kind] as DutyHandler<Duty>;

const ALARM = 'shift';
const AGAIN_MS = 60_000;
/** Nothing announces a change of zone, or a sign-in on another page. */
const LOOK_AROUND_MS = 5 * 60_000;
const LAST_PROBE = 'shift-sign-in-probe';

/** The duties that this worker is at. */
const running = new Set<string>();

const allDuties = (): Promise<Duty[]> => database.duties.toCollection().sortBy('createdAt');

/** When the clock next has work for it. Run now is owed even to one that the person has paused. */
function dueAt({ paused, nextAt = Infinity, owedAt = Infinity }: Duty): number {
  return paused === 'person' ? owedAt : paused ? Infinity : Math.min(nextAt, owedAt);
}

function switchPause(installationId: string): Promise<Pause | undefined> {
  return requireInstallation(installationId).then(
    () => undefined,
    (error) => (toProblem(error).cause === 'turned_off_by_policy' ? 'policy' : 'switched_off'),
  );
}

/** What follows for a duty from the switches, the zone and a clock that has been put back. */
function adjustment(duty: Duty, barred: Pause | undefined, now: number): Partial<Duty> | undefined {
  const { paused, plannedAt = now, owedAt } = duty;
  const handler = handlerOf(duty);
  const change: Partial<Duty> = { ...handler.adjust?.(duty, now) };
  if (paused !== barred && paused !== 'person' && !awaitsSignIn(duty)) change.paused = barred;
  if (paused === 'person' && barred && owedAt) change.owedAt = undefined;
  else if (owedAt && owedAt > now + AGAIN_MS) change.owedAt = now;
  const nextAt = change.nextAt ?? duty.nextAt;
  if (nextAt && plannedAt > now) {
    Object.assign(change, {
      nextAt: Math.min(nextAt, handler.next({ ...duty, ...change } as Duty, now) ?? nextAt),
      plannedAt: now,
    });
  }
  return Object.keys(change).length > 0 ? change : undefined;
}

/** One write takes the time and notes the run as owed, so a worker that dies neither repeats nor loses it. */
function claim(duty: Duty, now: number): Partial<Duty> | undefined {
  if (dueAt(duty) > now) return undefined;
  const owed = { owedAt: now + AGAIN_MS };
  if (duty.paused || (duty.nextAt ?? Infinity) > now) return owed;
  const handler = handlerOf(duty);
  const claimed = { ...duty, ...handler.claim?.(duty, duty.nextAt) } as Duty;
  return { ...claimed, ...owed, nextAt: handler.next(claimed, now), plannedAt: now };
}

async function carryOut(duties: Duty[]): Promise<void> {
  const [first] = duties;
  try {
    if (first) await handlerOf(first).run(duties, first.owner);
    for (const duty of duties) {
      // Run now may have been pressed meanwhile.
      await changeDuty(duty, ({ owedAt }) => (owedAt === duty.owedAt ? { owedAt: undefined } : undefined));
    }
  } catch (error) {
    if (toProblem(error).cause === 'unexpected') console.error(error);
  } finally {
    for (const { id } of duties) running.delete(id);
  }
}

/** Gives the work that it has started, which must not hold up the next turn. */
async function turn(): Promise<Promise<void>[]> {
  const stored = (await allDuties()).filter(handlerOf);
  if (stored.length === 0) return browser.alarms.clear(ALARM).then(() => []);
  // Whatever becomes of this turn, there is another.
  await browser.alarms.create(ALARM, { when: Date.now() + AGAIN_MS, periodInMinutes: 1 });
  if (await awaitsCommand()) return [];
  const objectionTo = await readObjection();
  const switches = new Map<string, Pause | undefined>();
  const claimed: Duty[] = [];
  let wakeAt = Date.now() + LOOK_AROUND_MS;
  for (let duty of stored) {
    const { installationId } = duty.owner;
    if (!switches.has(installationId)) switches.set(installationId, await switchPause(installationId));
    const barred = switches.get(installationId) ?? objectionTo(duty, stored)?.pause;
    const now = Date.now();
    if (adjustment(duty, barred, now)) duty = (await changeDuty(duty, (one) => adjustment(one, barred, now))) ?? duty;
    const isMissed = awaitsSignIn(duty) && !barred && Math.min(duty.nextAt ?? Infinity, duty.owedAt ?? Infinity) <= now;
    if (isMissed && !duty.isTold) await tellOfSignIn(duty.owner);
    if (running.has(duty.id)) continue;
    const taken = dueAt(duty) <= now ? await changeDuty(duty, (one) => claim(one, now)) : undefined;
    if (taken) claimed.push(taken);
    wakeAt = Math.min(wakeAt, dueAt(taken ?? duty));
  }
  await browser.alarms.create(ALARM, { when: wakeAt, periodInMinutes: 1 });
  for (const { id } of claimed) running.add(id);
  return [...Map.groupBy(claimed, ({ kind, ownerKey }) => kind + ownerKey).values()].map(carryOut);
}

let lastTurn: Promise<unknown> = Promise.resolve();
/** The turn that has yet to begin, which serves everyone who asks until then. */
let queued: Promise<Promise<void>[]> | undefined;

/** Does whatever is due, and sets the alarm for what comes next. Turns never overlap. */
export async function tick(): Promise<void> {
  queued ??= lastTurn.then(() => {
    queued = undefined;
    return turn();
  });
  lastTurn = queued.catch(() => undefined);
  const started = await queued;
  if (started.length === 0) return;
  await keepAlive(Promise.all(started));
  await tick();
}

async function isBack({ owner, paused }: Duty): Promise<boolean> {
  // A pasted token outlives a sign-out, so only the console's page can show that the person has returned.
  if (paused === 'sign_out' && (await awakeTabsOf(await requireInstallation(owner.installationId))).length === 0)
    return false;
  return Boolean(await consoleOf(owner));
}

/** Ends the pause of everyone who turns out to be signed in again, on one installation or on all. */
export async function lookForSignIn(installationId?: Owner['installationId']): Promise<void> {
  const waiting = (await allDuties()).filter(
    (duty) => awaitsSignIn(duty) && (installationId ?? duty.owner.installationId) === duty.owner.installationId,
  );
  if (waiting.length === 0 || (await awaitsCommand())) return;
  const byPerson = Map.groupBy(waiting, ({ owner }) => JSON.stringify([owner.installationId, owner.person]));
  for (const duties of byPerson.values()) {
    const [first] = duties;
    if (!first || !(await isBack(first).catch(() => false))) continue;
    await liftSignInPause(first.owner);
    await resumeUnattended(duties.map(({ id }) => id));
  }
  await tick();
}

/** What the alarm and each start of the worker do. */
export async function wake(): Promise<void> {
  const probe = async (): Promise<void> => {
    const last = Number((await browser.storage.session.get(LAST_PROBE))[LAST_PROBE] ?? 0);
    if (Math.abs(Date.now() - last) < LOOK_AROUND_MS) return;
    await browser.storage.session.set({ [LAST_PROBE]: Date.now() });
    await lookForSignIn();
  };
  await Promise.all([tick(), probe()]);
}

/** A run that is paused in mid-step may be the first to find that the sign-in has expired. */
async function checkSignIn(runId: string): Promise<void> {
  const run = await database.runs.get(runId);
  if (run?.dutyId) await consoleOrPause(run.owner).catch(() => undefined);
}

export function startShift(): void {
  const follow = (): void => void tick().catch(console.error);
  browser.alarms.onAlarm.addListener(({ name }) => name === ALARM && void wake().catch(console.error));
  const switches = ['enabled', ...Object.keys(shiftSettings)];
  liveQuery(() =>
    Promise.all([allDuties(), database.installations.toArray(), database.settings.bulkGet(switches)]),
  ).subscribe(follow);
  onPolicyChange(follow);
  onEventStored(({ type, runId }) => type === 'run_paused' && void checkSignIn(runId).catch(console.error));
  wake().catch(console.error);
}
