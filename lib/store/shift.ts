import { type Conversation, isUnderway } from '../domain/conversation.ts';
import type { Owner } from '../domain/installation.ts';
import type { Duty, Finding } from '../domain/shift.ts';
import { database } from './database.ts';
import { peopleLastSeen } from './reads.ts';

/** The person whose things may be shown, by installation id. */
type SignedInPeople = ReadonlyMap<string, string>;

const isOf =
  (people: SignedInPeople) =>
  ({ owner }: { owner: Owner }): boolean =>
    people.get(owner.installationId) === owner.person;

export function readDuty(id: string): Promise<Duty | undefined> {
  return database.duties.get(id);
}

/** A watcher while it lives, and then the finding that it left under the same id. */
export async function readWatched(id: string): Promise<{ duty?: Duty; finding?: Finding }> {
  const [duty, finding] = await Promise.all([readDuty(id), database.findings.get(id)]);
  return { duty, finding };
}

/** In every project, oldest first. */
export function dutiesOf(people: SignedInPeople): Promise<Duty[]> {
  return database.duties.filter(isOf(people)).sortBy('createdAt');
}

/** In every project, newest first. */
export function findingsOf(people: SignedInPeople): Promise<Finding[]> {
  return database.findings.orderBy('at').reverse().filter(isOf(people)).toArray();
}

/** The run log outlives a conversation, so this holds for one that has been deleted too. */
export async function hasRunIn(conversationId: string): Promise<boolean> {
  return (await database.runs.where({ conversationId }).count()) > 0;
}

/** By every run in this browser that started by itself. */
export async function unattendedTokensSince(time: number): Promise<number> {
  const runs = await database.runs.where('startedAt').aboveOrEqual(time).toArray();
  return runs.reduce((sum, { dutyId, usage }) => sum + (dutyId ? usage.totalTokens : 0), 0);
}

/** The conversation of its last run, while that has yet to end. What the person goes on to ask there does not count. */
export async function unfinishedRunOf({ lastRun }: Duty): Promise<Conversation | undefined> {
  if (!lastRun?.conversationId || !isUnderway(lastRun)) return undefined;
  const conversation = await database.conversations.get(lastRun.conversationId);
  return conversation && isUnderway(conversation) ? conversation : undefined;
}

/** Those of whoever was last seen signed in on each console. */
export async function unreadFindings(): Promise<Finding[]> {
  return (await findingsOf(await peopleLastSeen())).filter(({ read }) => !read);
}
