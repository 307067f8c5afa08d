import { readEditor, tellEditor } from '../../connections/editor/bridge.ts';
import type { EditorAction, EditorStatus } from '../../domain/editor.ts';
import type { Installation } from '../../domain/installation.ts';
import { tabPage } from '../tab-page.ts';
import { allowsEdits, setAllowEdits } from './allow-edits.ts';
import { pageScript } from './inject.ts';

/** Gives the editor's status after the action, or nothing when no editor is open. */
export async function actOnEditor(
  tabId: number,
  installation: Installation,
  action: EditorAction,
): Promise<EditorStatus | undefined> {
  if (!(await tabPage(tabId, installation).ask('find_editables', {})).editor) return undefined;
  const bridge = pageScript('copilot-bridge', tabId, installation);
  if (action.kind === 'allow_edits') await setAllowEdits(tabId, action.sitting, action.on);
  if (action.kind === 'show_pending') {
    const { draftId, pending = [] } = JSON.parse(action.request ?? '{}');
    await tellEditor(bridge, { method: 'show', draftId, pending });
  }
  const editor = await readEditor(bridge);
  return { kind: editor.kind, sitting: editor.sitting, allowEdits: await allowsEdits(tabId, editor) };
}
