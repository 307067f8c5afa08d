import type { ConversationEvent } from '../events.ts';
import type { RunStatus } from '../run.ts';
import { statusAfter } from '../run-status.ts';
import { z } from '../zod.ts';

export const notificationSettings = {
  notifyInBrowser: z.boolean().default(true).describe('Show a notification when long work finishes, waits or stops.'),
  notifyOnBadge: z.boolean().default(true).describe("Count unread long work on the extension's icon."),
  notifyByWebhook: z.boolean().default(true).describe('Post to the webhook, if there is one.'),
};

export const webhookUrlSchema = z
  .url({ protocol: /^https?$/, error: 'Give an address that starts with https:// or http://.' })
  .refine((url) => !URL.parse(url)?.username && !URL.parse(url)?.password, 'Leave out the user name and password.');

export interface News {
  event: 'finished' | 'waiting' | 'stopped';
  status: RunStatus;
  headline: string;
}

const NEWS: Partial<Record<RunStatus, Omit<News, 'status'>>> = {
  finished: { event: 'finished', headline: 'Finished' },
  goal_complete: { event: 'finished', headline: 'Goal complete' },
  waiting: { event: 'waiting', headline: 'Waiting for you' },
  paused: { event: 'waiting', headline: 'Paused until you sign in again' },
  goal_blocked: { event: 'stopped', headline: 'Goal blocked' },
  round_limit: { event: 'stopped', headline: 'Stopped at its limit' },
  failed: { event: 'stopped', headline: 'Failed' },
  interrupted: { event: 'stopped', headline: 'Interrupted' },
};

/** A person's own Stop or Pause is no news to them, and a sub-agent's end is its parent's business. */
export function newsOf(event: ConversationEvent): News | undefined {
  if (event.type === 'run_ended' && (event.agentId || event.ending === 'paused')) return undefined;
  const status = statusAfter(event);
  const news = status && NEWS[status];
  return news && { ...news, status };
}
