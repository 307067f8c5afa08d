import type { PageRequest } from '../domain/page-messages.ts';
import { createDock, type Dock } from './dock.ts';
import { readPage } from './read-page.ts';
import { navigate } from './router.ts';
import { runtime, tellWorker } from './runtime.ts';

async function answer(request: PageRequest, dock: Dock): Promise<unknown> {
  switch (request.type) {
    case 'locate':
      return { url: location.href };
    case 'navigate':
      return navigate(request.url, request.by);
    case 'set_panel':
      dock.setOpen(request.open);
      return {};
    default:
      return readPage(request);
  }
}

export async function startPage(): Promise<void> {
  if (!(await tellWorker({ type: 'page_opened' })).enabled) return;
  const dock = createDock();
  runtime.onMessage.addListener((request: PageRequest, _sender, respond) => {
    void answer(request, dock).then(respond);
    return true;
  });
  addEventListener('keydown', (event) => {
    if (!event.isTrusted || !(event.ctrlKey || event.metaKey)) return;
    if (event.key === 'i' || event.key === '/') dock.setOpen(event.key === '/' || !dock.isOpen());
  });
}
