import type { Card, CardItem, CardReply, Decision } from '../domain/card.ts';
import { Failure } from '../domain/failure.ts';
import type { Journal } from '../domain/journal.ts';
import { isSecretName, TYPED_ON_CARD } from '../domain/secrets.ts';
import type { Approvals } from './approvals.ts';

/** An edit is stored and the model reads it, so a secret that was typed into it must not stay there. */
function withoutSecrets(edited: string, { preview }: CardItem): string {
  const slots = preview.secrets?.map(({ field }) => field.split('.').at(-1)) ?? [];
  const mask = (name: string, value: unknown, context?: { source?: string }): unknown => {
    if (typeof value === 'string' && value !== '' && (slots.includes(name) || isSecretName(name))) return TYPED_ON_CARD;
    // As digits, a long id is not rounded.
    return Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source : value;
  };
  try {
    return JSON.stringify(JSON.parse(edited, mask));
  } catch {
    throw new Failure('bad_input', 'The edited arguments are not valid JSON.');
  }
}

function decisionsOn(card: Card, reply: CardReply): Record<string, Decision> {
  const entries = card.items.map((item): [string, Decision] => {
    const decision = reply.decisions[item.callId] ?? { kind: 'reject' };
    const isEdit = decision.kind === 'edit';
    return [item.callId, isEdit ? { kind: 'edit', arguments: withoutSecrets(decision.arguments, item) } : decision];
  });
  return Object.fromEntries(entries);
}

/** Stores the person's answer to the open card. An answer to any other card, such as a second click, does nothing. */
export async function takeAnswer(journal: Journal, approvals: Approvals, reply: CardReply): Promise<void> {
  const card = journal.state.openCard;
  if (card?.id !== reply.cardId) return;
  const decisions = decisionsOn(card, reply);
  for (const { callId } of card.items) {
    const ticket = { cardId: card.id, callId };
    if (decisions[callId]?.kind === 'approve') await approvals.grant(ticket, reply.secrets?.[callId]);
    else await approvals.discard(ticket);
  }
  await journal.append({ type: 'card_answered', answer: { cardId: card.id, decisions } });
}
