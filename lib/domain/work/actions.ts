import { MAX_MESSAGE_LENGTH } from '../conversation.ts';
import { z } from '../zod.ts';
import { waitAnswerSchema } from './wait.ts';

const queueChangeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('edit'), text: z.string().min(1).max(MAX_MESSAGE_LENGTH) }),
  z.object({ kind: z.enum(['remove', 'send_now']) }),
]);
export type QueueChange = z.infer<typeof queueChangeSchema>;

/** What the person can do to a conversation's plan, goal, questions and queue. */
export const workActionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('answer'), callId: z.string(), answer: waitAnswerSchema }),
  z.object({ kind: z.literal('change_queued'), id: z.string(), change: queueChangeSchema }),
  z.object({ kind: z.enum(['drop_plan', 'pause_goal', 'resume_goal', 'drop_goal']) }),
]);
export type WorkAction = z.infer<typeof workActionSchema>;
