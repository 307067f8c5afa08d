import type { CardAnswer } from '../domain/card.ts';
import { Failure } from '../domain/failure.ts';
import { changeConversation } from './runs/scheduler.ts';
import { requireOwner } from './runs/start-run.ts';
import { type Binding, placeOf, takeSeat } from './seat.ts';

export async function answerCard(binding: Binding, conversationId: string, answer: CardAnswer): Promise<void> {
  const { owner } = await placeOf(await takeSeat(binding));
  await changeConversation(conversationId, async (journal) => {
    requireOwner(journal, owner);
    if (journal.state.openCard?.id === answer.cardId) await journal.append({ type: 'card_answered', answer });
  });
}

export async function undoCall(_binding: Binding, _conversationId: string, _callId: string): Promise<void> {
  throw new Failure('refused', 'This change has no Undo.');
}
