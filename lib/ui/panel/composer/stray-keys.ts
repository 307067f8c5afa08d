import { draft, sendDraft, typeDraft } from '../state/draft.ts';
import { shown } from '../state/shown.ts';
import { view } from '../state/view.ts';
import { binding } from '../state/worker-port.ts';
import { focusComposer } from './composer.tsx';

const FIELDS = 'textarea, select, dialog, dialog *, input:not([type=checkbox], [type=radio])';

/** What was typed before the frame knew which conversation it shows, in order. */
const early: (() => void)[] = [];

function inTurn(step: () => void): void {
  if (binding.peek()) step();
  else early.push(step);
}

function append(text: string): void {
  typeDraft((draft.peek() ?? '') + text);
}

/** What a key does in the composer, for the moment before that is drawn or can take the focus. */
function stepFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
  if (key === 'Enter') return shiftKey ? () => append('\n') : sendDraft;
  if (key === 'Backspace') return () => typeDraft((draft.peek() ?? '').replace(/.$/su, ''));
  return /^.$/u.test(key) ? () => append(key) : undefined;
}

function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as Element;
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  const step = stepFor(event);
  if (!step || isShortcut || event.defaultPrevented || target.matches(FIELDS)) return;
  if (view.peek().history || shown.peek()?.conversation?.imported) return;
  // A control keeps Space and Enter. A letter starts a message, so the spaces and the Enter after it press nothing.
  if (target !== document.body && !/^\S$/u.test(event.key)) return;
  focusComposer();
  if (target !== document.body) return;
  event.preventDefault();
  inTurn(step);
}

/** Whatever is typed in the panel, outside a field of its own, is for the composer. */
export function steerKeys(): void {
  addEventListener('keydown', onKeyDown);
  addEventListener('paste', ({ target, clipboardData }) => {
    const text = clipboardData?.getData('text');
    if (text && target === document.body && !view.peek().history) inTurn(() => append(text));
  });
  // After the view, which comes with the binding, has been set.
  binding.subscribe((bound) => bound && queueMicrotask(() => early.splice(0).map((step) => step())));
}
