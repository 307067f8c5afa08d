import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';

interface DecisionButtonProps {
  decision: 'approve' | 'allow' | 'reject';
  tone?: 'primary' | 'danger';
  disabled: boolean;
  onDecide(): void;
  children: ComponentChildren;
}

/** Answers only to a press that began on it while it was enabled: never to a held key or half of a double click. */
export function DecisionButton({ decision, tone, disabled, onDecide, children }: DecisionButtonProps): JSX.Element {
  const isHeld = useRef(false);
  const pressed = useRef(false);
  return (
    <button
      type="button"
      class={`button ${tone ?? ''}`}
      data-decision={decision}
      disabled={disabled}
      onKeyDown={(event) => {
        isHeld.current = event.repeat;
      }}
      onPointerDown={() => {
        pressed.current = !disabled;
      }}
      onClick={({ isTrusted, detail }) => {
        // A click with no count comes from the keyboard or from assistive technology.
        const isFresh = detail === 0 ? !isHeld.current : pressed.current && detail === 1;
        pressed.current = false;
        isHeld.current = false;
        if (isTrusted && isFresh) onDecide();
      }}
    >
      {children}
    </button>
  );
}
