import type { Conversation } from '../../domain/conversation.ts';
import type { EventBody } from '../../domain/events.ts';
import { Failure } from '../../domain/failure.ts';
import {
  KEPT_DAYS,
  MAX_FILE_BYTES,
  MEGABYTE,
  type NewFile,
  refuseOversize,
  sizeInWords,
  type WorkspaceFile,
  type WorkspaceKey,
} from '../../domain/files/file.ts';
import type { AddedFiles } from '../../domain/page-messages.ts';
import { database } from '../database.ts';
import { monthOf, readFiles, readScriptMilliseconds, SCRIPT_TIME } from '../files.ts';

const MAX_WORKSPACE_BYTES = 512 * MEGABYTE;
const MAX_FILES = 500;
const DAY_MS = 86_400_000;
const { files, conversations, settings, keys } = database;

/** Stores all of the files or none. A file takes the place of one with its name. */
export function putFiles(key: WorkspaceKey, added: readonly NewFile[], state: WorkspaceFile['state']): Promise<void> {
  for (const { name, content } of added) refuseOversize(name, content.size, MAX_FILE_BYTES);
  return database.transaction('rw', [files, conversations], async () => {
    // A step may end just after a sign-out, and must leave nothing behind.
    if (key.conversationId && !(await conversations.get(key.conversationId))) {
      throw new Failure('refused', 'This conversation has been deleted.');
    }
    const staying = (await readFiles(key)).filter((file) => !added.some(({ name }) => name === file.name));
    const all = [...staying, ...added];
    if (all.length > MAX_FILES || all.reduce((sum, { content }) => sum + content.size, 0) > MAX_WORKSPACE_BYTES) {
      const limit = `${MAX_FILES} files and ${sizeInWords(MAX_WORKSPACE_BYTES)}`;
      throw new Failure('bad_input', `The workspace is full: it holds ${limit}. Start a new conversation.`);
    }
    await files.bulkPut(added.map((file) => ({ ...file, ...key, state, usedAt: Date.now() })));
  });
}

export function removeUnsentFile(key: WorkspaceKey, name: string): Promise<number> {
  const named = files.where('[ownerKey+conversationId+name]').equals([key.ownerKey, key.conversationId, name]);
  return named.filter(({ state }) => state === 'unsent').delete();
}

function filesSentWith(event: EventBody): AddedFiles {
  if (event.type === 'message_queued') return event.message.pointer.addedFiles;
  if (event.type === 'message') return event.pointer.addedFiles;
  return event.type === 'wait_ended' ? event.addedFiles : undefined;
}

export function movesFiles(event: EventBody): boolean {
  return filesSentWith(event) !== undefined || event.type === 'message_unqueued';
}

/**
 * Files go where their message goes, in the transaction that stores it: into the queue, into the workspace, or away.
 * `before` is absent for a first message, whose files waited in the empty conversation's composer.
 */
export async function moveFiles(
  events: readonly EventBody[],
  { id, ownerKey }: Conversation,
  before: Conversation | undefined,
): Promise<void> {
  for (const event of events) {
    const isLeaving = event.type === 'message_unqueued';
    const named = isLeaving
      ? before?.work?.queue.find((queued) => queued.id === event.id)?.pointer.addedFiles
      : filesSentWith(event);
    const keys = (named ?? []).map(({ name }): [string, string, string] => [ownerKey, before?.id ?? '', name]);
    const found = (await files.bulkGet(keys)).filter((file) => file !== undefined);
    if (isLeaving) {
      // A command that stores no message leaves its files to the composer.
      const left = found.filter(({ state }) => state === 'queued');
      await (event.removed
        ? files.bulkDelete(keys)
        : files.bulkPut(left.map((file) => ({ ...file, state: 'unsent' }))));
      continue;
    }
    const state = event.type === 'message_queued' ? 'queued' : 'kept';
    await files.bulkDelete(keys);
    for (const { original: _, people, ...file } of found) {
      const waiting = state === 'queued' && { people };
      await files.put({ ...file, ...waiting, conversationId: id, state, usedAt: Date.now() });
      if (people && !waiting) await database.people.add({ conversationId: id, people });
    }
  }
}

/** A workspace expires as a whole, by its newest `usedAt`, so marking one file is enough. */
export async function markUsed({ ownerKey, conversationId, name }: WorkspaceFile): Promise<void> {
  await files.update([ownerKey, conversationId, name], { usedAt: Date.now() });
}

export function removeExpiredFiles(now: number): Promise<void> {
  return database.transaction('rw', files, async () => {
    const oldest = now - KEPT_DAYS * DAY_MS;
    const idOf = ({ ownerKey, conversationId }: WorkspaceKey): string => ownerKey + conversationId;
    const inUse = new Set((await files.where('usedAt').above(oldest).toArray()).map(idOf));
    const stale = files.where('usedAt').belowOrEqual(oldest);
    await stale.filter((file) => !inUse.has(idOf(file))).delete();
  });
}

export function addScriptTime(milliseconds: number, now: number): Promise<void> {
  return database.transaction('rw', settings, async () => {
    const value = { month: monthOf(now), milliseconds: milliseconds + (await readScriptMilliseconds(now)) };
    await settings.put({ name: SCRIPT_TIME, value });
  });
}

/** Made once for this browser and sent nowhere. Without it, nobody can test a guess against a pseudonym. */
export function pseudonymSecret(): Promise<string> {
  return database.transaction('rw', keys, async () => {
    const row = (await keys.get('pseudonyms')) ?? { id: 'pseudonyms', origin: '', value: crypto.randomUUID() };
    await keys.put(row);
    return String(row.value);
  });
}
