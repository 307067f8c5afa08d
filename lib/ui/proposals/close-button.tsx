import { ChevronsRight, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { IconButton } from '../panel/icon-button.tsx';
import { act } from '../panel/state/view.ts';
import { editor } from './editor-status.ts';

/** Beside the agent editor the panel collapses to a pill. In the workflow editor it stays. */
export function CloseButton(): JSX.Element | null {
  const kind = editor.value?.kind;
  if (kind === 'workflow') return null;
  const look = kind ? { icon: ChevronsRight, label: 'Collapse panel' } : { icon: X, label: 'Close panel' };
  return <IconButton {...look} onClick={() => act({ kind: 'close' })} />;
}
