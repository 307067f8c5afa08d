import { EDITOR_ATTRIBUTE } from '../../../bridge/protocol.ts';
import type { Editables } from '../../domain/editor-page.ts';
import { hasForm } from '../forms/controls.ts';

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
    await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    // An editor connects just after it has drawn its fields, and would pass for a form until then.
    if (showsFields) return;
  }
}

export async function findEditables(justMoved: boolean): Promise<Editables> {
  if (justMoved) await drawn();
  const editor = openEditorKind();
  return editor ? { editor } : { form: hasForm() };
}
