import { browser } from 'wxt/browser';
import { type EditorOptions, editorConnection, type Seen } from '../../connections/editor/connection.ts';
import { formConnection } from '../../connections/editor/forms/connection.ts';
import { readEditor, tellEditor } from '../../connections/editor/page-script.ts';
import { SCREEN } from '../../connections/screen.ts';
import type { EditorAction, EditorStatus, OpenEditor } from '../../domain/editor.ts';
import type { Editables } from '../../domain/editor-page.ts';
import type { Connection } from '../../domain/effect.ts';
import type { Installation, WriteMode } from '../../domain/installation.ts';
import type { Gate } from '../../gate/gate.ts';
import { readInstallation } from '../../settings/installations.ts';
import { type ConsoleTab, tabPage } from '../console-tab.ts';
import { tabsOf } from '../control/content-script.ts';
import { pageScript, within } from './inject.ts';

const keyOf = (tabId: number): string => `allow-edits:${tabId}`;

/** One entry a tab, so the next sitting takes the place of the last. Neither page nor content script can reach it. */
function setAllowEdits(tabId: number, sitting: string, on: boolean): Promise<void> {
  return browser.storage.session.set({ [keyOf(tabId)]: { sitting, on } });
}

async function allowsEdits(tabId: number, { kind, sitting, published }: OpenEditor): Promise<boolean> {
  const key = keyOf(tabId);
  const stored = (await browser.storage.session.get(key))[key] as { sitting: string; on: boolean } | undefined;
  if (stored?.sitting === sitting) return stored.on;
  // Stored, so that the switch still tells the truth after the person publishes.
  const on = kind === 'workflow' && !published;
  await setAllowEdits(tabId, sitting, on);
  return on;
}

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

/** A frozen tab answers only when it wakes. */
const TAB_PATIENCE_MS = 1500;
const SCREEN_PATIENCE_MS = 4000;

export interface Editing {
  editables(): Editables;
  connections: Connection[];
  /** The gate, looking at the screen again after each pass, since that is when the next tools are chosen. */
  following(gate: Gate): Gate;
}

/** In any tab: an editor saves over an API write wherever that came from. */
export async function openEditors(installation: Installation): Promise<OpenEditor[]> {
  async function editorIn(tabId: number): Promise<OpenEditor[]> {
    const found = await within(TAB_PATIENCE_MS, tabPage(tabId, installation).ask('find_editables', {}));
    return found?.editor ? [await readEditor(pageScript('copilot-bridge', tabId, installation))] : [];
  }
  return (await Promise.all((await tabsOf(installation)).map((tabId) => editorIn(tabId).catch(() => [])))).flat();
}

function memoryOf(conversationId: string): EditorOptions['memory'] {
  const key = `draft-seen:${conversationId}`;
  return {
    recall: async () => (await browser.storage.session.get(key))[key] as Seen | undefined,
    remember: (seen) => browser.storage.session.set({ [key]: seen }),
  };
}

/** What a run needs to edit whatever is, or comes to be, on its tab's screen. */
export async function editingFor({ tabId, session, page }: ConsoleTab, conversationId: string): Promise<Editing> {
  const { installation } = session;
  let editables: Editables = {};
  let isLooking = false;
  async function look(justMoved: boolean): Promise<void> {
    // A frozen tab holds up one step, not every one.
    if (isLooking) return;
    isLooking = true;
    const answered = page
      .ask('find_editables', { justMoved })
      .catch(() => ({}))
      .then((found) => {
        editables = found;
        isLooking = false;
      });
    await within(justMoved ? SCREEN_PATIENCE_MS : TAB_PATIENCE_MS, answered);
  }
  await look(false);
  const person = {
    identify: () => session.identify(),
    // A console's Write without asking is about its API. Only Allow edits lets a proposal through.
    async writeMode(): Promise<WriteMode> {
      const now = await readInstallation(installation.id);
      return now?.enabled && now.writeMode !== 'read_only' ? 'ask' : 'read_only';
    },
  };
  const editor = editorConnection({
    ...person,
    bridge: pageScript('copilot-bridge', tabId, installation),
    allowsEdits: (open) => allowsEdits(tabId, open),
    memory: memoryOf(conversationId),
  });
  return {
    editables: () => editables,
    connections: [editor, formConnection(pageScript('copilot-forms', tabId, installation), person)],
    following: (gate) => ({
      ...gate,
      async pass(passages, ...rest) {
        // Reading the console's API changes nothing on the screen, so the two need not take turns.
        if (passages.every(({ effect }) => effect.connectionId === installation.id && effect.access === 'read')) {
          await Promise.all([gate.pass(passages, ...rest), look(false)]);
          return;
        }
        await gate.pass(passages, ...rest);
        await look(passages.some(({ effect }) => effect.connectionId === SCREEN));
      },
    }),
  };
}
