import { moveDraftToEmpty } from './draft.ts';
import { isGone, shownId } from './shown.ts';
import { checkStatus } from './status.ts';
import { act } from './view.ts';

async function leave(): Promise<void> {
  // It may be our idea of who is here that is out of date.
  await checkStatus();
  if (!isGone.peek()) return;
  const key = shownId.peek();
  await act({ kind: 'leave' });
  moveDraftToEmpty(key);
}

/** Moves from a conversation that has been deleted, or is someone else's, to an empty one, with what was being typed. */
export function leaveWhatIsGone(): void {
  isGone.subscribe((gone) => gone && void leave());
}
