import type { WorkspaceFile, WorkspaceKey } from '../domain/files/file.ts';
import { database } from './database.ts';

export const SCRIPT_TIME = 'scriptTime';
export interface ScriptTime {
  month: string;
  milliseconds: number;
}

export function monthOf(time: number): string {
  return new Date(time).toLocaleDateString('sv').slice(0, 7);
}

export async function readFiles(key: WorkspaceKey, state?: WorkspaceFile['state']): Promise<WorkspaceFile[]> {
  const files = database.files.where('[ownerKey+conversationId]').equals([key.ownerKey, key.conversationId]);
  return (await files.toArray()).filter((file) => state === undefined || file.state === state);
}

export function readFile({ ownerKey, conversationId }: WorkspaceKey, name: string): Promise<WorkspaceFile | undefined> {
  return database.files.get([ownerKey, conversationId, name]);
}

export async function readScriptMilliseconds(now: number): Promise<number> {
  const time = (await database.settings.get(SCRIPT_TIME))?.value as ScriptTime | undefined;
  return time?.month === monthOf(now) ? time.milliseconds : 0;
}

/** Over every workspace in this browser. */
export async function readStorageUsed(): Promise<{ files: number; bytes: number }> {
  const files = await database.files.toArray();
  return { files: files.length, bytes: files.reduce((sum, { content }) => sum + content.size, 0) };
}
