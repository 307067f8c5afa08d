import type { PageRequest } from '../domain/page-messages.ts';
import { createDock, type Dock, HOST_TAG } from './dock.ts';
import { navigate } from './router.ts';
import { runtime, tellWorker } from './runtime.ts';

const RETIRE = 'studio-copilot:retire';

async function answer(request: PageRequest, dock: Dock): Promise<unknown> {
  switch (request.type) {
    case 'locate':
      return { url: location.href };
    case 'navigate':
      return navigate(request.url, request.by);
    case 'read_storage':
      return { value: (request.area === 'local' ? localStorage : sessionStorage).getItem(request.key) };
    case 'set_dock':
      dock.update(request, true);
      return {};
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
  const sync = async () => {
    const state = await tellWorker({ type: 'page_opened' });
    dock.update(state, false);
    return state;
  };
  globalThis.navigation?.addEventListener('currententrychange', dock.moved, { signal });
  addEventListener('pageshow', ({ persisted }) => persisted && sync(), { signal });
  const { open } = await sync();
  if (wasOpen && open === undefined) dock.act('restore');
}
