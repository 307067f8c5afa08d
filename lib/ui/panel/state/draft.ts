import { batch, computed, effect, signal } from '@preact/signals';
import { MAX_MESSAGE_LENGTH } from '../../../domain/conversation.ts';
import { Failure, toProblem } from '../../../domain/failure.ts';
import { readDraft, readEvents } from '../../../store/reads.ts';
import { filesRead } from '../../files/being-read.ts';
import { shown, shownId } from './shown.ts';
import { checking, checkStatus, owner, reportStorageError, status, storageProblem } from './status.ts';
import { act, refusal, view } from './view.ts';
import { Dropped, request } from './worker-port.ts';

/** By conversation id, and by the empty string for the empty conversation. */
const drafts = signal<Record<string, string>>({});
const draftKey = computed(() => view.value.conversationId ?? '');
const unsaved = new Set<string>();
let isSaving = false;
/** Whose drafts these are. */
let writer: string | undefined;

export const draft = computed(() => drafts.value[draftKey.value]);
export const sending = signal(false);

/** One save at a time, and no timer, so that a reload just after a keystroke loses nothing. */
async function save(): Promise<void> {
  const ownerKey = writer;
  if (isSaving || !ownerKey) return;
  isSaving = true;
  // A key that is typed in again meanwhile comes round again.
  for (const key of unsaved) {
    if (ownerKey !== writer) break;
    const text = drafts.peek()[key] ?? '';
    // A draft that cannot be saved is still in the composer, and sending it reports the cause.
    await request({ type: 'save_draft', ownerKey, conversationId: key || undefined, text }).catch(() => undefined);
    // Only now, or the stored draft could be read back over this newer one.
    unsaved.delete(key);
    if (text !== (drafts.peek()[key] ?? '') && ownerKey === writer) unsaved.add(key);
  }
  isSaving = false;
  if (ownerKey !== writer) await save();
}

export function setDraft(text: string, key = draftKey.peek()): void {
  drafts.value = { ...drafts.peek(), [key]: text };
  unsaved.add(key);
  void save();
}

export function moveDraftToEmpty(key: string): void {
  const { [key]: text, '': waiting } = drafts.peek();
  if (!text) return;
  setDraft(waiting ? `${waiting}\n\n${text}` : text, '');
  setDraft('', key);
}

async function deliver(text: string, replaces?: number): Promise<void> {
  if (text.length > MAX_MESSAGE_LENGTH) {
    const [length, limit] = [text.length, MAX_MESSAGE_LENGTH].map((count) => count.toLocaleString('en'));
    throw new Failure('bad_input', `This message has ${length} characters, and the most is ${limit}. Shorten it.`);
  }
  const unreadable = storageProblem.peek();
  if (unreadable) throw new Failure(unreadable.cause, unreadable.message);
  const message = { type: 'send', conversationId: shownId.peek(), text, replaces } as const;
  await filesRead();
  const eventCount = shown.peek()?.conversation?.eventCount;
  try {
    await request(message);
  } catch (error) {
    if (!(error instanceof Dropped)) throw error;
    const stored = (await readEvents(message.conversationId, eventCount)).some(
      (event) =>
        event.type === 'message' ||
        event.type === 'message_queued' ||
        (event.type === 'wait_ended' && event.answer.text === text),
    );
    await (stored ? act({ kind: 'sent', conversationId: message.conversationId }) : request(message));
  }
}

/** Whether the worker has stored the message. If not, `refusal` says why. */
export async function sendMessage(text: string, replaces?: number): Promise<boolean> {
  if (sending.peek() || !text.trim()) return false;
  batch(() => {
    sending.value = true;
    refusal.value = undefined;
  });
  try {
    await deliver(text, replaces);
    if (status.peek()?.problem) await checkStatus();
    return true;
  } catch (error) {
    refusal.value = toProblem(error);
    void checkStatus();
    return false;
  } finally {
    sending.value = false;
  }
}

export async function sendDraft(): Promise<void> {
  const key = draftKey.peek();
  if (await sendMessage(draft.peek() ?? '')) setDraft('', key);
}

function addedTo(before = '', after = ''): string {
  if (after.startsWith(before)) return after.slice(before.length);
  // An edit of the earlier text is still the earlier writer's.
  return after[0] === before[0] ? '' : after;
}

/** Text that was typed before we knew whose it was goes after that person's stored draft. */
async function joinStored(ownerKey: string, key: string): Promise<void> {
  const stored = await readDraft(ownerKey, key);
  const typed = drafts.peek()[key];
  if (ownerKey !== writer || !typed) return;
  setDraft(stored && !typed.startsWith(stored) && !sending.peek() ? `${stored}\n\n${typed}` : typed, key);
}

export function followDraft(): void {
  // What is typed while the console is asked who is here belongs to whoever it names.
  let beforeCheck = drafts.peek();
  effect(() => {
    if (checking.value) beforeCheck = drafts.peek();
  });
  effect(() => {
    const ownerKey = owner.value;
    const key = draftKey.value;
    if (!ownerKey) return;
    if (writer !== ownerKey) {
      const { [key]: current = '', '': unplaced = '' } = drafts.peek();
      // The first keys can come before the frame knows which conversation it shows.
      const typed = writer ? addedTo(beforeCheck[key], current) : (key && unplaced) + current;
      drafts.value = typed ? { [key]: typed } : {};
      unsaved.clear();
      writer = ownerKey;
      if (typed) return void joinStored(ownerKey, key).catch(reportStorageError);
    }
    if (unsaved.has(key)) return void save();
    // Another browser tab may have changed it.
    const before = drafts.peek()[key];
    readDraft(ownerKey, key).then((text) => {
      if (ownerKey === writer && before === drafts.peek()[key]) drafts.value = { ...drafts.peek(), [key]: text };
    }, reportStorageError);
  });
  const quote = computed(() => view.value.quote);
  const isReady = computed(() => draft.value !== undefined || (status.value !== undefined && !owner.value));
  effect(() => {
    if (!quote.value || !isReady.value) return;
    const quoted = quote.value.trim().replace(/^/gm, '> ');
    setDraft([draft.peek()?.trimEnd(), `${quoted}\n\n`].filter(Boolean).join('\n\n'));
    void act({ kind: 'quoted' });
  });
}
