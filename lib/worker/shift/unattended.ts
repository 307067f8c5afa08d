import { localTime } from '../../agent/screen-context.ts';
import { isUnderway } from '../../domain/conversation.ts';
import type { Pointer } from '../../domain/page-messages.ts';
import type { Run } from '../../domain/run.ts';
import type { Duty } from '../../domain/shift.ts';
import type { FirstStep } from '../../domain/starter.ts';
import { withMemories } from '../../long-work/memory/recall.ts';
import { send } from '../../long-work/send.ts';
import { readSettings } from '../../settings/settings.ts';
import { conversationsWithStatus } from '../../store/reads.ts';
import { hasRunIn } from '../../store/shift.ts';
import type { ConsoleTab } from '../console-tab.ts';
import { outletFor } from '../outlet.ts';
import { readinessToRun } from '../runs/ask-server.ts';
import { requireDailyTokens } from '../runs/leave.ts';
import { changeConversation } from '../runs/scheduler.ts';
import { stepCall } from '../runs/start-run.ts';
import { consoleOrPause } from './reach.ts';

export interface Unattended {
  /** One that has had a run is left alone, so a start that a dead worker may have made can be asked for again. */
  conversationId: string;
  duty: Pick<Duty, 'id' | 'name' | 'owner'>;
  prompt: string;
  step?: FirstStep;
  tokenLimit?: number;
  /** What "this" means in the prompt. */
  place?: Pick<Pointer, 'screen' | 'title' | 'open'>;
}

/** Starts a run that only reads the console. Its card and its end each become the conversation's finding. */
export async function startUnattended(order: Unattended, reached?: ConsoleTab): Promise<void> {
  const { conversationId, duty, prompt, step, tokenLimit = Infinity, place } = order;
  const { id, name, owner } = duty;
  const consoleTab = reached ?? (await consoleOrPause(owner));
  const { session, identity, tabId } = consoleTab;
  const [{ settings, noModel }, { scheduleTokenLimit }] = await Promise.all([
    readinessToRun(session.installation),
    readSettings(),
  ]);
  if (noModel && !step) throw noModel;
  if (!step) await requireDailyTokens();
  const run: Run = {
    id: crypto.randomUUID(),
    tabId,
    owner,
    // Nobody is there to answer a question or to approve a plan.
    settings: { ...settings, harness: settings.harness && { ...settings.harness, planFirst: false, questions: false } },
    duty: { id, name, tokenLimit: Math.min(tokenLimit, scheduleTokenLimit) },
  };
  const projectId = session.profile?.project?.id;
  const open = projectId && owner.project ? { [projectId]: owner.project } : {};
  const pointer: Pointer = { screen: null, open, ...place, role: identity.role, screens: [], operations: [] };
  const outlet = outletFor(conversationId, session);
  const said = (await outlet.concealer(undefined))(await outlet.redact({ text: prompt, pointer }));
  said.pointer = await withMemories(owner, said.text, said.pointer, session.profile);
  await changeConversation(
    conversationId,
    async (_journal, team) => {
      if (await hasRunIn(conversationId)) return;
      await send(team, run, { ...said, localTime: localTime(new Date()), step: step && stepCall(step) });
    },
    consoleTab,
  );
}

/** Lets the runs of these duties go on, which a missing sign-in had paused. */
export async function resumeUnattended(dutyIds: readonly string[]): Promise<void> {
  for (const conversation of await conversationsWithStatus('paused')) {
    if (!isUnderway(conversation) || !dutyIds.includes(conversation.dutyId ?? '')) continue;
    await changeConversation(conversation.id, async (_journal, { members }) => {
      for (const { journal } of members) {
        if (journal.state.phase === 'paused' && journal.state.run?.duty) await journal.append({ type: 'run_resumed' });
      }
    });
  }
}
