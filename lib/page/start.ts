import type { PageRead, PageReads, PageRequest, StorageArea } from '../domain/page-messages.ts';
import { findEditables } from './bridge/placement.ts';
import { createDock, type Dock } from './dock.ts';
import { HOST_TAG } from './element.ts';
import { hasUnsavedInput, refresh, watchInput } from './refresh.ts';
import { IN_CONTENT, IN_NAVIGATION, navigate, screenLinks } from './router.ts';
import { runtime, tellWorker } from './runtime.ts';
import { watchSignOut } from './sign-out.ts';

/** Longer values are an app's cached data, not a token. */
const MAX_STORED_LENGTH = 20_000;

const storageOf = (area: StorageArea): Storage => (area === 'local' ? localStorage : sessionStorage);

function readPage(request: PageRead): PageReads[PageRead['type']]['output'] {
  switch (request.type) {
    case 'read_links':
      return { urls: screenLinks(IN_NAVIGATION).map(String), inContent: screenLinks(IN_CONTENT).map(String) };
    case 'read_element': {
      const element = document.querySelector(request.selector);
      const value = request.attribute ? element?.getAttribute(request.attribute) : element?.textContent;
      return { value: value?.trim() ?? null };
    }
    case 'read_storage':
      return { value: storageOf(request.area).getItem(request.key) };
    case 'list_storage': {
      const entries = (['local', 'session'] as const).flatMap((area) =>
        Object.entries<string>(storageOf(area)).map(([key, value]) => ({ area, key, value })),
      );
      return { entries: entries.filter(({ value }) => value.length <= MAX_STORED_LENGTH) };
    }
    case 'read_load': {
      const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
      return { url: location.href, loadedAt: performance.timeOrigin, httpStatus: load?.responseStatus };
    }
  }
}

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
