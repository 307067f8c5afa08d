import { endRun } from '../../agent/end-run.ts';
import { ConversationJournal } from '../../agent/journal.ts';
import { nextStep } from '../../agent/next-step.ts';
import { conversationsWithStatus, readEvents } from '../../store/reads.ts';
import { appendEvents } from '../../store/writes/append-events.ts';
import type { Seat } from '../seat.ts';
import { drive } from './drive.ts';
import { keepAlive } from './keep-alive.ts';

interface Driver {
  journal: ConversationJournal;
  stop: AbortController;
  done: Promise<void>;
}

const drivers = new Map<string, Driver>();

async function openJournal(conversationId: string): Promise<ConversationJournal> {
  const stored = await readEvents(conversationId);
  return new ConversationJournal(stored, (runId, bodies) => appendEvents(conversationId, runId, bodies));
}

function startDriver(conversationId: string, journal: ConversationJournal, seat?: Seat): void {
  const stop = new AbortController();
  const done = keepAlive(drive(conversationId, journal, stop.signal, seat))
    .catch(console.error)
    .finally(() => drivers.delete(conversationId));
  drivers.set(conversationId, { journal, stop, done });
}

/**
 * The only way to change a conversation from outside its loop. Changes take turns, so a double click or a second tab
 * sees what the first one did. The run then goes on, if it can.
 */
export function changeConversation(
  conversationId: string,
  change: (journal: ConversationJournal) => Promise<void>,
  seat?: Seat,
): Promise<void> {
  return navigator.locks.request(`conversation:${conversationId}`, async () => {
    const driver = drivers.get(conversationId);
    // A driver whose run waits is about to leave, and would miss this change.
    if (driver && nextStep(driver.journal.state).kind === 'wait') await driver.done;
    const journal = driver?.journal ?? (await openJournal(conversationId));
    await change(journal);
    if (!drivers.has(conversationId) && nextStep(journal.state).kind !== 'wait') {
      startDriver(conversationId, journal, seat);
    }
  });
}

export function stopRun(conversationId: string): Promise<void> {
  return changeConversation(conversationId, async (journal) => {
    const driver = drivers.get(conversationId);
    driver?.stop.abort();
    await driver?.done;
    if (journal.state.phase !== 'ended') await endRun(journal, 'cancelled');
  });
}

export async function resumeInterruptedRuns(): Promise<void> {
  const interrupted = await conversationsWithStatus('going');
  await Promise.all(interrupted.map(({ id }) => changeConversation(id, async () => undefined)));
}
