import type { ConsoleChange } from '../../../domain/console-change.ts';
import type { Installation } from '../../../domain/installation.ts';
import { askWorker } from '../../kit/ask-worker.ts';

export async function changeConsole({ id }: Installation, change: ConsoleChange): Promise<string> {
  await askWorker({ type: 'change_console', installationId: id, change });
  return 'Saved';
}
