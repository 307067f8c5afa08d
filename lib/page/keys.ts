import type { DockAction } from '../domain/view.ts';

const EDITORS = '.monaco-editor, .cm-editor, .CodeMirror, .ace_editor';

/** Ctrl+I is italics in a rich-text editor and Ctrl+/ comments a line in a code editor, so both keep their keys. */
function isInEditor(event: KeyboardEvent): boolean {
  return event
    .composedPath()
    .some((target) => target instanceof HTMLElement && (target.isContentEditable || target.matches(EDITORS)));
}

export function listenForKeys(host: HTMLElement, act: (kind: DockAction['kind']) => void, signal: AbortSignal): void {
  const onKey = (event: KeyboardEvent): void => {
    if (!event.isTrusted || event.repeat || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    // Some layouts need Shift for the slash, while Ctrl+Shift+I belongs to the browser.
    const kind = event.key === '/' ? 'open' : event.key.toLowerCase() === 'i' && !event.shiftKey && 'toggle';
    if (!kind || !host.isConnected || isInEditor(event)) return;
    event.preventDefault();
    event.stopPropagation();
    act(kind);
  };
  addEventListener('keydown', onKey, { capture: true, signal });
}
