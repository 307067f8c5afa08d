import type { LiveReply } from '../../domain/model.ts';
import { saveLiveReply } from '../../store/writes/append-events.ts';

const SAVE_EVERY_MS = 300;
/** Each message holds the whole reply, so a long one is sent less often: after a millisecond for this many characters. */
const CHARACTERS_PER_MS = 1000;
const LONG_REPLY = 4000;

type Listener = (ownerKey: string, conversationId: string, live: LiveReply | null) => void;
const listeners = new Set<Listener>();

export function onLiveReply(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Sends streamed text to the open panels at once, and to the store a few times a second. `null` ends a reply. */
export function liveReplyPublisher(ownerKey: string, conversationId: string): (live: LiveReply | null) => void {
  let savedAt = Date.now();
  let newest: LiveReply | null = null;
  let held: ReturnType<typeof setTimeout> | undefined;
  const publish = (): void => {
    clearTimeout(held);
    held = undefined;
    for (const listener of listeners) listener(ownerKey, conversationId, newest);
  };
  return (live) => {
    newest = live;
    const length = live ? live.text.length + live.reasoning.length : 0;
    if (length < LONG_REPLY) publish();
    else held ??= setTimeout(publish, length / CHARACTERS_PER_MS);
    if (!live || Date.now() - savedAt < SAVE_EVERY_MS) return;
    savedAt = Date.now();
    // A store that fails is reported when the step itself is saved.
    saveLiveReply(conversationId, live).catch(() => undefined);
  };
}
