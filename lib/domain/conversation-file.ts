import type { ConversationEvent } from './events.ts';
import type { People } from './stand-ins.ts';

export const FILE_FORMAT = 'studio-copilot-conversation';
export const FILE_FORMAT_VERSION = 2;
export const MAX_FILE_BYTES = 20_000_000;
export const FILE_TOO_LARGE = `This file is larger than ${MAX_FILE_BYTES / 1_000_000} MB, the most that can be imported.`;

/** A conversation as it is exported and imported. */
export interface ConversationFile {
  format: typeof FILE_FORMAT;
  formatVersion: typeof FILE_FORMAT_VERSION;
  title: string;
  events: ConversationEvent[];
  /** Whom the stand-ins in the events stand for. */
  people?: People;
}
