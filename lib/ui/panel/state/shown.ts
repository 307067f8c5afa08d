import { computed, effect, signal } from '@preact/signals';
import { liveQuery } from 'dexie';
import type { Conversation } from '../../../domain/conversation.ts';
import type { ConversationEvent } from '../../../domain/events.ts';
import type { WorkAction } from '../../../domain/panel-messages.ts';
import { openDatabase, readConversation, readEvents, readRunsBefore } from '../../../store/reads.ts';
import { followPeople } from '../../kit/stand-ins.tsx';
import { installation, owner, reportStorageError, status } from './status.ts';
import { attempt, view } from './view.ts';
import { request } from './worker-port.ts';

const PAGE_OF_EVENTS = 60;

export interface Shown {
  id: string;
  /** Absent until its first message is stored. */
  conversation?: Conversation;
  /** The end of the conversation, from the start of some run. */
  events: readonly ConversationEvent[];
}

// Firefox gives a frame on an http:// page no randomUUID.
function newId(): string {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(16).padStart(8, '0')).join('');
}

/** The id that the empty conversation will have, known early so that its first token is not missed. */
const emptyId = signal(newId());
const loaded = signal<(Shown & { owner: string; gone: boolean }) | undefined>(undefined);
const pageIsVisible = signal(!document.hidden);

export const shownId = computed(() => view.value.conversationId ?? emptyId.value);
const current = computed(() =>
  loaded.value?.id === shownId.value && loaded.value.owner === owner.value ? loaded.value : undefined,
);
/** The view names a conversation that this person does not have. */
export const isGone = computed(() => current.value?.gone === true);
/** Undefined while it loads. */
export const shown = computed((): Shown | undefined => {
  // The empty conversation has nothing to wait for.
  if (!owner.value || (!view.value.conversationId && !current.value)) return { id: shownId.value, events: [] };
  return isGone.value ? undefined : current.value;
});

function eventsHeld(id: string): readonly ConversationEvent[] {
  const held = loaded.peek();
  return held?.id === id ? held.events : [];
}

/** The row changes with every event, so only it is watched, and each event is read once. */
async function readNews(id: string, ownerKey: string): Promise<Shown> {
  const conversation = await readConversation(id);
  if (conversation?.ownerKey !== ownerKey) return { id, events: [] };
  const last = eventsHeld(id).at(-1);
  const events = await (last
    ? readEvents(id, last.seq + 1, conversation.eventCount)
    : readRunsBefore(id, conversation.eventCount, PAGE_OF_EVENTS));
  return { id, conversation, events };
}

export async function showEarlier(count = PAGE_OF_EVENTS): Promise<void> {
  const id = shownId.peek();
  const first = eventsHeld(id)[0];
  const earlier = await readRunsBefore(id, first?.seq ?? 0, count);
  const held = loaded.peek();
  if (held && held.events[0] === first) loaded.value = { ...held, events: [...earlier, ...held.events] };
}

export function followConversation(): void {
  // An empty conversation is drawn without the database, so opening it does not hold up the first paint.
  const isNeeded = computed(() => status.value !== undefined || view.value.conversationId !== undefined);
  effect(() => {
    if (isNeeded.value) setTimeout(() => openDatabase().catch(reportStorageError));
  });
  effect(() => {
    const id = shownId.value;
    const ownerKey = owner.value;
    if (!ownerKey) return;
    const subscription = liveQuery(() => readNews(id, ownerKey)).subscribe(({ conversation, events }) => {
      const held = conversation ? eventsHeld(id) : [];
      const news = events.filter(({ seq }) => seq > (held.at(-1)?.seq ?? -1));
      const gone = !conversation && view.peek().conversationId === id;
      loaded.value = { id, owner: ownerKey, gone, conversation, events: news.length > 0 ? [...held, ...news] : held };
    }, reportStorageError);
    return () => {
      subscription.unsubscribe();
      if (id === emptyId.peek() && shownId.peek() !== id) emptyId.value = newId();
    };
  });
  effect(() => {
    if (view.value.conversationId === emptyId.value) emptyId.value = newId();
  });
  const storedId = computed(() => current.value?.conversation?.id);
  const installationId = computed(() => installation.value?.id);
  effect(() => (storedId.value ? followPeople(storedId.value, installationId.value) : undefined));
  document.addEventListener('visibilitychange', () => {
    pageIsVisible.value = !document.hidden;
  });
  effect(() => {
    const conversation = shown.value?.conversation;
    if (!conversation?.unread || !view.value.open || view.value.history || !pageIsVisible.value) return;
    request({ type: 'mark_read', conversationId: conversation.id }).catch(() => undefined);
  });
}

export function actOnWork(action: WorkAction): Promise<void> {
  return attempt({ type: 'work', conversationId: shownId.peek(), action });
}
