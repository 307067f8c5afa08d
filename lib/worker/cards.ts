import { browser } from 'wxt/browser';
import { parseExactJson } from '../catalog/arguments/exact-json.ts';
import type { CardItem, CardReply } from '../domain/card.ts';
import type { Choice } from '../domain/conversation.ts';
import type { ConversationEvent } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import { slotsIn } from '../domain/secret-slots.ts';
import { withTraits } from '../domain/tool.ts';
import { editWithoutSecrets, takeAnswer, undoRequests, unfinishedEdit } from '../gate/answer.ts';
import type { Member } from '../long-work/team.ts';
import { findEventBefore, readEvents } from '../store/reads.ts';
import { saveChoice } from '../store/writes/conversations.ts';
import type { Binding, ConsoleTab } from './console-tab.ts';
import { outletFor } from './outlet.ts';
import { sessionApprovals, setUpRun } from './runs/set-up-run.ts';
import { changeAsOwner, startRun } from './runs/start-run.ts';
import { BUILT_IN_TOOLS } from './tool-registry.ts';

/** No web page can open or frame this one, so its address can say which card it is for. */
export async function openCardWindow(
  { tabId, installationId }: Binding,
  conversationId: string,
  cardId: string,
): Promise<void> {
  const place = new URLSearchParams({ tabId: String(tabId), installationId, conversationId, cardId });
  await browser.windows.create({
    url: browser.runtime.getURL(`/approve.html?${place}`),
    type: 'popup',
    width: 480,
    height: 640,
  });
}

const CHECK_MS = 15_000;

/** Prepares an edited call as the loop would, so that what the operation refuses is an error in the form. */
async function checkEdits(
  conversationId: string,
  member: Member,
  reply: CardReply,
  consoleTab: ConsoleTab,
): Promise<void> {
  const { openCard, openCalls } = member.journal.state;
  if (openCard?.id !== reply.cardId) return;
  for (const { call, asked } of openCalls) {
    const decision = reply.decisions[call.id];
    if (!asked || decision?.kind !== 'edit') continue;
    const input = parseExactJson(editWithoutSecrets(decision.arguments, asked.item));
    const { body: _, parameters, ...others } = Object(input);
    if (slotsIn([parameters, asked.item.effect.access === 'read' && others]).length > 0) {
      throw new Failure('bad_input', 'This edit holds a secret, which can go only in the body of a call. Take it out.');
    }
    const tool = (await setUpRun(conversationId, member, consoleTab)).tools.find(({ name }) => name === call.name);
    const prepared = await (async () =>
      tool?.prepare(input, AbortSignal.timeout(CHECK_MS), { callId: call.id, now: Date.now() }))().catch((error) => {
      throw error instanceof Failure && error.reason ? new Failure(error.cause, error.reason) : error;
    });
    if (prepared && 'result' in prepared && prepared.result.status === 'failed') {
      throw new Failure('bad_input', prepared.result.output);
    }
  }
}

export function answerCard(binding: Binding, conversationId: string, reply: CardReply): Promise<void> {
  return changeAsOwner(binding, conversationId, async ({ members }, _place, consoleTab) => {
    for (const member of members) {
      await checkEdits(conversationId, member, reply, consoleTab);
      await takeAnswer(member.journal, sessionApprovals(), reply, outletFor(conversationId, consoleTab.session));
    }
  });
}

async function withoutSecrets({ conversationId, name }: Choice, text: string): Promise<string | undefined> {
  // These hold ids, and nothing that the person typed.
  if (name.startsWith('unticked:') || name.startsWith('editing:')) return text;
  const outlet = outletFor(conversationId);
  if (!name.startsWith('arguments:')) return outlet.redact(text);
  const itemIn = (event?: ConversationEvent): CardItem | undefined =>
    event?.type === 'card_raised' ? event.card.items.find(({ callId }) => name === `arguments:${callId}`) : undefined;
  const item = itemIn(await findEventBefore(conversationId, Infinity, (event) => itemIn(event) !== undefined));
  return item && unfinishedEdit(text, item, await outlet.known());
}

/** Unsent text is stored without its secrets, as it would be sent. */
export async function keepChoice(choice: Choice): Promise<void> {
  const { conversationId, name, text, at } = choice;
  await saveChoice({ conversationId, name, text: text && (await withoutSecrets(choice, text)), at });
}

export function undoCall(binding: Binding, conversationId: string, callId: string): Promise<void> {
  // Under a lock, so that a second click sees the first one's request.
  return navigator.locks.request(`undo:${conversationId}`, async () => {
    const requests = undoRequests(await readEvents(conversationId), callId).map((request) => ({
      ...request,
      call: withTraits(request.call, BUILT_IN_TOOLS),
    }));
    await startRun(binding, conversationId, () => requests);
  });
}
