import { ownerKey } from '../../domain/installation.ts';
import type { View, ViewAction } from '../../domain/view.ts';
import { readTabIds } from '../../store/reads.ts';
import { saveTabs } from '../../store/writes/conversations.ts';
import type { Binding } from '../console-tab.ts';
import { syncDocks, tellDock, tellFrames } from './pages.ts';
import { recall, remember } from './tab-memory.ts';

export interface Layout {
  view: View;
  /** Conversation ids, from left to right. */
  tabs: string[];
}

export const CLOSED: View = { open: false, history: false };

function showing(conversationId?: string): View {
  return { open: true, history: false, conversationId };
}

function withTab(tabs: string[], id: string): string[] {
  return tabs.includes(id) ? tabs : [...tabs, id];
}

function afterClosingTab({ view, tabs }: Layout, id: string): Layout {
  const place = tabs.indexOf(id);
  const others = tabs.filter((tab) => tab !== id);
  const neighbour = others[place] ?? others[place - 1];
  if (view.conversationId !== id) return { view, tabs: others };
  // Someone who is looking at the history stays in it.
  const open = view.open && (view.history || neighbour !== undefined);
  return { view: { ...view, open, conversationId: neighbour }, tabs: others };
}

export function layoutAfter(layout: Layout, action: ViewAction): Layout {
  const { view, tabs } = layout;
  const closed = { ...view, open: false, history: false, inbox: undefined };
  const isShowing = (id?: string): boolean => view.open && !view.history && view.conversationId === id;
  switch (action.kind) {
    case 'toggle':
      return { tabs, view: view.open ? closed : showing(view.conversationId) };
    case 'open':
    case 'expand':
      return { tabs, view: showing(view.conversationId) };
    case 'restore':
      return { tabs, view: showing(view.conversationId ?? tabs.at(-1)) };
    case 'close':
    case 'collapse':
      return { tabs, view: closed };
    case 'copilot':
      return { tabs, view: isShowing(undefined) ? closed : showing() };
    case 'new':
      return { tabs, view: showing() };
    case 'history':
      return { tabs, view: { ...view, open: true, history: !view.history || view.inbox === true, inbox: undefined } };
    case 'inbox':
      return { tabs, view: { ...view, open: true, history: !view.inbox, inbox: view.inbox ? undefined : true } };
    case 'leave':
      return { tabs, view: { ...view, conversationId: undefined } };
    case 'quote':
      return { tabs, view: { ...showing(view.conversationId), quote: action.text } };
    case 'quoted':
      return { tabs, view: { ...view, quote: undefined } };
    case 'show':
      return { tabs: withTab(tabs, action.conversationId), view: showing(action.conversationId) };
    case 'pick_tab':
      return { tabs, view: isShowing(action.conversationId) ? closed : showing(action.conversationId) };
    case 'close_tab':
      return afterClosingTab(layout, action.conversationId);
    case 'sent':
      return {
        tabs: withTab(tabs, action.conversationId),
        view: { ...view, conversationId: view.conversationId ?? action.conversationId },
      };
  }
}

export async function readView(binding: Binding): Promise<View> {
  return (await recall(binding, 'view')) ?? CLOSED;
}

/** The one place where a view or a row of tabs changes. Changes take turns, since browser tabs share the row. */
export function changeView(binding: Binding, action: ViewAction): Promise<View> {
  return navigator.locks.request('views', async () => {
    const [before, owner] = await Promise.all([readView(binding), recall(binding, 'owner')]);
    const tabsBefore = owner ? await readTabIds(ownerKey(owner)) : [];
    const { view, tabs } = layoutAfter({ view: before, tabs: tabsBefore }, action);
    await remember(binding, 'view', view);
    tellFrames({ tabId: binding.tabId, view });
    const dockKnows = action.kind === 'expand' || action.kind === 'collapse';
    // Being told to open also takes the keyboard into a panel that is open already.
    if ((view.open !== before.open && !dockKnows) || ['quote', 'pick_tab', 'open'].includes(action.kind))
      void tellDock(binding.tabId, { open: view.open });
    if (owner && tabs !== tabsBefore) await saveTabs(owner, tabs);
    if (tabsBefore.length === 0 && tabs.length > 0) void syncDocks();
    return view;
  });
}

export async function showConversation(binding: Binding, conversationId: string): Promise<void> {
  await changeView(binding, { kind: 'show', conversationId });
}
