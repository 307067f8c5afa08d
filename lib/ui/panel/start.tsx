import { effect, untracked } from '@preact/signals';
import { render } from 'preact';
import { steerKeys } from './composer/composer.tsx';
import { Panel } from './panel.tsx';
import { followDraft, moveDraftToEmpty } from './state/draft.ts';
import { loadLaterViews } from './state/later-views.ts';
import { followLiveReply } from './state/live.ts';
import { followConversation, isGone, shown } from './state/shown.ts';
import { checkStatus, followStatus } from './state/status.ts';
import { act, followView, view } from './state/view.ts';
import { binding, listenForNonce } from './state/worker-port.ts';
import { Tabs } from './tabs.tsx';

async function leave(): Promise<void> {
  // It may be our idea of who is here that is out of date.
  await checkStatus();
  if (isGone.peek()) await act({ kind: 'leave' });
}

/** Moves from a conversation that has been deleted, or is someone else's, to an empty one, with what was being typed. */
export function leaveWhatIsGone(): void {
  isGone.subscribe((gone) => gone && void leave());
  // The person, or another frame, can move the view first, and the text must follow then too.
  let unseenId: string | undefined;
  effect(() => {
    const left = unseenId;
    const { conversationId } = view.value;
    unseenId = shown.value?.conversation ? undefined : conversationId;
    if (left && !conversationId) untracked(() => moveDraftToEmpty(left));
  });
}

/** The page cannot hear keys that are pressed in a frame, so the frame answers its shortcuts too. */
function onKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || event.repeat || !binding.peek()) return;
  const withModifier = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (event.key === 'Escape') void act({ kind: 'close' });
  else if (withModifier && event.key === '/') void act({ kind: 'open' });
  else if (withModifier && !event.shiftKey && event.key.toLowerCase() === 'i') void act({ kind: 'toggle' });
  else return;
  event.preventDefault();
}

/** One page is both frames, since only one page is open to the web. */
export function startFrame(): void {
  const isToolbar = location.hash === '#toolbar';
  listenForNonce();
  followView();
  followStatus(() => isToolbar || view.value.open);
  addEventListener('keydown', onKey);
  if (isToolbar) {
    render(<Tabs />, document.body);
    return;
  }
  loadLaterViews();
  followConversation();
  followLiveReply();
  followDraft();
  steerKeys();
  leaveWhatIsGone();
  render(<Panel />, document.body);
}
