import { partOf } from './diagnose.ts';
import type { Drafts, EditorKind, Inventory } from './drafts.ts';
import { flashPart } from './flash.ts';
import {
  BRIDGE_VERSION,
  type BridgeRequest,
  type BridgeResponse,
  EDITOR_ATTRIBUTE,
  REQUEST_EVENT,
  RESPONSE_EVENT,
} from './protocol.ts';

export interface Editor<Kind extends EditorKind> {
  kind: Kind;
  /** The draft's id, as the console's API knows it. */
  id: string;
  draft(): Drafts[Kind]['draft'];
  inventory(): Inventory;
  /** Makes the change as a manual edit would, as one entry of the undo history. It throws to refuse. */
  apply(mutation: Drafts[Kind]['mutation']): void | Promise<void>;
  /** Whether any version has been published. True when absent. */
  published?(): boolean;
  /** The mutations that `apply` takes. All of its kind when absent. */
  mutations?: Drafts[Kind]['mutation']['type'][];
  /** The API routes that change this draft. When absent, every write that names `id` counts as one. */
  draftRoutes?: string[];
  /** Gets the proposals that wait for the person, and an empty list when none does. */
  showPending?(mutations: Drafts[Kind]['mutation'][]): void;
  /** In place of the built-in flash. */
  flash?(part: string): void;
}

let disconnectOpen: (() => void) | undefined;

/** Offers an editor to the copilot until the function that it returns is called. A page has one editor at a time. */
export function connectEditor<Kind extends EditorKind>(editor: Editor<Kind>): () => void {
  type Mutation = Drafts[Kind]['mutation'];
  const { kind, id, mutations, draftRoutes } = editor;
  const sitting = crypto.getRandomValues(new Uint32Array(2)).join('-');
  let last = { text: '', count: 0 };

  function revision(): string {
    const text = JSON.stringify(editor.draft());
    if (text !== last.text) last = { text, count: last.count + 1 };
    return `${sitting}:${last.count}`;
  }

  async function answer(request: BridgeRequest): Promise<unknown> {
    if (request.version !== BRIDGE_VERSION) throw new Error(`This editor speaks version ${BRIDGE_VERSION}.`);
    switch (request.method) {
      case 'read': {
        const contents = { draft: editor.draft(), inventory: editor.inventory(), published: editor.published?.() };
        return { kind, id, sitting, revision: revision(), mutations, draftRoutes, ...contents };
      }
      case 'apply':
        if (request.revision !== revision()) throw new Error('The draft changed at that very moment.');
        await editor.apply(request.mutation as Mutation);
        (editor.flash ?? flashPart)(partOf(request.mutation));
        return null;
      case 'show':
        editor.showPending?.(request.draftId === id ? (request.pending as Mutation[]) : []);
        return null;
      default:
        throw new Error('This editor does not know that method.');
    }
  }

  async function onRequest(event: Event): Promise<void> {
    const request: BridgeRequest = JSON.parse((event as CustomEvent<string>).detail);
    const outcome = await answer(request).then(
      (result) => ({ result }),
      (error: unknown) => ({ error: error instanceof Error ? error.message : String(error) }),
    );
    const response: BridgeResponse = { version: BRIDGE_VERSION, id: request.id, ...outcome };
    document.dispatchEvent(new CustomEvent(RESPONSE_EVENT, { detail: JSON.stringify(response) }));
  }

  function disconnect(): void {
    if (disconnectOpen !== disconnect) return;
    disconnectOpen = undefined;
    document.removeEventListener(REQUEST_EVENT, onRequest);
    document.documentElement.removeAttribute(EDITOR_ATTRIBUTE);
  }

  disconnectOpen?.();
  disconnectOpen = disconnect;
  document.addEventListener(REQUEST_EVENT, onRequest);
  document.documentElement.setAttribute(EDITOR_ATTRIBUTE, kind);
  return disconnect;
}
