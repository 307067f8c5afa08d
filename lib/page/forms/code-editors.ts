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

function monaco(element: Element): CodeEditor | undefined {
  // An element does not lead to its Monaco editor. Gitea lists its own, and Monaco's loader leaves a global.
  const page = globalThis as { codeEditors?: Monaco[]; monaco?: { editor: { getEditors(): Monaco[] } } };
  const editor = (page.monaco?.editor.getEditors() ?? page.codeEditors)?.find((one) => one.getDomNode() === element);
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
