import { Failure } from '../domain/failure.ts';
import { tokenSchema } from '../domain/integration.ts';
import { SEARCHES_A_DAY, type SearchService } from '../domain/web.ts';
import { database } from '../store/database.ts';
import { readKey, saveKey } from './keys.ts';
import { readPolicy } from './policy.ts';

const KEY_ID = 'web-search';
const COUNT_ROW = 'web-searches';

export async function readSearchKey({ url }: SearchService): Promise<string | undefined> {
  const { searchKey } = await readPolicy();
  return searchKey || ((await readKey(KEY_ID, url)) as string | undefined) || undefined;
}

export function saveSearchKey({ url }: SearchService, key: string): Promise<void> {
  return saveKey(KEY_ID, url, tokenSchema.parse(key));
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
