import { sleep } from '../domain/retry.ts';

const AWAY_MS = 150;
const NOT_TEXT = 'select, [type=checkbox], [type=radio], [type=range]';
const SEARCH = `[type=search], [role=searchbox], [role=search] *,
  input:is([placeholder^=search i], [placeholder^=filter i]):not(form *)`;

const edited = new Set<Element>();

/** Frameworks keep `defaultValue` in step with `value`, so only the events tell what the person has changed. */
export function watchInput(signal?: AbortSignal): void {
  const options = { capture: true, signal };
  addEventListener(
    'input',
    (event) => {
      const [control] = event.composedPath();
      if (!(control instanceof Element) || control.matches(SEARCH)) return;
      // A switch or a filter outside a form takes effect at once.
      if (!control.matches(NOT_TEXT) || control.closest('form, dialog, [role=dialog]')) edited.add(control);
    },
    options,
  );
  addEventListener(
    'submit',
    ({ target }) => {
      for (const control of edited) if (control.closest('form') === target) edited.delete(control);
    },
    options,
  );
}

export function hasUnsavedInput(): boolean {
  for (const control of edited) if (!control.isConnected) edited.delete(control);
  return [...edited].some((control) => control.closest('form') || !('value' in control) || control.value !== '');
}

function show(url: string, state: unknown): void {
  history.replaceState(state, '', url);
  dispatchEvent(new PopStateEvent('popstate', { state: null }));
}

/** Has the page's router visit `via` and come back, which leaves the history as it was. With no `via` it reloads. */
export async function refresh(via?: string): Promise<void> {
  const { href } = location;
  if (via === undefined) {
    // The answer has to leave before the page does.
    setTimeout(() => location.reload());
    return;
  }
  const { state } = history;
  // Going to the screen that is already open would fetch nothing. An address with no screen leaves it just as well.
  show(new URL(via).pathname === location.pathname ? `${via}-` : via, null);
  await sleep(AWAY_MS);
  show(href, state);
}
