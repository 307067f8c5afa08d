import type { RunStatus } from './run.ts';

export const MAX_MESSAGE_LENGTH = 200_000;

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
}
