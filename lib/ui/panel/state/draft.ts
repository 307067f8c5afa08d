import { batch, computed, effect, signal } from '@preact/signals';
import { MAX_MESSAGE_LENGTH } from '../../../domain/conversation.ts';
import type { ConversationEvent } from '../../../domain/events.ts';
import { Failure, toProblem } from '../../../domain/failure.ts';
import type { FirstStep } from '../../../domain/starter.ts';
import { readDraft, readEvents } from '../../../store/reads.ts';
import { openWait } from '../../work/banner.ts';
import { shown, shownId } from './shown.ts';
import { checking, checkStatus, owner, reportStorageError, status, storageProblem } from './status.ts';
import { act, refusal, view } from './view.ts';
import { Dropped, request } from './worker-port.ts';

export const filesBeingRead = signal<File[]>([]);

/** A message waits for this, or it would leave without its files. */
async function filesRead(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const stop = effect(() => {
    if (filesBeingRead.value.length === 0) resolve();
  });
  await promise.then(stop);
}

interface Outgoing {
  conversationId: string;
  text: string;
  replaces?: number;
  isAside?: boolean;
  step?: FirstStep;
  /** The draft that it was taken from, and goes back to if it is refused. */
  from?: string;
}

/** By conversation id, and by the empty string for the empty conversation. */
const drafts = signal<Record<string, string>>({});
const draftKey = computed(() => view.value.conversationId ?? '');
const unsaved = new Set<string>();
let isSaving = false;
/** Whose drafts these are. */
let writer: string | undefined;
let lastDelivery: Promise<unknown> = Promise.resolve();
/** The id that the empty conversation takes once its first message is stored. */
let firstSentTo: string | undefined;

export const draft = computed(() => drafts.value[draftKey.value]);
/** Messages that have left the composer and are not stored yet, oldest first. */
const outbox = signal<Outgoing[]>([]);
export const sending = computed(() => outbox.value.length > 0);

const begunUnasked = signal<string | undefined>(undefined);
/** The draft was begun before a question or a plan came, so it is no answer to one. */
export const isAside = computed(() => begunUnasked.value === shownId.value);

const joined = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n\n');
const leaving = (key: string): Outgoing[] => outbox.peek().filter(({ from }) => from === key);

/** A message stays in the stored draft until it is stored itself. */
function textToSave(key: string): string {
  return joined(...leaving(key).map(({ text }) => text), drafts.peek()[key]);
}

/** One save at a time, and no timer, so that a reload just after a keystroke loses nothing. */
async function save(): Promise<void> {
  const ownerKey = writer;
  if (isSaving || !ownerKey) return;
  isSaving = true;
  // A key that is typed in again meanwhile comes round again.
  for (const key of unsaved) {
    if (ownerKey !== writer) break;
    const text = textToSave(key);
    // A draft that cannot be saved is still in the composer, and sending it reports the cause.
    await request({ type: 'save_draft', ownerKey, conversationId: key || undefined, text }).catch(() => undefined);
    // Only now, or the stored draft could be read back over this newer one.
    unsaved.delete(key);
    if (text !== textToSave(key) && ownerKey === writer) unsaved.add(key);
  }
  isSaving = false;
  if (ownerKey !== writer) await save();
}

export function setDraft(text: string, key = draftKey.peek()): void {
  drafts.value = { ...drafts.peek(), [key]: text };
  unsaved.add(key);
  void save();
}

function isAsked(events: readonly ConversationEvent[] = []): boolean {
  const kind = openWait(events)?.kind;
  return kind === 'question' || kind === 'plan';
}

/** What the person types, as opposed to text that is moved or given back. */
export function typeDraft(text: string): void {
  const { conversation, events } = shown.peek() ?? {};
  if (text[0] !== draft.peek()?.[0]) {
    const isGoing = sending.peek() || conversation?.status === 'going';
    begunUnasked.value = isGoing && !isAsked(events) ? shownId.peek() : undefined;
  }
  setDraft(text);
}

export function moveDraftToEmpty(key: string): void {
  const { [key]: text, '': waiting } = drafts.peek();
  if (!text) return;
  setDraft(joined(waiting, text), '');
  setDraft('', key);
}

/** Until then the stored draft has not been read, and nothing may be saved over it. */
function statusKnown(): Promise<void> {
  return new Promise((resolve) => {
    const stop = status.subscribe((known) => known && queueMicrotask(() => resolve(stop())));
  });
}

async function deliver({ conversationId, text, replaces, isAside, step }: Outgoing): Promise<void> {
  if (text.length > MAX_MESSAGE_LENGTH) {
    const [length, limit] = [text.length, MAX_MESSAGE_LENGTH].map((count) => count.toLocaleString('en'));
    throw new Failure('bad_input', `This message has ${length} characters, and the most is ${limit}. Shorten it.`);
  }
  await statusKnown();
  const unreadable = storageProblem.peek();
  if (unreadable) throw new Failure(unreadable.cause, unreadable.message);
  const message = { type: 'send', conversationId, text, replaces, isAside, step } as const;
  await filesRead();
  const eventCount = shown.peek()?.conversation?.eventCount;
  const isAnswer = !isAside && isAsked(shown.peek()?.events);
  try {
    await request(message);
  } catch (error) {
    if (!(error instanceof Dropped)) throw error;
    const stored = (await readEvents(message.conversationId, eventCount)).some(
      (event) =>
        event.type === 'message' ||
        event.type === 'message_queued' ||
        (event.type === 'wait_ended' && isAnswer && !event.agentId),
    );
    await (stored ? act({ kind: 'sent', conversationId: message.conversationId }) : request(message));
  }
}

/** Takes a message out of the outbox, and gives back to the composer the text of those that were not stored. */
function settle(messages: Outgoing[], isStored: boolean): void {
  const from = messages[0]?.from;
  batch(() => {
    outbox.value = outbox.peek().filter((other) => !messages.includes(other));
    if (from === undefined) return;
    const typed = drafts.peek()[from];
    if (!isStored) setDraft(joined(...messages.map(({ text }) => text), typed), from);
    else if (typed !== undefined) setDraft(typed, from);
  });
}

/** Messages go one at a time, in order. None overtakes one that was refused. */
function post(message: Outgoing): Promise<boolean> {
  outbox.value = [...outbox.peek(), message];
  refusal.value = undefined;
  const delivery = lastDelivery.then(async () => {
    if (!outbox.peek().includes(message)) return false;
    try {
      await deliver(message);
      if (status.peek()?.problem) await checkStatus();
      settle([message], true);
      return true;
    } catch (error) {
      refusal.value = toProblem(error);
      settle(message.from === undefined ? [message] : leaving(message.from), false);
      void checkStatus();
      return false;
    }
  });
  lastDelivery = delivery;
  return delivery;
}

/** Whether the worker has stored the message. If not, `refusal` says why. */
export async function sendMessage(text: string, replaces?: number, step?: FirstStep): Promise<boolean> {
  if (sending.peek() || !text.trim()) return false;
  if (!draftKey.peek()) firstSentTo = shownId.peek();
  return post({ conversationId: shownId.peek(), text, replaces, step });
}

/** Empties the composer at once, so that the next key starts the next message. */
export async function sendDraft(): Promise<void> {
  const [from, text] = [draftKey.peek(), draft.peek()];
  if (!text?.trim()) return;
  if (!from) firstSentTo = shownId.peek();
  drafts.value = { ...drafts.peek(), [from]: '' };
  await post({ conversationId: shownId.peek(), text, from, isAside: isAside.peek() });
}

/** What was typed after a first message belongs to the conversation that it began. */
function followFirstMessage(key: string): void {
  const hasBegun = key === firstSentTo;
  firstSentTo = undefined;
  if (!hasBegun) return;
  for (const message of leaving('')) message.from = key;
  setDraft(drafts.peek()[''] ?? '', key);
  setDraft('', '');
}

function addedTo(before = '', after = ''): string {
  if (after.startsWith(before)) return after.slice(before.length);
  // An edit of the earlier text is still the earlier writer's.
  return after[0] === before[0] ? '' : after;
}

/** Text that was typed before this person's stored draft had been read goes after it. */
async function readStored(ownerKey: string, key: string, isFirstRead: boolean): Promise<void> {
  const before = drafts.peek()[key];
  const stored = await readDraft(ownerKey, key);
  const typed = drafts.peek()[key];
  if (ownerKey !== writer) return;
  if (isFirstRead && typed) setDraft(typed.startsWith(stored) ? typed : joined(stored, typed), key);
  else if (typed === before) drafts.value = { ...drafts.peek(), [key]: stored };
}

export function followDraft(): void {
  draftKey.subscribe(followFirstMessage);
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
      const current = drafts.peek()[key] ?? '';
      const typed = writer ? addedTo(beforeCheck[key], current) : current;
      drafts.value = typed ? { [key]: typed } : {};
      unsaved.clear();
      writer = ownerKey;
      return void readStored(ownerKey, key, true).catch(reportStorageError);
    }
    if (unsaved.has(key) || leaving(key).length > 0) return void save();
    // Another browser tab may have changed it.
    readStored(ownerKey, key, drafts.peek()[key] === undefined).catch(reportStorageError);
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
