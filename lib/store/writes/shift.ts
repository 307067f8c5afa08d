import { type Conversation, isUnderway } from '../../domain/conversation.ts';
import type { ConversationEvent } from '../../domain/events.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import type { RunRecord } from '../../domain/run.ts';
import { addUsage } from '../../domain/run-status.ts';
import { awaitsSignIn, type Duty, type Finding } from '../../domain/shift.ts';
import { newsOf } from '../../domain/work/notification.ts';
import { database } from '../database.ts';
import { deleteConversation } from './conversations.ts';

const { duties, findings, conversations, runs, steps } = database;

const RUNS_KEPT = 20;
const FINDINGS_KEPT = 500;

const isOf =
  ({ installationId, person }: Omit<Owner, 'project'>) =>
  ({ owner }: { owner: Owner }): boolean =>
    owner.installationId === installationId && owner.person === person;

/** Changes the duty as it is stored now, so that a run that ends late undoes no pause or edit, and revives nothing. */
export function changeDuty<Kept extends Duty>(
  { id }: Pick<Kept, 'id' | 'kind'>,
  change: (stored: Kept) => Partial<Kept> | undefined,
): Promise<Kept | undefined> {
  return database.transaction('rw', duties, async () => {
    const stored = (await duties.get(id)) as Kept | undefined;
    const changed = stored && change(stored);
    if (!changed) return undefined;
    await duties.put({ ...stored, ...changed });
    return { ...stored, ...changed };
  });
}

export async function markFindingsRead(ids: readonly Finding['id'][]): Promise<void> {
  await findings.where('id').anyOf(ids).modify({ read: true });
}

export function deleteFindings(ids: readonly Finding['id'][]): Promise<void> {
  return findings.bulkDelete([...ids]);
}

/** Its findings and conversations stay, for the person to read or delete. */
export function deleteDuty(id: string): Promise<void> {
  return duties.delete(id);
}

type NewFinding = Omit<Finding, 'ownerKey' | 'at' | 'read' | 'count'> & Partial<Finding>;

/** It takes the place of one with the same id, and may be part of a wider transaction. The oldest make room. */
export function raiseFinding(finding: NewFinding): Promise<void> {
  const key = ownerKey(finding.owner);
  return database.transaction('rw', findings, async () => {
    await findings.put({ at: Date.now(), read: false, count: 1, ...finding, ownerKey: key });
    const own = (): ReturnType<typeof findings.toCollection> => findings.where({ ownerKey: key });
    if ((await own().count()) <= FINDINGS_KEPT) return;
    const old = (await own().sortBy('at')).slice(0, -FINDINGS_KEPT);
    await findings.bulkDelete(old.map(({ id }) => id));
  });
}

/** Counts one more time for a finding, and makes it news again if it has not been since `before`. */
export async function remindOf(id: string, before: number): Promise<void> {
  await findings.where({ id }).modify((finding) => {
    finding.count++;
    if (finding.at < before) Object.assign(finding, { at: Date.now(), read: false });
  });
}

/** Stored with the events of a run that started by itself, so that no end or card goes untold. */
export async function recordNews(
  { id, title, status }: Conversation,
  { dutyId = '', owner, startedAt }: RunRecord,
  event: ConversationEvent,
): Promise<void> {
  const problem = 'problem' in event ? event.problem : undefined;
  await duties.where({ id: dutyId }).modify((duty) => {
    if (duty.kind === 'question' && duty.open?.conversationId === id) delete duty.open;
    const isLatest = event.type === 'run_started' || duty.lastRun?.conversationId === id;
    if (isLatest) duty.lastRun = { at: startedAt, status, conversationId: id, problem };
  });
  if (status === 'going') return findings.delete(id);
  if (status !== 'paused') await noteAnswered(dutyId);
  else if (problem?.cause === 'signed_out') await noteRefused(dutyId);
  const news = newsOf(event);
  await raiseFinding({
    id,
    owner,
    dutyId,
    conversationId: id,
    event: news?.event ?? 'stopped',
    title: `${title}: ${news?.headline ?? 'Stopped'}`,
    detail: problem?.message,
    // The person's own Stop is no news to them, and a missing sign-in has its own notice.
    read: !news || status === 'paused',
  });
}

/** Adds a run to its duty's one line for that day and model, so that the log keeps what was spent and stays small. */
async function foldIntoDay(run: RunRecord): Promise<void> {
  const id = `${run.dutyId}:${new Date(run.startedAt).toDateString()}:${run.model}`;
  const day = await runs.get(id);
  const sums = day && { usage: addUsage(day.usage, run.usage), stepCount: day.stepCount + run.stepCount };
  await Promise.all([
    runs.delete(run.id),
    steps.where('[runId+seq]').between([run.id, 0], [run.id, Infinity]).delete(),
    runs.put({ ...(day ?? run), ...sums, id, parentRunId: undefined, conversationId: '' }),
  ]);
}

/** Makes room for one more run of a duty. A conversation in which the person has answered or written is theirs. */
export async function forgetOldRuns(dutyId: string): Promise<void> {
  const own = await conversations.where({ dutyId }).sortBy('createdAt');
  const old = own.filter((one) => !one.isAttended && !isUnderway(one)).slice(0, 1 - RUNS_KEPT);
  for (const { id } of old) {
    await database.transaction('rw', database.tables, async () => {
      for (const run of await runs.where({ conversationId: id }).toArray()) {
        await deleteConversation(run.owner, id);
        await foldIntoDay(run);
      }
    });
  }
}

/** The person's own pause stays, and so does a sign-out's, which is the harder to lift. */
export async function pauseDuties(owner: Omit<Owner, 'project'>, paused: 'sign_in' | 'sign_out'): Promise<void> {
  await duties
    .filter((duty) => isOf(owner)(duty) && duty.paused !== 'person' && duty.paused !== 'sign_out')
    // Here the console does say who is signed in, so no read need show their return.
    .modify({ paused, wasRefused: undefined });
}

const signInNotice = ({ installationId, person }: Owner): string =>
  `sign-in:${JSON.stringify([installationId, person])}`;

function raiseSignInNotice(owner: Owner): Promise<void> {
  const title = 'Sign in again: your schedules and watchers are paused';
  return raiseFinding({ id: signInNotice(owner), owner, event: 'waiting', title, url: `${owner.installationId}/` });
}

async function withdrawSignInNotice(owner: Owner): Promise<void> {
  const waiting = duties.filter((duty) => isOf(owner)(duty) && (awaitsSignIn(duty) || duty.wasRefused === true));
  if ((await waiting.count()) === 0) await findings.delete(signInNotice(owner));
}

/**
 * Some consoles do not say who is signed in, so a refused read is the only sign, and trying it again the only test. Its
 * duty alone is paused, since one operation may refuse everyone, and the notice outlasts each try.
 */
export function noteRefused(dutyId: string): Promise<void> {
  return database.transaction('rw', duties, findings, async () => {
    const duty = await duties.get(dutyId);
    if (!duty) return;
    const told = await duties.filter((one) => isOf(duty.owner)(one) && Boolean(one.isTold || one.wasRefused)).count();
    await duties.put({ ...duty, paused: duty.paused ?? 'sign_in', isTold: true, wasRefused: true });
    if (told === 0) await raiseSignInNotice(duty.owner);
  });
}

export function noteAnswered(dutyId: string): Promise<void> {
  return database.transaction('rw', duties, findings, async () => {
    const duty = await duties.get(dutyId);
    if (!duty?.wasRefused) return;
    await duties.put({ ...duty, wasRefused: undefined, ...(!awaitsSignIn(duty) && { isTold: undefined }) });
    await withdrawSignInNotice(duty.owner);
  });
}

/** Once, however many duties wait and for however long. */
export function tellOfSignIn(owner: Owner): Promise<void> {
  return database.transaction('rw', duties, findings, async () => {
    const waiting = await duties.filter((duty) => isOf(owner)(duty) && awaitsSignIn(duty)).toArray();
    if (waiting.every(({ isTold }) => isTold)) return;
    await duties.bulkPut(waiting.map((duty) => ({ ...duty, isTold: true })));
    if (!waiting.some(({ isTold }) => isTold)) await raiseSignInNotice(owner);
  });
}

export function liftSignInPause(owner: Owner): Promise<void> {
  return database.transaction('rw', duties, findings, async () => {
    await duties.filter(isOf(owner)).modify((duty) => {
      if (awaitsSignIn(duty)) delete duty.paused;
      delete duty.isTold;
    });
    await withdrawSignInNotice(owner);
  });
}
