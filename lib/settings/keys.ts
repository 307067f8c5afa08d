import { database } from '../store/database.ts';

/** A key is handed out only for the origin that it was saved for, so a changed address never receives it. */
export async function readKey(id: string, url: string): Promise<unknown> {
  const key = await database.keys.get(id);
  return key?.origin === new URL(url).origin ? key.value : undefined;
}

export async function saveKey(id: string, url: string, value: unknown): Promise<void> {
  await database.keys.put({ id, origin: new URL(url).origin, value });
}

export function deleteKey(id: string): Promise<void> {
  return database.keys.delete(id);
}
