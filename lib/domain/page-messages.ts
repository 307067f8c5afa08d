// The content script imports these types, so this file holds no zod schema.

/** All that a page learns of the panel. */
export interface DockState {
  enabled: boolean;
  open: boolean;
  /** Somebody has tabs on this installation, so the frame that draws them is worth loading. */
  mayHaveTabs: boolean;
  tabCount: number;
}

/** What the worker may ask of a console's page, and what comes back. */
export interface PageRequests {
  locate: { input: Record<string, never>; output: { url: string } };
  /** `router` drives the page's own router; `load` loads the address. */
  navigate: { input: { url: string; by: 'router' | 'load' }; output: { url: string } };
  read_storage: { input: { area: 'local' | 'session'; key: string }; output: { value: string | null } };
  set_dock: { input: Partial<DockState>; output: Record<string, never> };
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
