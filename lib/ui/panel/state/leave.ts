import { effect, untracked } from '@preact/signals';
import { moveDraftToEmpty } from './draft.ts';
import { isGone, shown } from './shown.ts';
import { checkStatus } from './status.ts';
import { act, view } from './view.ts';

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
