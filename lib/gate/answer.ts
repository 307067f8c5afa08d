import { parseExactJson } from '../catalog/arguments/exact-json.ts';
import { type Card, type CardItem, type CardReply, type Decision, foreseenIn, slotsOf } from '../domain/card.ts';
import type { ConversationEvent, EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import type { Journal } from '../domain/journal.ts';
import { isJsonObject } from '../domain/json.ts';
import { undoLeft } from '../domain/receipt.ts';
import { namesSecretVariable } from '../domain/secret-slots.ts';
import { holdsSecret, type KnownSecrets, REDACTED, TYPED_ON_CARD } from '../domain/secrets.ts';
import type { Approvals } from './approvals.ts';
import type { Outlet } from './outlet.ts';
import { redact } from './redact.ts';

/** The events that open the Undo of a call. The calls that it makes come from the store, never from the panel. */
export function undoRequests(
  events: readonly ConversationEvent[],
  callId: string,
): Extract<EventBody, { type: 'undo_requested' }>[] {
  const left = undoLeft(events).get(callId);
  if (!left) throw new Failure('refused', 'This change has no Undo.');
  if (left.calls.length === 0) throw new Failure('refused', 'Undo has already been asked for this change.');
  return left.calls.map(({ tool, arguments: written, basis }) => ({
    type: 'undo_requested',
    call: { id: `undo_${crypto.randomUUID()}`, name: tool, arguments: written },
    undoes: callId,
    basis,
  }));
}

const withSlot = (clean: unknown): unknown =>
  typeof clean === 'string' ? clean.replaceAll(REDACTED, TYPED_ON_CARD) : clean;

/** What the model wrote is no secret, so only what the person changed is taken from `clean`. */
function withSlots(edited: unknown, clean: unknown, original: unknown): unknown {
  const inside = (holder: unknown, name: string | number): unknown => Object(holder)[name];
  const inner = (value: unknown, name: string | number): unknown =>
    withSlots(value, inside(clean, name) ?? null, inside(original, name));
  if (Array.isArray(edited)) return edited.map(inner);
  if (isJsonObject(edited)) {
    const names = Object.keys(Object(clean)).filter((name) => name in edited);
    return Object.fromEntries(names.map((name) => [name, inner(edited[name], name)]));
  }
  if (edited === original) return edited;
  // Its secret has a slot already, so the text around that is not one for its field's sake.
  if (typeof edited === 'string' && edited.includes(TYPED_ON_CARD)) return withSlot(redact(edited));
  return withSlot(clean);
}

/**
 * An edit is stored and the model reads it, so each secret that was typed into it gives way to a slot on the next card.
 * Throws unless the edit is JSON.
 */
export function editWithoutSecrets(edited: string, { preview }: CardItem, known: KnownSecrets = {}): string {
  let given: unknown;
  try {
    given = parseExactJson(edited);
  } catch {
    throw new Failure('bad_input', 'The edited arguments are not valid JSON.');
  }
  const fields = [
    ...slotsOf(preview).map(({ field }) => field.split('.').at(-1) ?? field),
    ...(foreseenIn(preview)?.secretFields ?? []),
    ...(namesSecretVariable(given) ? ['value'] : []),
  ];
  const original = parseExactJson(preview.arguments ?? '{}');
  return JSON.stringify(withSlots(given, redact(given, { ...known, fields }), original));
}

/** An edit as it may be stored before it is finished. Throws if it is not JSON and may hold a secret. */
export function unfinishedEdit(text: string, item: CardItem, known: KnownSecrets): string {
  try {
    return JSON.stringify(JSON.parse(editWithoutSecrets(text, item, known)), null, 2);
  } catch (error) {
    const secretFields = foreseenIn(item.preview)?.secretFields ?? [];
    const namesSecret = text.split(/[^\w.-]/).some((word) => holdsSecret(word, 'any') || secretFields.includes(word));
    if (slotsOf(item.preview).length > 0 || namesSecret || redact(text, known) !== text) throw error;
    return text;
  }
}

async function decisionsOn(card: Card, reply: CardReply, outlet: Outlet): Promise<Record<string, Decision>> {
  const entries = card.items.map(async (item): Promise<[string, Decision]> => {
    const decision = reply.decisions[item.callId] ?? { kind: 'reject' };
    if (decision.kind !== 'edit') return [item.callId, decision];
    const edited = editWithoutSecrets(decision.arguments, item, await outlet.known());
    const conceal = await outlet.concealer([item.preview.arguments, item.effect.request]);
    return [item.callId, { kind: 'edit', arguments: JSON.stringify(await outlet.mask(conceal(JSON.parse(edited)))) }];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** Stores the person's answer to the open card. An answer to any other card, such as a second click, does nothing. */
export async function takeAnswer(
  journal: Journal,
  approvals: Approvals,
  reply: CardReply,
  outlet: Outlet,
): Promise<void> {
  const { openCard: card, run } = journal.state;
  if (card?.id !== reply.cardId) return;
  const decisions = await decisionsOn(card, reply, outlet);
  for (const { callId, effect, hasChanged } of card.items) {
    const ticket = { cardId: card.id, callId };
    if (decisions[callId]?.kind !== 'approve') {
      await approvals.discard(ticket);
      continue;
    }
    // Nobody was there when such a run raised its card, so the time starts now. The gate still compares the call and its
    // target with the card's. After one change it compares less closely, so that card keeps its time limit.
    if (run?.duty && !hasChanged) await approvals.issue(ticket, run.owner, effect);
    await approvals.grant(ticket, reply.secrets?.[callId]);
  }
  await journal.append({ type: 'card_answered', answer: { cardId: card.id, decisions } });
}
