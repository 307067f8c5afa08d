import { localTime } from '../../agent/screen-context.ts';
import type { EventBody } from '../../domain/events.ts';
import { Failure } from '../../domain/failure.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import type { Journal } from '../../domain/journal.ts';
import type { Pointer } from '../../domain/pointer.ts';
import { runSettingsFor } from '../../settings/run-settings.ts';
import { readConversation } from '../../store/reads.ts';
import { type Binding, placeOf, takeSeat } from '../seat.ts';
import { changeConversation } from './scheduler.ts';

export function requireOwner({ state }: Journal, owner: Owner): void {
  if (state.run && ownerKey(state.run.owner) !== ownerKey(owner)) {
    throw new Failure('refused', 'This conversation belongs to another person, project or console.');
  }
}

/** Starts a run whose first events are `opening`. With none, the run tries the last message again. */
export async function startRun(
  binding: Binding,
  conversationId: string,
  opening: (pointer: Pointer) => EventBody[] = () => [],
): Promise<void> {
  const seat = await takeSeat(binding);
  const [{ owner, pointer }, settings, conversation] = await Promise.all([
    placeOf(seat),
    runSettingsFor(seat.session.installation),
    readConversation(conversationId),
  ]);
  if (conversation?.imported) throw new Failure('refused', 'An imported conversation is for reading only.');
  const run = { id: crypto.randomUUID(), tabId: binding.tabId, owner, settings };
  const start = async (journal: Journal): Promise<void> => {
    requireOwner(journal, owner);
    if (journal.state.phase !== 'ended') throw new Failure('refused', 'This conversation is still answering.');
    await journal.append({ type: 'run_started', run }, ...opening(pointer));
  };
  await changeConversation(conversationId, start, seat);
}

export function sendMessage(binding: Binding, conversationId: string, text: string, replaces?: number): Promise<void> {
  return startRun(binding, conversationId, (pointer) => [
    { type: 'message', text, pointer, localTime: localTime(new Date()), replaces },
  ]);
}

/** Lets a paused run go on, in the tab from which the person asked. */
export async function resumeRun(binding: Binding, conversationId: string): Promise<void> {
  const seat = await takeSeat(binding);
  const { owner } = await placeOf(seat);
  const resume = async (journal: Journal): Promise<void> => {
    requireOwner(journal, owner);
    if (journal.state.phase === 'paused') await journal.append({ type: 'run_resumed', tabId: binding.tabId });
  };
  await changeConversation(conversationId, resume, seat);
}
