import type { Conversation, SearchText } from '../domain/conversation.ts';
import type { ConversationEvent } from '../domain/events.ts';
import { holdsStandIn, revealText } from '../domain/stand-ins.ts';
import { database } from './database.ts';
import { readEvents, readPeople } from './reads.ts';

export interface HistoryRow {
  conversation: Conversation;
  /** The words around a search's first match, unless the title has them all. */
  excerpt?: string;
}

const SEARCH_BATCH = 50;
const EXCERPT_LEAD = 24;
const EXCERPT_LENGTH = 140;

/** By conversation id, so that each further key of a query reads nothing. */
const held = new Map<string, SearchText & { folded: string }>();

function oldestFirst(ownerKey: string) {
  return database.conversations.where('[ownerKey+updatedAt]').between([ownerKey, 0], [ownerKey, Infinity]);
}

export async function readHistory(ownerKey: string, limit: number): Promise<HistoryRow[]> {
  return (await oldestFirst(ownerKey).reverse().limit(limit).toArray()).map((conversation) => ({ conversation }));
}

function fold(text: string): string {
  return text
    .normalize('NFD')
    .replace(/\p{Mn}/gu, '')
    .toLowerCase();
}

function saidIn(event: ConversationEvent): string {
  if (event.type === 'message') return event.text;
  return event.type === 'model_step' ? event.reply.text : '';
}

/** What is searched is what the person reads, so it has the real names. */
async function withNews({ id, eventCount }: Conversation, before: SearchText | undefined): Promise<SearchText> {
  const news = (await readEvents(id, before?.eventCount)).map(saidIn).join(' ');
  const read = holdsStandIn(news) ? revealText(news, { people: await readPeople(id) }) : news;
  return { id, eventCount, said: `${before?.said ?? ''} ${read.replace(/\s+/g, ' ')}`.trim() };
}

/** Reads only the events that came after a text was last stored. The transaction keeps a deleted one from coming back. */
async function catchUp(ids: string[]): Promise<SearchText[]> {
  const { conversations, events, people, searchTexts } = database;
  let built: SearchText[] | undefined;
  await database
    .transaction('rw', [conversations, events, people, searchTexts], async () => {
      const [rows, texts] = await Promise.all([conversations.bulkGet(ids), searchTexts.bulkGet(ids)]);
      built = await Promise.all(rows.flatMap((row, index) => (row ? withNews(row, texts[index]) : [])));
      await searchTexts.bulkPut(built);
    })
    .catch((error) => {
      // With the disk full the search still answers, which is when people look for something to delete.
      if (!built) throw error;
    });
  return built ?? [];
}

function hold(texts: SearchText[]): void {
  for (const text of texts) held.set(text.id, { ...text, folded: fold(text.said) });
}

function match(conversation: Conversation, words: string[]): HistoryRow[] {
  const title = fold(conversation.title);
  const wanted = words.filter((word) => !title.includes(word));
  if (wanted.length === 0) return [{ conversation }];
  const { said = '', folded = '' } = held.get(conversation.id) ?? {};
  const places = wanted.map((word) => folded.indexOf(word));
  if (places.includes(-1)) return [];
  const start = said.lastIndexOf(' ', Math.min(...places) - EXCERPT_LEAD) + 1;
  return [{ conversation, excerpt: (start > 1 ? '…' : '') + said.slice(start, start + EXCERPT_LENGTH).trim() }];
}

/** All of an owner's conversations, newest first. Read forwards, they come in one request. */
export async function readSearchable(ownerKey: string): Promise<Conversation[]> {
  return (await oldestFirst(ownerKey).toArray()).reverse();
}

/**
 * The first of `conversations` whose title, messages and replies hold every word, whatever its case or accents.
 * It stores the texts that it has to build, so it cannot run in a live query.
 */
export async function searchHistory(
  conversations: readonly Conversation[],
  query: string,
  limit: number,
  signal?: AbortSignal,
): Promise<HistoryRow[]> {
  const words = fold(query).split(/\s+/).filter(Boolean);
  if (held.size === 0) hold(await database.searchTexts.toArray());
  const rows: HistoryRow[] = [];
  for (let start = 0; start < conversations.length && rows.length < limit && !signal?.aborted; start += SEARCH_BATCH) {
    const batch = conversations.slice(start, start + SEARCH_BATCH);
    const behind = batch.filter(({ id, eventCount }) => (held.get(id)?.eventCount ?? -1) < eventCount);
    if (behind.length > 0) hold(await catchUp(behind.map(({ id }) => id)));
    rows.push(...batch.flatMap((conversation) => match(conversation, words)));
  }
  return rows.slice(0, limit);
}
