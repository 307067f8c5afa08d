import type { WorkAction } from '../../domain/work/actions.ts';
import { shownId } from '../panel/state/shown.ts';
import { attempt } from '../panel/state/view.ts';

export function actOnWork(action: WorkAction): Promise<void> {
  return attempt({ type: 'work', conversationId: shownId.peek(), action });
}
