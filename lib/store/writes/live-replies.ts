import type { LiveReply } from '../../domain/model.ts';
import { database } from '../database.ts';

export async function saveLiveReply(conversationId: string, live: LiveReply): Promise<void> {
  await database.liveReplies.put({ conversationId, live });
}
