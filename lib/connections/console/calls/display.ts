import type { Display } from '../../../domain/effect.ts';
import type { Page } from '../../../domain/page-messages.ts';
import type { ConsoleSession } from '../session.ts';

const POLL_MS = 50;
const RELOAD_MS = 8000;

export function consoleDisplay({ profile, installation }: ConsoleSession, page: Page): Display {
  const via = profile?.refreshVia && installation.id + profile.refreshVia;
  return {
    holdsUnsavedInput: async () => (await page.ask('unsaved_input', {})).unsaved,
    async refresh() {
      const before = await page.ask('unsaved_input', {});
      if (before.unsaved) return;
      await page.ask('refresh', { via });
      if (via) return;
      // The run's next step may need the page, for a credential or to navigate.
      for (const deadline = Date.now() + RELOAD_MS; Date.now() < deadline; ) {
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        const now = await page.ask('unsaved_input', {}).catch(() => before);
        if (now.loadedAt !== before.loadedAt) return;
      }
    },
  };
}
