import type { Choice, ChoiceName, Conversation } from '../domain/conversation.ts';
import type { ConversationEvent } from '../domain/events.ts';
import { type Owner, ownerKey } from '../domain/installation.ts';
import type { LiveReply } from '../domain/model.ts';
import type { RunRecord, RunStatus, StepRecord } from '../domain/run.ts';
import type { Memory } from '../domain/shift.ts';
import type { People } from '../domain/stand-ins.ts';
import { database } from './database.ts';

/** A live query keeps silent about a database that cannot be opened. This does not. */
export async function openDatabase(): Promise<void> {
  await database.open();
}

export function readEvents(conversationId: string, fromSeq = 0, beforeSeq = Infinity): Promise<ConversationEvent[]> {
  return database.events
    .where('[conversationId+seq]')
    .between([conversationId, fromSeq], [conversationId, beforeSeq])
    .toArray();
}

export async function readEventsSince(conversationId: string, time: number): Promise<ConversationEvent[]> {
  const all = database.events.where('[conversationId+seq]').between([conversationId, 0], [conversationId, Infinity]);
  return (
    await all
      .reverse()
      .until(({ at }) => at < time)
      .toArray()
  ).reverse();
}

export function readConversation(id: string): Promise<Conversation | undefined> {
  return database.conversations.get(id);
}

export function conversationsWithStatus(...statuses: RunStatus[]): Promise<Conversation[]> {
  return database.conversations.where('status').anyOf(statuses).toArray();
}

/** About `count` events before `beforeSeq`: more where that would cut a run in two. */
export async function readRunsBefore(
  conversationId: string,
  beforeSeq: number,
  count: number,
): Promise<ConversationEvent[]> {
  let events: ConversationEvent[] = [];
  for (let end = beforeSeq; end > 0; end -= count) {
    const page = await readEvents(conversationId, Math.max(0, end - count), end);
    const start = page.findIndex(({ type, agentId }) => type === 'run_started' && !agentId);
    events = [...page.slice(Math.max(0, start)), ...events];
    if (start >= 0) break;
  }
  return events;
}

export function findEventBefore(
  conversationId: string,
  beforeSeq: number,
  matches: (event: ConversationEvent) => boolean,
): Promise<ConversationEvent | undefined> {
  const earlier = database.events
    .where('[conversationId+seq]')
    .between([conversationId, 0], [conversationId, beforeSeq]);
  return earlier.reverse().filter(matches).first();
}

/** Whom a conversation's stand-ins stand for, each as first spelt. With a `source`, only those whom it named. */
export async function readPeople(conversationId: string, source?: string): Promise<People> {
  const rows = await database.people.where({ conversationId }).reverse().toArray();
  const wanted = rows.filter((row) => source === undefined || row.source === source);
  return Object.fromEntries(wanted.flatMap(({ people }) => Object.entries(people)));
}

export async function readLiveReply(conversationId: string): Promise<LiveReply | undefined> {
  return (await database.liveReplies.get(conversationId))?.live;
}

export async function readDraft(ownerKey: string, conversationId = ''): Promise<string> {
  return (await database.drafts.get([ownerKey, conversationId]))?.text ?? '';
}

export function readChoices(conversationId: string): Promise<Choice[]> {
  return database.choices.where({ conversationId }).toArray();
}

export async function readChoice(conversationId: string, name: ChoiceName): Promise<string | undefined> {
  return (await database.choices.get([conversationId, name]))?.text;
}

export async function readTabIds(ownerKey: string): Promise<string[]> {
  return (await database.tabRows.get(ownerKey))?.conversationIds ?? [];
}

export async function readTabs(ownerKey: string): Promise<Conversation[]> {
  const conversations = await database.conversations.bulkGet(await readTabIds(ownerKey));
  return conversations.filter((conversation) => conversation !== undefined);
}

export async function anyoneHasTabs(installationId: string): Promise<boolean> {
  return (await database.tabRows.where({ installationId }).count()) > 0;
}

export const LAST_SEEN = 'last-seen:';

/** By installation id. Outside a console's page, only these people's runs and conversations are shown. */
export async function peopleLastSeen(): Promise<Map<string, string>> {
  const rows = await database.settings.where('name').startsWith(LAST_SEEN).toArray();
  return new Map(rows.map(({ name, value }) => [name.slice(LAST_SEEN.length), String(value)]));
}

/** The person whose runs may be shown, by installation id. */
type SignedInPeople = ReadonlyMap<string, string>;

/** Newest first. */
export async function runsSince(time: number, people: SignedInPeople): Promise<RunRecord[]> {
  const runs = await database.runs.where('startedAt').aboveOrEqual(time).toArray();
  return runs.filter(({ owner }) => people.get(owner.installationId) === owner.person).reverse();
}

/** Stops at the first, so that a live query reads no more as the log grows. */
export async function hasFinishedRun(people: SignedInPeople): Promise<boolean> {
  const finished = database.runs.filter(
    ({ owner, status }) => status === 'finished' && people.get(owner.installationId) === owner.person,
  );
  return (await finished.first()) !== undefined;
}

export function readSteps(runId: string): Promise<StepRecord[]> {
  return database.steps.where('[runId+seq]').between([runId, 0], [runId, Number.POSITIVE_INFINITY]).toArray();
}

export function isOfPeople({ installationId, ownerKey }: Conversation, people: SignedInPeople): boolean {
  const [, , person]: string[] = JSON.parse(ownerKey);
  return people.get(installationId) === person;
}

/** Those that need the person come first. */
export async function activeConversations(people: SignedInPeople): Promise<Conversation[]> {
  const active = await conversationsWithStatus('going', 'waiting', 'paused');
  return active
    .filter((conversation) => !conversation.imported && isOfPeople(conversation, people))
    .sort((a, b) => Number(a.status === 'going') - Number(b.status === 'going') || b.updatedAt - a.updatedAt);
}

export async function readCached(id: string): Promise<unknown> {
  return (await database.cache.get(id))?.value;
}

/** Newest first. One that was made outside any project holds in each. */
export async function readMemories(owner: Owner): Promise<Memory[]> {
  const keys = new Set([ownerKey(owner), ownerKey({ ...owner, project: '' })]);
  const rows = await Promise.all([...keys].map((key) => database.memories.where({ ownerKey: key }).toArray()));
  return rows.flat().sort((a, b) => b.at - a.at);
}
