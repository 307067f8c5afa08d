import { draft, setDraft } from '../state/draft.ts';
import { binding } from '../state/worker-port.ts';
import { focusComposer } from './composer.tsx';

/** People type straight after the shortcut, before the composer is drawn or has the focus. */
export function keepEarlyKeys(): void {
  addEventListener('keydown', (event) => {
    const { key, target } = event;
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
    if (target !== document.body || isShortcut) return;
    if (binding.peek()) {
      // A space scrolls the thread.
      if (/^\S$/u.test(key)) focusComposer();
      return;
    }
    const typed = draft.peek() ?? '';
    if (key === 'Backspace') setDraft(typed.replace(/.$/u, ''));
    else if (/^.$/u.test(key)) setDraft(typed + key);
  });
}
