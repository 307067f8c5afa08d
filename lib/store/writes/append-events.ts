import type { Conversation } from '../../domain/conversation.ts';
import type { ConversationEvent, EventBody } from '../../domain/events.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import { ownerKey } from '../../domain/installation.ts';
import { NO_WORK, overallStatus, workAfter } from '../../domain/work/work.ts';
import { database } from '../database.ts';
import { logOf } from './run-log.ts';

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

function newConversation(event: ConversationEvent): Conversation {
  if (event.type !== 'run_started') throw new Error('the conversation has been deleted');
  const { conversationId: id, at, run } = event;
  const owned = { ownerKey: ownerKey(run.owner), installationId: run.owner.installationId };
  return { id, ...owned, title: '', createdAt: at, updatedAt: at, status: 'going', unread: false, eventCount: 0 };
}

function conversationAfter(before: Conversation, event: ConversationEvent): Conversation {
  const work = workAfter(before.work ?? NO_WORK, event);
  const status = overallStatus(work);
  return {
    ...before,
    title: before.title || (event.type === 'message' ? titleOf(event.text) : ''),
    work,
    status,
    unread: before.unread || (status !== before.status && status !== 'going'),
    updatedAt: event.at,
    eventCount: event.seq + 1,
  };
}

/** Stores all of the events or none, and with them the conversation's row and the run log. */
export async function appendEvents(
  conversationId: string,
  firstRunId: string,
  bodies: readonly EventBody[],
  agentId?: string,
): Promise<ConversationEvent[]> {
  const { conversations, events, liveReplies, runs, steps } = database;
  try {
    return await database.transaction('rw', [conversations, events, liveReplies, runs, steps], async () => {
      // Each wait on the database delays the run, so there are two: all reads, then all writes.
      let [conversation, openRun] = await Promise.all([conversations.get(conversationId), runs.get(firstRunId)]);
      const stored: ConversationEvent[] = [];
      let runId = firstRunId;
      for (const body of bodies) {
        if (body.type === 'run_started') runId = body.run.id;
        const event = {
          ...body,
          ...(agentId && { agentId }),
          conversationId,
          runId,
          seq: conversation?.eventCount ?? 0,
          at: Date.now(),
        };
        conversation = conversationAfter(conversation ?? newConversation(event), event);
        stored.push(event);
      }
      const log = logOf(stored, openRun);
      const endsReply = !agentId && stored.some(({ type }) => type === 'model_step' || type === 'run_ended');
      await Promise.all([
        events.bulkAdd(stored),
        conversation && conversations.put(conversation),
        runs.bulkPut(log.runs),
        steps.bulkPut(log.steps),
        endsReply && liveReplies.delete(conversationId),
      ]);
      return stored;
    });
  } catch (error) {
    throw new Failure(
      'storage',
      `History is not being saved (${toProblem(error).message}), so nothing will be changed.`,
    );
  }
}
