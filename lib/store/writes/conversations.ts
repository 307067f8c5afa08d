import { type Choice, type Conversation, isUnderway } from '../../domain/conversation.ts';
import type { ConversationEvent } from '../../domain/events.ts';
import { Failure } from '../../domain/failure.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import type { People } from '../../domain/stand-ins.ts';
import { database } from '../database.ts';
import { readTabIds } from '../reads.ts';

const { conversations, events, liveReplies, drafts, choices, searchTexts, tabRows, files, people, findings } = database;
const TABLES = [conversations, events, liveReplies, drafts, choices, searchTexts, tabRows, files, people, findings];

export async function updateConversation(
  id: string,
  change: Partial<Pick<Conversation, 'title' | 'unread'>>,
): Promise<void> {
  await conversations.update(id, change);
}

export async function saveDraft(owner: Owner, conversationId: string | undefined, text: string): Promise<void> {
  const draft = { ownerKey: ownerKey(owner), conversationId: conversationId ?? '', text };
  await (text ? drafts.put(draft) : drafts.delete([draft.ownerKey, draft.conversationId]));
}

/** Saves can overtake one another, and one can come after its conversation has been deleted. */
export function saveChoice(choice: Choice): Promise<void> {
  const { conversationId, name, at } = choice;
  return database.transaction('rw', conversations, choices, async () => {
    const [conversation, kept] = await Promise.all([
      conversations.get(conversationId),
      choices.get([conversationId, name]),
    ]);
    if (conversation && at > (kept?.at ?? 0)) await choices.put(choice);
  });
}

export async function saveTabs(owner: Owner, conversationIds: string[]): Promise<void> {
  const row = { ownerKey: ownerKey(owner), installationId: owner.installationId, conversationIds };
  await (conversationIds.length > 0 ? tabRows.put(row) : tabRows.delete(row.ownerKey));
}

export function addConversation(conversation: Conversation, stored: ConversationEvent[], met?: People): Promise<void> {
  return database.transaction('rw', TABLES, async () => {
    await conversations.add(conversation);
    await events.bulkAdd(stored);
    if (met) await people.add({ conversationId: conversation.id, people: met });
  });
}

async function erase({ id, ownerKey }: Conversation): Promise<void> {
  await Promise.all([
    conversations.delete(id),
    events.where('[conversationId+seq]').between([id, 0], [id, Infinity]).delete(),
    liveReplies.delete(id),
    people.where({ conversationId: id }).delete(),
    drafts.delete([ownerKey, id]),
    choices.where({ conversationId: id }).delete(),
    searchTexts.delete(id),
    findings.delete(id),
    files.where('[ownerKey+conversationId]').equals([ownerKey, id]).delete(),
  ]);
}

/** Its runs stay in the run log. */
export function deleteConversation(owner: Owner, id: string): Promise<void> {
  return database.transaction('rw', TABLES, async () => {
    const conversation = await conversations.get(id);
    if (!conversation) return;
    if (isUnderway(conversation)) throw new Failure('refused', 'Stop this conversation before you delete it.');
    await erase(conversation);
    const others = (await readTabIds(conversation.ownerKey)).filter((tab) => tab !== id);
    await saveTabs(owner, others);
  });
}

/** Matches this person's rows on this installation, in any project. */
function ownedBy(installationId: string, person: string): (row: { ownerKey: string }) => boolean {
  return (row) => {
    const [, project] = JSON.parse(row.ownerKey) as [string, string];
    return row.ownerKey === ownerKey({ installationId, project, person });
  };
}

export async function conversationsOf(installationId: string, person: string): Promise<Conversation[]> {
  return (await conversations.toArray()).filter(ownedBy(installationId, person));
}

export function deleteAllOf(installationId: string, person: string): Promise<void> {
  return database.transaction('rw', TABLES, async () => {
    await Promise.all((await conversationsOf(installationId, person)).map(erase));
    await Promise.all(
      [drafts, tabRows, files, findings].map((table) => table.filter(ownedBy(installationId, person)).delete()),
    );
  });
}
