import type { PageRequest } from '../domain/page-messages.ts';
import { findEditables } from './bridge/placement.ts';
import { createDock, type Dock, HOST_TAG } from './dock.ts';
import { readPage } from './read-page.ts';
import { hasUnsavedInput, refresh, watchInput } from './refresh.ts';
import { navigate } from './router.ts';
import { runtime, tellWorker } from './runtime.ts';
import { watchSignOut } from './sign-out.ts';

const RETIRE = 'studio-copilot:retire';

async function answer(request: PageRequest, dock: Dock): Promise<unknown> {
  switch (request.type) {
    case 'locate':
      return { url: location.href };
    case 'navigate':
      return navigate(request.url, request.by);
    case 'unsaved_input':
      return { unsaved: hasUnsavedInput(), loadedAt: performance.timeOrigin };
    case 'refresh':
      await refresh(request.via);
      return {};
    case 'find_editables':
      return findEditables(request.justMoved ?? false);
    case 'set_dock':
      dock.update(request, true);
      return {};
    default:
      return readPage(request);
  }
}

/** An update leaves the older script in the page. The signal ends this one in its turn. */
function retireOlderScript(): AbortSignal {
  document.dispatchEvent(new Event(RETIRE));
  // Firefox has already ended the older script, and left its element.
  document.querySelector(HOST_TAG)?.remove();
  const retired = new AbortController();
  document.addEventListener(RETIRE, () => retired.abort(), { once: true });
  return retired.signal;
}

export async function startPage(): Promise<void> {
  const wasOpen = document.querySelector(`${HOST_TAG}[open]`) !== null;
  const signal = retireOlderScript();
  const dock = createDock(signal);
  runtime.onMessage.addListener((request: PageRequest, _sender, respond) => {
    if (signal.aborted) return false;
    void answer(request, dock).then(respond);
    return true;
  });
  watchInput(signal);
  watchSignOut(() => tellWorker({ type: 'sign_out_pressed' }), signal);
  const sync = async () => {
    const state = await tellWorker({ type: 'page_opened' });
    dock.update(state, false);
    return state;
  };
  // Filters rewrite the query all the time, and name no screen.
  const screenOf = (url: string | null): string | undefined => url?.replace(/\?[^#]*/g, '');
  globalThis.navigation?.addEventListener(
    'currententrychange',
    ({ from }) => screenOf(from.url) !== screenOf(location.href) && dock.moved(),
    { signal },
  );
  addEventListener('pageshow', ({ persisted }) => persisted && sync(), { signal });
  const { open } = await sync();
  if (wasOpen && open === undefined) dock.act('restore');
}
