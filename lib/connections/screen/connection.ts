import type { Connection, Effect } from '../../domain/effect.ts';
import type { Page, PageRequests } from '../../domain/page-messages.ts';

const SCREEN = 'screen';
type Move = PageRequests['navigate']['input'];

export function navigationEffect(title: string, move: Move): Effect {
  return { connectionId: SCREEN, access: 'read', routine: false, operation: 'navigate', title, request: move };
}

/** The screen in a run's own tab. It can be moved, and nothing else. */
export function screenConnection(page: Page): Connection {
  return {
    id: SCREEN,
    writeMode: async () => 'read_only',
    identify: async () => ({ person: 'local' }),
    preview: async () => ({}),
    send: async ({ request }) => ({ status: 'done', data: await page.ask('navigate', request as Move) }),
  };
}
