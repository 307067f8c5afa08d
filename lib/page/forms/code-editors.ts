interface CodeMirror6 {
  state: { doc: { length: number; toString(): string } };
  dispatch(transaction: object): void;
}

interface CodeMirror5 {
  getValue(): string;
  setValue(text: string): void;
  getOption(name: 'readOnly'): unknown;
  /** Copies the text to the text area that it replaced. */
  save?(): void;
}

interface Monaco {
  getDomNode(): Element | null;
  getValue(): string;
  getRawOptions(): { readOnly?: boolean };
  getModel(): { getFullModelRange(): object };
  executeEdits(source: string, edits: object[]): void;
}

export interface CodeEditor {
  read(): string;
  write(text: string): void;
}

type Tile = { view?: CodeMirror6; root?: { view?: CodeMirror6 } };

function codeMirror6(element: Element): CodeEditor | undefined {
  // Newer releases renamed the property.
  const content = element.querySelector<Element & { cmView?: Tile; cmTile?: Tile }>('.cm-content');
  const view = content?.cmTile?.root?.view ?? content?.cmView?.view;
  return (
    view && {
      read: () => view.state.doc.toString(),
      write: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, userEvent: 'input' }),
    }
  );
}

function codeMirror5({ CodeMirror: editor }: Element & { CodeMirror?: CodeMirror5 }): CodeEditor | undefined {
  if (!editor || editor.getOption('readOnly')) return undefined;
  return {
    read: () => editor.getValue(),
    write(text) {
      editor.setValue(text);
      editor.save?.();
    },
  };
}

type Hook = { memoizedState?: { current?: Monaco | null } | null; next?: Hook | null };
type Fiber = { memoizedState?: Hook | null; return?: Fiber | null };
const MAX_COMPONENTS = 8;

/** A Monaco that is bundled leaves no global, but the React component around it keeps the editor in a ref. */
function refsAround({ parentElement }: Element): Monaco[] {
  let fiber = Object.entries(parentElement ?? {}).find(([name]) => name.startsWith('__reactFiber$'))?.[1] as
    | Fiber
    | null
    | undefined;
  const found: Monaco[] = [];
  for (let climbed = 0; fiber && climbed < MAX_COMPONENTS; climbed++, fiber = fiber.return) {
    for (let hook = fiber.memoizedState; hook; hook = hook.next) {
      const held = hook.memoizedState?.current;
      if (typeof held?.getDomNode === 'function') found.push(held);
    }
  }
  return found;
}

function monaco(element: Element): CodeEditor | undefined {
  // An element does not lead to its Monaco editor. Gitea lists its own, and Monaco's loader leaves a global.
  const page = globalThis as { codeEditors?: Monaco[]; monaco?: { editor: { getEditors(): Monaco[] } } };
  const known = page.monaco?.editor.getEditors() ?? page.codeEditors ?? [];
  const editor = [...known, ...refsAround(element)].find((one) => one.getDomNode() === element);
  if (!editor || editor.getRawOptions().readOnly) return undefined;
  return {
    read: () => editor.getValue(),
    write: (text) => editor.executeEdits('copilot', [{ range: editor.getModel().getFullModelRange(), text }]),
  };
}

/** An editor draws only the lines in view, so its text has to come from its own object, in the page's world. */
export function codeEditorAt(element: Element): CodeEditor | undefined {
  return codeMirror6(element) ?? codeMirror5(element) ?? monaco(element);
}
