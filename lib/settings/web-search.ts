import { Failure } from '../domain/failure.ts';
import { tokenSchema } from '../domain/integration.ts';
import { SEARCHES_A_DAY, type SearchService } from '../domain/web.ts';
import { database } from '../store/database.ts';
import { deleteKey, readKey, saveKey } from './keys.ts';
import { readPolicy } from './policy.ts';

/** Where an earlier release kept its one key. */
const SHARED_KEY_ID = 'web-search';
const COUNT_ROW = 'web-searches';

const keyId = (url: string): string => `web-search:${new URL(url).origin}`;

export async function readSearchKey({ url }: SearchService): Promise<string | undefined> {
  const { searchKey } = await readPolicy();
  return (
    searchKey ||
    (((await readKey(keyId(url), url)) ?? (await readKey(SHARED_KEY_ID, url))) as string | undefined) ||
    undefined
  );
}

/** Each service keeps its own key. An empty one removes it. */
export async function saveSearchKey({ url }: SearchService, key: string): Promise<void> {
  await saveKey(keyId(url), url, tokenSchema.parse(key));
  if ((await readKey(SHARED_KEY_ID, url)) !== undefined) await deleteKey(SHARED_KEY_ID);
}

export async function searchesToday(): Promise<number> {
  const counts = (await database.settings.get(COUNT_ROW))?.value as Record<string, number> | undefined;
  return counts?.[new Date().toDateString()] ?? 0;
}

/** Takes one of today's searches, or throws. */
export function countSearch(): Promise<void> {
  return database.transaction('rw', database.settings, async () => {
    const used = await searchesToday();
    if (used >= SEARCHES_A_DAY) {
      throw new Failure(
        'refused',
        `Today's ${SEARCHES_A_DAY} web searches are used up. There are more after midnight.`,
      );
    }
    await database.settings.put({ name: COUNT_ROW, value: { [new Date().toDateString()]: used + 1 } });
  });
}
