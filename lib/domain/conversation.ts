import type { RunStatus } from './run.ts';
import type { Work } from './work/work.ts';

export const MAX_MESSAGE_LENGTH = 200_000;
export const MAX_TITLE_LENGTH = 200;

export interface Conversation {
  id: string;
  /** The `ownerKey` of its person, installation and project. */
  ownerKey: string;
  installationId: string;
  title: string;
  createdAt: number;
  updatedAt: number;
  /** The status of its newest run. */
  status: RunStatus;
  unread: boolean;
  eventCount: number;
  /** An imported conversation never resumes and offers no Undo. */
  imported?: boolean;
  /** The schedule or watcher that began it. */
  dutyId?: string;
  /** The person has since answered or written in it, so it is never cleared away. */
  isAttended?: boolean;
  /** The causes that were diagnosed in it, so that finding one again reads no other conversation. */
  signatures?: string[];
  /** What it works toward: plan, goal, queue, sub-agents. */
  work?: Work;
}

/** An unsent message. `conversationId` is empty for the conversation that has no message yet. */
export interface Draft {
  ownerKey: string;
  conversationId: string;
  text: string;
}

/** What a choice is, then the id of the card, call or message that it belongs to. */
export type ChoiceName =
  `${'unticked' | 'editing' | 'arguments' | 'plan' | 'changes' | 'answer' | 'queued' | 'resend'}:${string}`;

/** Ticks or text in the thread that the person has not sent yet. With no text, it has been withdrawn. */
export interface Choice {
  conversationId: string;
  name: string;
  text?: string;
  /** The later of two wins. */
  at: number;
}

/** A conversation's messages and replies, as of its first `eventCount` events. It can always be built again. */
export interface SearchText {
  id: string;
  eventCount: number;
  said: string;
}

/** The conversations that have a tab in one owner's toolbar, from left to right. */
export interface TabRow {
  ownerKey: string;
  installationId: string;
  conversationIds: string[];
}

/** Whether its newest run has yet to end. */
export function isUnderway({ status, work }: Pick<Conversation, 'status' | 'work'>): boolean {
  return status === 'going' || status === 'waiting' || (status === 'paused' && !work?.hasEnded);
}
