import { effect, signal } from '@preact/signals';
import { status } from './status.ts';
import { view } from './view.ts';

/** The history and the runs, with Markdown and cards: most of the panel's code, and none that an empty conversation needs. */
export const laterViews = signal<typeof import('../later-views.ts') | undefined>(undefined);

async function load(): Promise<void> {
  laterViews.value = await import('../later-views.ts');
}

/** At once when the panel opens on one of them, and otherwise after its first paint. */
export function loadLaterViews(): void {
  effect(() => {
    if (laterViews.value) return;
    if (view.value.history || view.value.conversationId) void load();
    else if (status.value) requestIdleCallback(load);
  });
}
