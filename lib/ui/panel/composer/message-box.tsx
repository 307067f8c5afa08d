import type { JSX, RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

/** A list that is open over the box. */
export interface Suggestions {
  listId: string;
  /** Absent while it has nothing to choose. */
  activeId?: string;
  /** Whether the list has used the key. */
  takeKey(event: KeyboardEvent): boolean;
}

interface MessageBoxProps {
  box: RefObject<HTMLTextAreaElement | null>;
  label: string;
  text: string;
  placeholder?: string;
  suggestions?: Suggestions;
  onText(text: string): void;
  onSubmit(): void;
  onEscape?(): void;
}

/** The key code of a key that an input method took, which some browsers report after composition has ended. */
const IME_KEY = 229;

/** A text box that grows with its text. Enter submits and Shift+Enter starts a new line. */
export function MessageBox(props: MessageBoxProps): JSX.Element {
  const { box, label, text, placeholder, suggestions, onText, onSubmit, onEscape } = props;
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = '';
    if (text) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || event.keyCode === IME_KEY) return;
    if (suggestions?.takeKey(event)) {
      event.preventDefault();
      return;
    }
    const handler = event.key === 'Escape' ? onEscape : event.key === 'Enter' && !event.shiftKey && onSubmit;
    if (!handler) return;
    event.preventDefault();
    handler();
  };
  return (
    <textarea
      ref={box}
      rows={1}
      dir="auto"
      aria-label={label}
      // A text area may not take the role of a combobox, but may have its states.
      aria-autocomplete={suggestions && 'list'}
      aria-haspopup={suggestions && 'listbox'}
      aria-controls={suggestions?.listId}
      aria-activedescendant={suggestions?.activeId}
      placeholder={placeholder}
      value={text}
      onInput={(event) => onText(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}
