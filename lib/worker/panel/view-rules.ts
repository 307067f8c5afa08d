import type { View, ViewAction } from '../../domain/view.ts';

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
  const closed = { ...view, open: false, history: false };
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
      return { tabs, view: { ...view, open: true, history: !view.history } };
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
