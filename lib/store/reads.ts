import type { Conversation } from '../domain/conversation.ts';
import type { ConversationEvent } from '../domain/events.ts';
import type { RunStatus } from '../domain/run.ts';
import { database } from './database.ts';

export function readEvents(conversationId: string, fromSeq = 0): Promise<ConversationEvent[]> {
  return database.events
    .where('[conversationId+seq]')
    .between([conversationId, fromSeq], [conversationId, Number.POSITIVE_INFINITY])
    .toArray();
}

export function readConversation(id: string): Promise<Conversation | undefined> {
  return database.conversations.get(id);
}

export function conversationsWithStatus(...statuses: RunStatus[]): Promise<Conversation[]> {
  return database.conversations.where('status').anyOf(statuses).toArray();
}
