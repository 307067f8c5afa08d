import { Failure } from '../failure.ts';
import type { People } from '../stand-ins.ts';
import type { TablePreview } from './table.ts';

export const MEGABYTE = 2 ** 20;
export const MAX_ADDED_BYTES = 25 * MEGABYTE;
export const MAX_FILE_BYTES = 64 * MEGABYTE;
export const KEPT_DAYS = 7;
/** Stands between the pages of a document's text. */
export const PAGE_BREAK = '\f';
const MAX_NAME_LENGTH = 100;

/** A file on its way into a workspace. */
export interface NewFile {
  name: string;
  /** What it holds, in a line: "120 rows with id, name". */
  summary: string;
  /** Always text. As a blob it is read only when asked for, so listing a workspace is cheap. */
  content: Blob;
  /** Only a document has pages. */
  pageCount?: number;
  /** Only a table that the person added has these. */
  preview?: TablePreview;
  /** The real values behind an added file's stand-ins, until its message hands them to the conversation. */
  people?: People;
  /** What the person can have read again. It is not redacted, so it is kept only until its message is sent. */
  original?: { name: string; content: Blob; sheet?: string };
}

/** `conversationId` is empty for the conversation that has no message yet. */
export interface WorkspaceKey {
  ownerKey: string;
  conversationId: string;
}

export interface WorkspaceFile extends NewFile, WorkspaceKey {
  usedAt: number;
  /** An `unsent` file waits in the composer, and a `queued` one with its message. A `published` one is the copy that the thread shows. */
  state: 'unsent' | 'queued' | 'kept' | 'published';
}

/** A name that is safe in a Markdown link and as a download. Asking for a file goes through this too. */
export function fileName(given: string): string {
  const words = given.normalize('NFC').replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-');
  const name = words.slice(-MAX_NAME_LENGTH).replace(/^[.-]+/, '');
  if (!name) throw new Failure('bad_input', 'A file needs a name, such as runs.json.');
  return name.toWellFormed();
}

export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
}

export function stemOf(name: string): string {
  return name.replace(/\.\w+$/, '');
}

export function sizeInWords(bytes: number): string {
  return bytes < MEGABYTE ? `${Math.ceil(bytes / 1024)} kB` : `${Number((bytes / MEGABYTE).toFixed(1))} MB`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function refuseOversize(name: string, bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw new Failure('bad_input', `${name} is larger than ${sizeInWords(limit)}, which is the most for one file.`);
}
