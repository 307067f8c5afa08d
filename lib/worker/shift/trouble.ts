// What watchers and the investigation do about a look that fails.
import { needsSignIn, type Problem, toProblem } from '../../domain/failure.ts';
import { counted } from '../../domain/files/file.ts';
import type { Owner } from '../../domain/installation.ts';
import type { Investigation, Watcher } from '../../domain/shift.ts';
import { database } from '../../store/database.ts';
import { changeDuty, noteRefused, raiseFinding } from '../../store/writes/shift.ts';
import { outletFor } from '../outlet.ts';
import { consoleOrPause } from './reach.ts';

type Looker = Watcher | Investigation;

const LONGEST_WAIT_MS = 15 * 60_000;
const TELL_AFTER_LOOKS = 3;
const TELL_AFTER_MS = 10 * 60_000;
/** When a console is down, its watchers find that out one after another. */
const SAME_NOTICE_MS = 60 * 60_000;

/** One failure is tried again at the usual time, and each further one doubles the wait. */
export function waitAfter({ trouble }: Looker, periodMs: number): number {
  const doubled = periodMs * 2 ** Math.max((trouble?.looks ?? 0) - 1, 0);
  return Math.max(periodMs, Math.min(doubled, LONGEST_WAIT_MS));
}

/** Why a look failed. What pauses a duty is thrown on, since the look is then still owed. */
export async function problemOf(error: unknown, owner: Owner): Promise<Problem> {
  const problem = toProblem(error);
  if (problem.cause === 'turned_off' || problem.cause === 'turned_off_by_policy') throw error;
  if (needsSignIn(problem)) await consoleOrPause(owner);
  return { ...problem, message: await outletFor('').redact(problem.message) };
}

async function tellOfTrouble({ id: dutyId, name, owner, ownerKey }: Looker, { message }: Problem): Promise<void> {
  const id = `unable:${ownerKey}`;
  const earlier = await database.findings.get(id);
  const notice = { id, owner, event: 'stopped' as const, detail: `${message}\nIt keeps trying, less and less often.` };
  if (!earlier || Date.now() - earlier.at >= SAME_NOTICE_MS) {
    return raiseFinding({ ...notice, dutyId, title: `Unable to look: ${name}` });
  }
  const count = earlier.count + 1;
  const title = `Unable to look: ${name}, and ${counted(count - 1, 'other')}`;
  if (earlier.dutyId !== dutyId) await raiseFinding({ ...earlier, ...notice, count, title, read: false });
}

/** Counts a failed look, puts off the next, and tells the person once when it has gone on. */
export function noteTrouble<Kept extends Looker>(
  duty: Kept,
  problem: Problem,
  next: (duty: Kept, now: number) => number | undefined,
): Promise<void> {
  // One refusal may be no more than a token that was being renewed.
  if (needsSignIn(problem) && duty.lastRun?.problem?.cause === problem.cause) return noteRefused(duty.id);
  return database.transaction('rw', database.duties, database.findings, async () => {
    const now = Date.now();
    let tells = false;
    await changeDuty<Kept>(duty, (stored) => {
      const { since = now, looks = 0, isTold = false } = stored.trouble ?? {};
      tells = !isTold && (looks + 1 >= TELL_AFTER_LOOKS || now - since >= TELL_AFTER_MS);
      const troubled = { ...stored, trouble: { since, looks: looks + 1, isTold: isTold || tells } };
      return {
        ...troubled,
        lastRun: { at: now, status: 'failed', problem },
        nextAt: next(troubled, now),
        plannedAt: now,
      };
    });
    if (tells) await tellOfTrouble(duty, problem);
  });
}
