// The content script imports these types, so this file holds no zod schema.
import type { NavigationWay, PageReads } from './console-page.ts';

/** What the worker may ask of a console's page, and what comes back. */
export interface PageRequests extends PageReads {
  locate: { input: Record<string, never>; output: { url: string } };
  navigate: { input: { url: string; by: NavigationWay }; output: { url: string } };
  set_panel: { input: { open: boolean }; output: Record<string, never> };
}

export type PageRequest = {
  [Type in keyof PageRequests]: { type: Type } & PageRequests[Type]['input'];
}[keyof PageRequests];

/** One browser tab. Every request fails once the tab has gone or has left the installation. */
export interface Page {
  ask<Type extends keyof PageRequests>(
    type: Type,
    input: PageRequests[Type]['input'],
  ): Promise<PageRequests[Type]['output']>;
}
