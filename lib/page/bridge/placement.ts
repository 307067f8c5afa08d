import { EDITOR_ATTRIBUTE } from '../../../bridge/protocol.ts';
import type { Editables } from '../../domain/editor-page.ts';
import type { DockState } from '../../domain/page-messages.ts';
import { sleep } from '../../domain/retry.ts';
import { hasForm } from '../forms/controls.ts';
import { storage } from '../runtime.ts';

const QUIET_MS = 200;
const PATIENCE_MS = 2000;

export function openEditorKind(): Editables['editor'] {
  const kind = document.documentElement.getAttribute(EDITOR_ATTRIBUTE);
  return kind === 'agent' || kind === 'workflow' ? kind : undefined;
}

/** A screen draws its form or editor only once its data has come. */
async function drawn(): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let before = -1; Date.now() < deadline && !openEditorKind(); ) {
    const elements = document.getElementsByTagName('*').length;
    if (elements === before && !document.querySelector('[aria-busy=true]')) return;
    before = elements;
    const showsFields = hasForm();
    await sleep(QUIET_MS);
    // An editor connects just after it has drawn its fields, and would pass for a form until then.
    if (showsFields) return;
  }
}

export async function findEditables(justMoved: boolean): Promise<Editables> {
  if (justMoved) await drawn();
  const editor = openEditorKind();
  return editor ? { editor } : { form: hasForm() };
}

const NARROW = '(max-width: 1179px)';

interface PlacedDock {
  state: DockState;
  hasFocus(): boolean;
  /** Opens or collapses the panel, and leaves the keyboard where it is. */
  setOpen(open: boolean): void;
  /** An editor has come or gone. */
  onEditor(): void;
}

/** Follows the editor: the panel is the workflow editor's main pane, and a collapsible one beside the agent editor. */
export function followEditor(dock: PlacedDock, signal: AbortSignal): (byPerson: boolean) => void {
  const { state } = dock;
  const narrow = matchMedia(NARROW);
  const key = (): string => `editorCollapsed:${state.installationId}`;
  let placedFor: string | undefined;

  async function placeBesideAgent(keepsFocus: boolean): Promise<void> {
    const collapsed = narrow.matches || (await storage.local.get(key()))[key()] === true;
    // Someone who asked the copilot to open the editor is still talking to it.
    if (placedFor === 'agent' && !(keepsFocus && dock.hasFocus())) dock.setOpen(!collapsed);
  }

  function settle(byPerson: boolean): void {
    const editor = state.enabled && !signal.aborted ? openEditorKind() : undefined;
    const hasEntered = editor !== placedFor;
    placedFor = editor;
    if (editor === 'workflow') dock.setOpen(true);
    if (editor !== 'agent') return;
    if (hasEntered) void placeBesideAgent(true);
    else if (byPerson && !narrow.matches) void storage.local.set({ [key()]: !state.open });
  }

  const observer = new MutationObserver(() => {
    settle(false);
    dock.onEditor();
  });
  observer.observe(document.documentElement, { attributeFilter: [EDITOR_ATTRIBUTE] });
  signal.addEventListener('abort', () => observer.disconnect());
  narrow.addEventListener('change', () => placeBesideAgent(false), { signal });
  return settle;
}
