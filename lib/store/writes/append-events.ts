import type { Conversation } from '../../domain/conversation.ts';
import type { ConversationEvent, EventBody } from '../../domain/events.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { ownerKey } from '../../domain/installation.ts';
import { database } from '../database.ts';
import { logEvent, statusAfter } from './run-log.ts';

const TITLE_LENGTH = 60;

function titleOf(message: string): string {
  const characters = [
    ...message
      .trim()
      .replace(/\s+/g, ' ')
      .slice(0, TITLE_LENGTH * 2),
  ];
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH - 1).join('')}…` : characters.join('');
}

function conversationAfter(before: Conversation | undefined, event: ConversationEvent): Conversation {
  if (before) {
    return {
      ...before,
      title: before.title || (event.type === 'message' ? titleOf(event.text) : ''),
      status: statusAfter(event) ?? before.status,
      unread: before.unread || event.type === 'run_ended' || event.type === 'card_raised',
      updatedAt: event.at,
      eventCount: event.seq + 1,
    };
  }
  if (event.type !== 'run_started') throw new Error('the conversation has been deleted');
  const { owner } = event.run;
  return {
    id: event.conversationId,
    ownerKey: ownerKey(owner),
    installationId: owner.installationId,
    title: '',
    createdAt: event.at,
    updatedAt: event.at,
    status: 'going',
    unread: false,
    eventCount: 1,
  };
}

/** Stores all of the events or none, and with them the conversation's row and the run log. */
export async function appendEvents(
  conversationId: string,
  runId: string,
  bodies: readonly EventBody[],
): Promise<ConversationEvent[]> {
  const { conversations, events, liveReplies, runs, steps } = database;
  try {
    return await database.transaction('rw', [conversations, events, liveReplies, runs, steps], async () => {
      let conversation = await conversations.get(conversationId);
      const stored: ConversationEvent[] = [];
      for (const body of bodies) {
        const event = { ...body, conversationId, runId, seq: conversation?.eventCount ?? 0, at: Date.now() };
        conversation = conversationAfter(conversation, event);
        stored.push(event);
        await logEvent(event);
        if (event.type === 'model_step' || event.type === 'run_ended') await liveReplies.delete(conversationId);
      }
      await events.bulkAdd(stored);
      if (conversation) await conversations.put(conversation);
      return stored;
    });
  } catch (error) {
    throw new Failure(
      'storage',
      `History is not being saved (${toProblem(error).message}), so nothing will be changed.`,
    );
  }
}
