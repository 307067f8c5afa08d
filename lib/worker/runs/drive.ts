import type { ConversationJournal } from '../../agent/journal.ts';
import { haltRun, runLoop } from '../../agent/loop.ts';
import { Failure } from '../../domain/failure.ts';
import { ownerKey } from '../../domain/installation.ts';
import { createModel } from '../../model/create-model.ts';
import { readProviderSecrets } from '../../settings/providers.ts';
import { allowOrigin } from '../origin-rules.ts';
import { type Seat, takeSeat } from '../seat.ts';
import { toolsFor } from '../tool-registry.ts';
import { liveReplyPublisher } from './live-replies.ts';
import { gateFor } from './run-gate.ts';

/** Hands the loop its model, tools and gate, and runs it until it ends or waits. */
export async function drive(
  conversationId: string,
  journal: ConversationJournal,
  signal: AbortSignal,
  freshSeat?: Seat,
): Promise<void> {
  const { run } = journal.state;
  if (!run) return;
  const { provider, model, instructions } = run.settings;
  const publish = liveReplyPublisher(ownerKey(run.owner), conversationId);
  try {
    const seat = freshSeat ?? (await takeSeat({ tabId: run.tabId, installationId: run.owner.installationId }));
    if (seat.identity.person !== run.owner.person) {
      throw new Failure('person_changed', `Someone else is signed in. Sign in again as ${run.owner.person}.`);
    }
    await allowOrigin(provider.baseUrl);
    await runLoop({
      journal,
      model: createModel(provider, await readProviderSecrets(provider), model),
      instructions,
      tools: toolsFor({ run, ...seat, pointer: journal.transcript.pointer }),
      gate: gateFor(run, seat),
      now: Date.now,
      signal,
      onLiveReply: publish,
    });
  } catch (error) {
    await haltRun(journal, error, signal);
  } finally {
    publish(null);
  }
}
