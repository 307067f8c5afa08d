import { signal } from '@preact/signals';
import type { EditorAction, EditorStatus } from '../../domain/editor.ts';
import { request } from '../panel/state/worker-port.ts';

/** The editor in this panel's tab, while one is open. */
export const editor = signal<EditorStatus | undefined>(undefined);

let turn = Promise.resolve();

/** Actions take turns, so that clearing one ghost cannot overtake showing the next. */
export function actOnEditor(action: EditorAction): void {
  turn = turn.then(async () => {
    editor.value = await request({ type: 'editor', action }).catch(() => undefined);
  });
}
