import { liveQuery } from 'dexie';
import { browser } from 'wxt/browser';
import { readSettings } from '../../settings/settings.ts';
import { database } from '../../store/database.ts';

const PREFIX = 'unread-work:';

export async function countOnBadge(conversationId: string): Promise<void> {
  await database.settings.put({ name: PREFIX + conversationId, value: conversationId });
}

async function readCounted(): Promise<{ unread: number; seen: string[]; isOn: boolean }> {
  const ids = (await database.settings.where('name').startsWith(PREFIX).toArray()).map(({ value }) => String(value));
  const conversations = await database.conversations.bulkGet(ids);
  const seen = ids.filter((_id, index) => !conversations[index]?.unread);
  return { unread: ids.length - seen.length, seen, isOn: (await readSettings()).notifyOnBadge };
}

/** Reading or deleting a conversation takes it off the badge, and takes its notification away. */
export function followBadge(): void {
  liveQuery(readCounted).subscribe(({ unread, seen, isOn }) => {
    void browser.action.setBadgeText({ text: isOn && unread > 0 ? String(unread) : '' });
    for (const id of seen) {
      void browser.notifications.clear(id);
      void database.settings.delete(PREFIX + id);
    }
  });
}
