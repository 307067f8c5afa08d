import type { PageReads } from '../../domain/console-page.ts';
import type { Connection, Effect, Outcome } from '../../domain/effect.ts';
import type { Page, PageRequests } from '../../domain/page-messages.ts';

const SCREEN = 'screen';
const LOAD_PATIENCE_MS = 15_000;
const POLL_MS = 150;

export type Move = PageRequests['navigate']['input'];
type Load = PageReads['read_load']['output'];

export function navigationEffect(title: string, move: Move): Effect {
  return { connectionId: SCREEN, access: 'read', routine: false, operation: 'navigate', title, request: move };
}

/** A pressed link may be taken by the page's router or start a load, and a load takes the content script away. */
async function arrival(page: Page, before: Load, { url }: Move, signal: AbortSignal): Promise<Outcome> {
  for (const deadline = Date.now() + LOAD_PATIENCE_MS; Date.now() < deadline; signal.throwIfAborted()) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const now = await page.ask('read_load', {}).catch(() => undefined);
    if (now && now.loadedAt !== before.loadedAt) return { status: 'done', httpStatus: now.httpStatus, data: now.url };
    if (now && now.url !== before.url) return { status: 'done', data: now.url };
  }
  return { status: 'failed', data: `${url} did not open. The page may be slow, or be asking whether to leave.` };
}

async function move(page: Page, request: Move, signal: AbortSignal): Promise<Outcome> {
  const before = await page.ask('read_load', {});
  if (before.url === request.url) return { status: 'done', data: before.url };
  const { url } = await page.ask('navigate', request);
  return request.by === 'router' ? { status: 'done', data: url } : arrival(page, before, request, signal);
}

/** The screen in a run's own tab. It can be moved, and nothing else. A move gives the address where it ended. */
export function screenConnection(page: Page): Connection {
  return {
    id: SCREEN,
    writeMode: async () => 'read_only',
    identify: async () => ({ person: 'local' }),
    preview: async () => ({}),
    send: ({ request }, signal) => move(page, request as Move, signal),
  };
}
