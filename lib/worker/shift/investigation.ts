// "Investigate new failures": code lists what has failed, finds each cause, and gives one notice for each cause.
import { patiently } from '../../catalog/pages/follow-pages.ts';
import type { Subject } from '../../domain/diagnosis.ts';
import { causeLineOf } from '../../domain/diagnosis-wording.ts';
import { Failure, GATEWAY_FAULTS, isOutage, isSwitchedOff, needsSignIn, toProblem } from '../../domain/failure.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import { complaintOf } from '../../domain/receipt.ts';
import type { Duty, Finding, Investigation } from '../../domain/shift.ts';
import { readSettings } from '../../settings/settings.ts';
import { database } from '../../store/database.ts';
import { changeDuty, deleteDuty, noteAnswered, raiseFinding } from '../../store/writes/shift.ts';
import { fetchThrough } from '../../workspace/runs/console-runs.ts';
import { diagnoseRun, failedSince } from '../../workspace/runs/diagnose.ts';
import { kindsOf } from '../../workspace/runs/subjects.ts';
import { groupByCause, mapThrottled } from '../../workspace/runs/triage.ts';
import type { DutyHandler } from './handler.ts';
import { reachUnattended, type UnattendedReach } from './reach.ts';
import { noteTrouble, problemOf, waitAfter } from './trouble.ts';

const PERIOD_MS = 60_000;
const DAY_MS = 86_400_000;
/** A failure may be recorded late, and the console's clock may differ from the browser's. */
const OVERLAP_MS = 10 * 60_000;
const MAX_LISTED = 1000;
const ONE_PAGE = 100;
const SWEEP_MS = 15 * 60_000;
const MAX_HALVINGS = 16;
/** As many as `groupByCause` needs to see that errors differ only in a name. */
const VARIANTS_KEPT = 4;
const NO_CAUSE = 'No cause was found.';

interface Listing {
  failures: Subject[];
  isCut: boolean;
}

interface Diagnosed {
  failure: Subject;
  signature: string;
  cause: string;
}

const next = (duty: Investigation, now: number): number => now + waitAfter(duty, PERIOD_MS);
const timeOf = ({ at }: Subject, otherwise: number): number => (at ? Date.parse(at) : otherwise);
/** A rerun that fails again has the same ids, and ends at another time. */
const keyOf = ({ ids, at }: Subject): string => JSON.stringify([...Object.values(ids), at]);

/** One page is tried first, since a console that cannot filter by time would give all its failures at every look. */
async function list(reach: UnattendedReach, since: number, until?: number, most = ONE_PAGE): Promise<Listing> {
  const fetch = fetchThrough(reach.check, patiently(reach.channel.read));
  const failures = await failedSince(reach, new Date(since).toISOString(), fetch, { until, most });
  const isCut = failures.length >= most;
  return isCut && most < MAX_LISTED ? list(reach, since, until, MAX_LISTED) : { failures, isCut };
}

/**
 * What has failed since the last look, or the oldest stretch of that which can be listed whole. Some consoles filter by
 * when a run began, so the whole last day is swept too: at every look while that takes one page, and else now and then.
 */
async function listSince(
  reach: UnattendedReach,
  duty: Investigation,
  now: number,
): Promise<Listing & { until: number; isSweep?: boolean }> {
  const { createdAt, floor = createdAt, seen = {}, sweptAt = 0 } = duty;
  const doneUntil = Math.min(duty.doneUntil ?? createdAt, now);
  const before = (ms: number): number => Math.max(floor, doneUntil - ms);
  const sweeps = Object.keys(seen).length < ONE_PAGE || Math.abs(now - sweptAt) >= SWEEP_MS;
  const swept = sweeps ? await list(reach, before(DAY_MS)) : undefined;
  if (swept && !swept.isCut) return { ...swept, until: now, isSweep: true };
  let [listing, until] = [await list(reach, before(OVERLAP_MS)), now];
  for (let halvings = 0; listing.isCut && halvings < MAX_HALVINGS; halvings++) {
    if (halvings > 0) until = Math.ceil((doneUntil + until) / 2);
    listing = await list(reach, doneUntil, until, MAX_LISTED);
    // A profile whose list has no upper bound can show only the newest.
    if (listing.isCut && listing.failures.every((one) => timeOf(one, 0) > until))
      return { ...listing, until: now, isSweep: sweeps };
  }
  return { ...listing, until, isSweep: sweeps };
}

/**
 * While `isPatient`, it stops at the first sign that the console is down, since every cause would seem to be unknown.
 * That cannot last, or one log that never loads would hold back every later failure.
 */
async function diagnoseAll(
  reach: UnattendedReach,
  failures: Subject[],
  isPatient: boolean,
): Promise<{ found: Diagnosed[]; error?: unknown }> {
  let error: unknown;
  const read = patiently(reach.channel.read);
  const fetch = fetchThrough(reach.check, async (effect) => {
    const outcome = await read(effect).catch((thrown) => {
      const problem = toProblem(thrown);
      if ((isPatient && isOutage(problem)) || needsSignIn(problem) || isSwitchedOff(problem) || reach.signal.aborted)
        error ??= thrown;
      throw thrown;
    });
    if (isPatient && GATEWAY_FAULTS.includes(outcome.httpStatus ?? 0)) {
      error ??= new Failure('unreachable', `${effect.operation} answered ${complaintOf(outcome)}`);
    }
    return outcome;
  });
  // Only the cause is wanted here. The comparison with a good run waits until the person opens the finding.
  const kinds = kindsOf(reach.session.profile).map((kind) => ({ ...kind, lastGood: undefined }));
  const found = await mapThrottled(failures, async (failure): Promise<Diagnosed[]> => {
    if (error) return [];
    const diagnosis = await diagnoseRun(reach, failure.ids, fetch, { kinds }).catch((thrown) => {
      const why = (thrown instanceof Failure && thrown.reason) || toProblem(thrown).message;
      return { signature: '', cause: [{ text: `${NO_CAUSE} ${why}` }] };
    });
    return error ? [] : [{ failure, signature: diagnosis.signature, cause: causeLineOf(diagnosis) ?? NO_CAUSE }];
  });
  return { found: found.flat(), error };
}

function findingFor(duty: Investigation, alike: Diagnosed[], earlier?: Finding): Parameters<typeof raiseFinding>[0] {
  const { failure, signature, cause } = alike.at(-1) as Diagnosed;
  const count = (earlier?.count ?? 0) + alike.length;
  const subject = `${failure.noun} ${failure.name}`;
  const why = signature ? 'one cause' : 'no cause found';
  const variants = new Set([...(earlier?.variants ?? []), ...alike.map((one) => one.signature)]);
  return {
    id: crypto.randomUUID(),
    signature,
    // It keeps its time, so it is unread again but makes no second notification.
    ...earlier,
    owner: duty.owner,
    dutyId: duty.id,
    event: 'stopped',
    title: count > 1 ? `${count} failures with ${why}, the latest ${subject}` : `Failed: ${subject}`,
    detail: cause,
    url: failure.url,
    step: { name: 'diagnose', input: failure.ids },
    variants: [...variants].slice(0, VARIANTS_KEPT),
    count,
    read: false,
  };
}

/** Each failure joins the last day's finding of its cause, if there is one. */
async function report(duty: Investigation, found: Diagnosed[]): Promise<void> {
  const recent = await database.findings
    .where({ ownerKey: duty.ownerKey })
    .filter(({ variants, at }) => variants !== undefined && Date.now() - at < DAY_MS)
    .sortBy('at');
  const members: { own: string[]; error: string; finding?: Finding; one?: Diagnosed }[] = [
    ...recent.flatMap((finding) => (finding.variants ?? []).map((error) => ({ own: [], error, finding }))),
    ...found.map((one) => ({ own: [], error: one.signature, one })),
  ];
  for (const group of groupByCause(members)) {
    const alike = group.flatMap(({ one }) => one ?? []);
    const earlier = group.findLast(({ finding }) => finding)?.finding;
    if (alike.length > 0)
      await raiseFinding(findingFor(duty, alike, earlier && (await database.findings.get(earlier.id))));
  }
}

async function look(duty: Investigation): Promise<void> {
  const now = Date.now();
  const [reach, { investigationLimit }] = await Promise.all([reachUnattended(duty.owner), readSettings()]);
  requireRuns(reach);
  const { failures, until, isSweep } = await listSince(reach, duty, now);
  const { createdAt, doneUntil = createdAt, floor = createdAt, seen = {} } = duty;
  const oldest = Math.max(floor, Math.min(doneUntil, now) - DAY_MS);
  const fresh = failures.filter((one) => !(keyOf(one) in seen) && timeOf(one, now) >= oldest).reverse();
  const { found, error } = await diagnoseAll(reach, fresh.slice(0, investigationLimit), !duty.trouble);
  const told = [...failures.filter((one) => keyOf(one) in seen), ...found.map(({ failure }) => failure)];
  const known = { ...seen, ...Object.fromEntries(told.map((one) => [keyOf(one), timeOf(one, now)])) };
  // One write tells of them and notes them as told, so a worker that dies does both or neither.
  await database.transaction('rw', database.duties, database.findings, async () => {
    const noted = await changeDuty<Investigation>(duty, () => ({
      seen: Object.fromEntries(Object.entries(known).filter(([, time]) => time >= oldest - DAY_MS)),
      // A stretch is done once a look finds nothing new in it, since a list can move while it is paged.
      doneUntil: Math.max(Math.min(doneUntil, now), Math.min(until, fresh[0] ? timeOf(fresh[0], doneUntil) : until)),
      ...(isSweep && found.length === fresh.length && { sweptAt: now }),
      ...(!error && {
        trouble: undefined,
        lastRun: { at: now, status: 'finished' },
        nextAt: now + PERIOD_MS,
        plannedAt: now,
      }),
    }));
    if (noted) await report(duty, found);
  });
  if (error) throw error;
  if (duty.wasRefused) await noteAnswered(duty.id);
}

function requireRuns({ session }: UnattendedReach): void {
  if (kindsOf(session.profile).some(({ failed = [] }) => failed.length > 0)) return;
  throw new Failure('refused', `No profile says how to find the failed runs of ${session.installation.name}.`);
}

const switchesOf = (owner: Owner): Promise<Duty[]> =>
  database.duties
    .where({ ownerKey: ownerKey(owner) })
    .filter(({ kind }) => kind === 'investigation')
    .sortBy('createdAt');

export const investigation: DutyHandler<Investigation> = {
  next,
  /** What has failed already is noted as seen, which needs no agreement between the two clocks. */
  async check(_draft, owner) {
    const reach = await reachUnattended(owner);
    requireRuns(reach);
    if ((await switchesOf(owner)).length > 0) return undefined;
    const now = Date.now();
    const { failures, isCut } = await list(reach, now - DAY_MS);
    const seen = Object.fromEntries(failures.map((one) => [keyOf(one), timeOf(one, now)]));
    return { seen, floor: isCut ? now : now - DAY_MS, sweptAt: now };
  },
  async run(due, owner) {
    // A double press or an imported file may have added a second, which would tell of everything again.
    const [first, ...others] = await switchesOf(owner);
    for (const { id } of others) await deleteDuty(id);
    const duty = due.find(({ id }) => id === first?.id);
    if (duty) await look(duty).catch(async (error) => noteTrouble(duty, await problemOf(error, owner), next));
  },
};
