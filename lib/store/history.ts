import type { Conversation } from '../domain/conversation.ts';
import type { ConversationEvent } from '../domain/events.ts';
import { database } from './database.ts';
import { readEvents } from './reads.ts';

export interface HistoryRow {
  conversation: Conversation;
  /** The words around a search's first match, unless the title has them all. */
  excerpt?: string;
}

const SEARCH_BATCH = 50;
const EXCERPT_LEAD = 24;
const EXCERPT_LENGTH = 140;

function newestFirst(ownerKey: string) {
  return database.conversations.where('[ownerKey+updatedAt]').between([ownerKey, 0], [ownerKey, Infinity]).reverse();
}

export async function readHistory(ownerKey: string, limit: number): Promise<HistoryRow[]> {
  return (await newestFirst(ownerKey).limit(limit).toArray()).map((conversation) => ({ conversation }));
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

async function match(conversation: Conversation, words: string[]): Promise<HistoryRow[]> {
  const title = fold(conversation.title);
  const wanted = words.filter((word) => !title.includes(word));
  if (wanted.length === 0) return [{ conversation }];
  const said = (await readEvents(conversation.id)).map(saidIn).join(' ').replace(/\s+/g, ' ');
  const folded = fold(said);
  const places = wanted.map((word) => folded.indexOf(word));
  if (places.includes(-1)) return [];
  const start = said.lastIndexOf(' ', Math.min(...places) - EXCERPT_LEAD) + 1;
  return [{ conversation, excerpt: (start > 1 ? '…' : '') + said.slice(start, start + EXCERPT_LENGTH).trim() }];
}

/** The newest conversations whose title, messages and replies hold every word, whatever its case or accents. */
export async function searchHistory(
  ownerKey: string,
  query: string,
  limit: number,
  signal?: AbortSignal,
): Promise<HistoryRow[]> {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const conversations = await newestFirst(ownerKey).toArray();
  const rows: HistoryRow[] = [];
  for (let start = 0; start < conversations.length && rows.length < limit && !signal?.aborted; start += SEARCH_BATCH) {
    const batch = conversations.slice(start, start + SEARCH_BATCH);
    rows.push(...(await Promise.all(batch.map((conversation) => match(conversation, words)))).flat());
  }
  return rows.slice(0, limit);
}
