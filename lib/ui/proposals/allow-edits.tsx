import './proposals.css';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { status } from '../panel/state/status.ts';
import { actOnEditor, editor } from './editor-status.ts';

/** The header's switch. It is there only while an editor is open. */
export function AllowEdits(): JSX.Element | null {
  // The status is read again whenever the screen changes.
  useEffect(() => actOnEditor({ kind: 'status' }), [status.value]);
  if (!editor.value || status.value?.installation.writeMode === 'read_only') return null;
  const { sitting, allowEdits } = editor.value;
  return (
    <button
      type="button"
      role="switch"
      class="allow-edits"
      aria-checked={allowEdits}
      title="Apply proposals to this draft as they arrive, until you leave the editor. Nothing is published."
      onClick={({ isTrusted }) => isTrusted && actOnEditor({ kind: 'allow_edits', sitting, on: !allowEdits })}
    >
      Allow edits
    </button>
  );
}
