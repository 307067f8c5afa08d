import type { CardReply } from '../domain/card.ts';
import { takeAnswer } from '../gate/answer.ts';
import { undoRequest } from '../gate/undo.ts';
import { readEvents } from '../store/reads.ts';
import { sessionApprovals } from './runs/run-gate.ts';
import { changeConversation } from './runs/scheduler.ts';
import { requireOwner, startRun } from './runs/start-run.ts';
import { type Binding, placeOf, takeSeat } from './seat.ts';

export async function answerCard(binding: Binding, conversationId: string, reply: CardReply): Promise<void> {
  const seat = await takeSeat(binding);
  const { owner } = await placeOf(seat);
  await changeConversation(
    conversationId,
    async (journal) => {
      requireOwner(journal, owner);
      await takeAnswer(journal, sessionApprovals(), reply);
    },
    // The run goes on in the tab where the person answered: its own may have gone while the card waited.
    seat,
  );
}

export function undoCall(binding: Binding, conversationId: string, callId: string): Promise<void> {
  // Under a lock, so that a second click sees the first one's request.
  return navigator.locks.request(`undo:${conversationId}`, async () => {
    const request = undoRequest(await readEvents(conversationId), callId);
    await startRun(binding, conversationId, () => [request]);
  });
}
