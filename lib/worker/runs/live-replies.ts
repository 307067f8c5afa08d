import type { LiveReply } from '../../domain/model.ts';
import { saveLiveReply } from '../../store/writes/live-replies.ts';

const SAVE_EVERY_MS = 300;

type Listener = (ownerKey: string, conversationId: string, live: LiveReply | null) => void;
const listeners = new Set<Listener>();

export function onLiveReply(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Sends streamed text to the open panels at once, and to the store a few times a second. `null` ends a reply. */
export function liveReplyPublisher(ownerKey: string, conversationId: string): (live: LiveReply | null) => void {
  let savedAt = Date.now();
  return (live) => {
    for (const listener of listeners) listener(ownerKey, conversationId, live);
    if (!live || Date.now() - savedAt < SAVE_EVERY_MS) return;
    savedAt = Date.now();
    // A store that fails is reported when the step itself is saved.
    saveLiveReply(conversationId, live).catch(() => undefined);
  };
}
