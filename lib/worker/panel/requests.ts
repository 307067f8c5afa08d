import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import type { PanelRequest, WorkspaceRequest } from '../../domain/panel-messages.ts';
import { settingsAddress } from '../../settings/fix-route.ts';
import { readConversation, readDraft, readEvents } from '../../store/reads.ts';
import { deleteConversation, saveDraft, updateConversation } from '../../store/writes/conversations.ts';
import { removeUnsentFile } from '../../store/writes/files.ts';
import { markFindingsRead } from '../../store/writes/shift.ts';
import { callWriteOperation } from '../../tools/call-write-operation.ts';
import { answerCard, keepChoice, openCardWindow, undoCall } from '../cards.ts';
import { type Binding, tabPage } from '../console-tab.ts';
import { actOnEditor } from '../editors/editing.ts';
import { actOnInbox } from '../inbox/inbox.ts';
import { outletFor } from '../outlet.ts';
import { stopRun } from '../runs/scheduler.ts';
import { resumeRun, sendMessage, startRun } from '../runs/start-run.ts';
import { actOnShift } from '../shift/actions.ts';
import { watchUntilEnded } from '../shift/watchers.ts';
import { actOnWork } from '../work-actions.ts';
import { addFile, rereadTable } from '../workspace/added-files.ts';
import { importConversation } from './import.ts';
import { actOnMemories } from './memories.ts';
import { findMentions } from './mentions.ts';
import { type EnabledTab, followLink, tellDock } from './pages.ts';
import { confirmPerson, panelStatus, takeStatus } from './status.ts';
import { recall } from './tab-memory.ts';
import { changeView, showConversation } from './views.ts';

/** The calls come from the stored step, and pass the gate like the model's own. */
async function rerunCause(binding: Binding, conversationId: string, seq: number, index: number): Promise<void> {
  const [step] = await readEvents(conversationId, seq);
  const publication = step?.type === 'tool_step' ? step.result.publication : undefined;
  const cause = publication?.kind === 'causes' ? publication.causes[index] : undefined;
  const rerun = (publication?.kind === 'diagnosis' ? publication.diagnosis : cause)?.rerun ?? [];
  if (rerun.length === 0) throw new Failure('refused', 'These runs cannot be run again from here.');
  const { name, traits } = callWriteOperation;
  const calls = rerun.map((text) => ({ id: crypto.randomUUID(), name, arguments: text, traits }));
  await startRun(binding, conversationId, () => [{ type: 'calls_requested', calls }]);
}

export async function answerWorkspace(binding: Binding, owner: Owner, request: WorkspaceRequest): Promise<void> {
  if (request.type === 'rerun_cause') return rerunCause(binding, request.conversationId, request.seq, request.cause);
  const key = { ownerKey: ownerKey(owner), conversationId: request.conversationId ?? '' };
  if (request.type === 'add_file') return addFile(binding, key, request.name, request.dataUrl, request.becomes);
  if (request.type === 'reread_table') return rereadTable(binding, key, request.name, request.choice);
  await removeUnsentFile(key, request.name);
}

async function shownOwner(binding: Binding): Promise<Owner> {
  const owner = await recall(binding, 'owner');
  if (!owner) throw new Failure('signed_out', 'Sign in to the console first.');
  return owner;
}

async function requireOwn(binding: Binding, conversationId: string): Promise<void> {
  const conversation = await readConversation(conversationId);
  if (conversation && conversation.ownerKey !== ownerKey(await shownOwner(binding))) {
    throw new Failure('refused', 'This conversation belongs to another person, project or console.');
  }
}

/** The draft goes only once the message is stored, and here, since the page may have been reloaded meanwhile. */
async function send(tab: EnabledTab, message: Extract<PanelRequest, { type: 'send' }>): Promise<void> {
  const { conversationId, text, replaces, isAside, step } = message;
  const { binding } = tab;
  const [before] = await Promise.all([
    readConversation(conversationId),
    sendMessage(binding, conversationId, text, replaces, isAside, step),
  ]);
  const draftOf = before?.id;
  let owner = await recall(binding, 'owner');
  // The person or the project may have changed since the panel last asked.
  if (!owner || ownerKey(owner) !== (await readConversation(conversationId))?.ownerKey) {
    owner = (await panelStatus(binding, tab.installation)).owner;
  }
  const draft = owner ? await readDraft(ownerKey(owner), draftOf) : '';
  // What was typed after Enter follows the message in the stored draft.
  if (owner && `${draft}\n\n`.startsWith(`${text}\n\n`)) {
    const rest = draft.slice(text.length + 2);
    await Promise.all([saveDraft(owner, draftOf, ''), rest && saveDraft(owner, conversationId, rest)]);
  }
  await changeView(binding, { kind: 'sent', conversationId });
}

async function openOptions(address: `/options.html#/${string}`): Promise<void> {
  await browser.tabs.create({ url: browser.runtime.getURL(address) });
}

export async function answerPanel(
  tab: EnabledTab,
  request: Exclude<PanelRequest, { type: 'bind' | 'watch' }>,
): Promise<unknown> {
  const { binding } = tab;
  // Sending makes its own check, against whoever the console says is signed in.
  if (request.type !== 'send' && 'conversationId' in request && request.conversationId) {
    await requireOwn(binding, request.conversationId);
  }
  switch (request.type) {
    case 'status':
      return takeStatus(tab);
    case 'send':
      return send(tab, request);
    case 'retry':
      return startRun(binding, request.conversationId);
    case 'resume':
      return resumeRun(binding, request.conversationId);
    case 'stop':
      return stopRun(request.conversationId);
    case 'answer_card':
      return answerCard(binding, request.conversationId, request.answer);
    case 'open_card_window':
      return openCardWindow(binding, request.conversationId, request.cardId);
    case 'work':
      return actOnWork(binding, request.conversationId, request.action);
    case 'inbox':
      return actOnInbox(request.action, { binding, owner: await recall(binding, 'owner') });
    case 'shift':
      return actOnShift(request.action, await recall(binding, 'owner'));
    case 'undo':
      return undoCall(binding, request.conversationId, request.callId);
    case 'watch_end':
      return watchUntilEnded(await shownOwner(binding), request.conversationId, request.callId);
    case 'open_options':
      return openOptions(
        request.page === 'models' ? '/options.html#/models' : await settingsAddress(binding.installationId),
      );
    case 'open_fix':
      return openOptions(await settingsAddress(binding.installationId, request.cause));
    case 'refresh_screen':
      return tabPage(binding.tabId, tab.installation).ask('refresh', {});
    case 'editor':
      return actOnEditor(binding.tabId, tab.installation, request.action);
    case 'change_view':
      await confirmPerson(tab, request.action);
      return changeView(binding, request.action);
    case 'size_toolbar':
      return tellDock(binding.tabId, { tabCount: request.tabCount });
    case 'mark_read':
      await markFindingsRead([request.conversationId]);
      return updateConversation(request.conversationId, { unread: false });
    case 'save_draft': {
      // Someone else may have signed in since it was typed.
      const owner = await shownOwner(binding);
      return ownerKey(owner) === request.ownerKey ? saveDraft(owner, request.conversationId, request.text) : undefined;
    }
    case 'save_choice':
      return keepChoice(request);
    case 'rename':
      return updateConversation(request.conversationId, {
        title: await outletFor(request.conversationId).redact(request.title),
      });
    case 'delete':
      return deleteConversation(await shownOwner(binding), request.conversationId);
    case 'import':
      return showConversation(binding, await importConversation(await shownOwner(binding), request.text));
    case 'add_file':
    case 'remove_file':
    case 'reread_table':
    case 'rerun_cause':
      return answerWorkspace(binding, await shownOwner(binding), request);
    case 'find_mentions':
      return findMentions(binding, request.query);
    case 'memory':
      return actOnMemories(binding, await shownOwner(binding), request.action);
    case 'follow_link':
      return followLink(binding, request.url);
  }
}
