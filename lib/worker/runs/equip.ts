import { ownerKey } from '../../domain/installation.ts';
import type { Model } from '../../domain/model.ts';
import type { Run } from '../../domain/run.ts';
import { circumstancesOf } from '../../harness/circumstances.ts';
import type { Equipment } from '../../harness/runner.ts';
import { harnessOf, type Member } from '../../harness/team.ts';
import { createModel } from '../../model/create-model.ts';
import { readProviderSecrets } from '../../settings/providers.ts';
import { editingFor } from '../editors/editing.ts';
import { openIntegrations } from '../integrations/open.ts';
import { allowOrigin } from '../origin-rules.ts';
import { outletFor } from '../outlet.ts';
import { type Seat, takeSeat } from '../seat.ts';
import { toolsFor } from '../tool-registry.ts';
import { workspaceFor } from '../workspace/open.ts';
import { leaveFor, requirePerson, requireSwitchedOn } from './leave.ts';
import { liveReplyPublisher } from './live-replies.ts';
import { gateFor } from './run-gate.ts';

async function modelFor(run: Run): Promise<Model> {
  const { provider, model: name } = run.settings;
  const { maxOutputTokens, thinking } = harnessOf(run);
  const [secrets] = await Promise.all([readProviderSecrets(provider), allowOrigin(provider.baseUrl)]);
  const model = createModel(provider, secrets, name);
  const limits = { maxOutputTokens, thinking: thinking === 'default' ? undefined : thinking };
  return (request, ...rest) => model({ ...limits, ...request }, ...rest);
}

/** The model, tools and gate of a member's present run. It checks first that the same person is signed in. */
export async function equip(conversationId: string, member: Member, freshSeat?: Seat): Promise<Equipment> {
  const { state, transcript } = member.journal;
  const { run } = state;
  if (!run) throw new Error('There is no run to equip.');
  const { tabId, owner } = run;
  // A run that has lost its provider asks the console nothing.
  if (!freshSeat) await requireSwitchedOn(run);
  const seat = freshSeat?.tabId === tabId ? freshSeat : await takeSeat({ tabId, installationId: owner.installationId });
  requirePerson(run, seat.identity.person);
  const [model, workspace, editing, integrations, requireLeave] = await Promise.all([
    modelFor(run),
    workspaceFor(conversationId, run, seat),
    editingFor(seat, conversationId),
    openIntegrations(conversationId, seat),
    leaveFor(run, seat),
  ]);
  // Only the agent that the person talks to streams into the thread.
  const publish = member.assignment ? () => {} : liveReplyPublisher(ownerKey(run.owner), conversationId);
  const outlet = outletFor(conversationId, seat.session, ...integrations.connections);
  return {
    model: outlet.guard(model),
    instructions: run.settings.instructions,
    tools: toolsFor({
      run,
      ...seat,
      pointer: transcript.pointer,
      member,
      workspace,
      integrations,
      editables: editing.editables,
    }),
    gate: editing.following(
      gateFor(run, seat, outlet, ({ unattendedWrites }) => circumstancesOf(member, unattendedWrites), {
        inPage: editing.connections,
        elsewhere: integrations.connections,
      }),
    ),
    onLiveReply: publish,
    requireLeave,
  };
}
