import type { CardReply } from '../domain/card.ts';
import { takeAnswer } from '../gate/answer.ts';
import { undoRequest } from '../gate/undo.ts';
import { readEvents } from '../store/reads.ts';
import { sessionApprovals } from './runs/run-gate.ts';
import { changeAsOwner, startRun } from './runs/start-run.ts';
import type { Binding } from './seat.ts';

export function answerCard(binding: Binding, conversationId: string, reply: CardReply): Promise<void> {
  return changeAsOwner(binding, conversationId, async ({ members }) => {
    for (const { journal } of members) await takeAnswer(journal, sessionApprovals(), reply);
  });
}

export function undoCall(binding: Binding, conversationId: string, callId: string): Promise<void> {
  // Under a lock, so that a second click sees the first one's request.
  return navigator.locks.request(`undo:${conversationId}`, async () => {
    const request = undoRequest(await readEvents(conversationId), callId);
    await startRun(binding, conversationId, () => [request]);
  });
}
