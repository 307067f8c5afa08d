import { ownerKey } from '../../domain/installation.ts';
import type { View, ViewAction } from '../../domain/view.ts';
import { readTabIds } from '../../store/reads.ts';
import { saveTabs } from '../../store/writes/conversations.ts';
import type { Binding } from '../seat.ts';
import { syncDocks, tellDock, tellFrames } from './pages.ts';
import { recall, remember } from './tab-memory.ts';
import { CLOSED, layoutAfter } from './view-rules.ts';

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
