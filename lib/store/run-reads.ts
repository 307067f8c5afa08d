import type { Conversation } from '../domain/conversation.ts';
import type { RunRecord, StepRecord } from '../domain/run.ts';
import { database } from './database.ts';
import { conversationsWithStatus } from './reads.ts';

/** The person whose runs may be shown, by installation id. */
type People = ReadonlyMap<string, string>;

/** Newest first. */
export async function runsSince(time: number, people: People): Promise<RunRecord[]> {
  const runs = await database.runs.where('startedAt').aboveOrEqual(time).toArray();
  return runs.filter(({ owner }) => people.get(owner.installationId) === owner.person).reverse();
}

/** Stops at the first, so that a live query reads no more as the log grows. */
export async function hasFinishedRun(people: People): Promise<boolean> {
  const finished = database.runs.filter(
    ({ owner, status }) => status === 'finished' && people.get(owner.installationId) === owner.person,
  );
  return (await finished.first()) !== undefined;
}

export function readSteps(runId: string): Promise<StepRecord[]> {
  return database.steps.where('[runId+seq]').between([runId, 0], [runId, Number.POSITIVE_INFINITY]).toArray();
}

/** Those that need the person come first. */
export async function activeConversations(people: People): Promise<Conversation[]> {
  const active = await conversationsWithStatus('going', 'waiting', 'paused');
  return active
    .filter(({ installationId, ownerKey, imported }) => {
      const [, , person]: string[] = JSON.parse(ownerKey);
      return !imported && people.get(installationId) === person;
    })
    .sort((a, b) => Number(a.status === 'going') - Number(b.status === 'going') || b.updatedAt - a.updatedAt);
}
