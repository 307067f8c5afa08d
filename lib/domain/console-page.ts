// The content script imports these types, so this file holds no zod schema.

export type StorageArea = 'local' | 'session';

/** What attaching to a console reads from its page. */
export interface PageReads {
  /** The addresses in the page's own navigation. */
  read_links: { input: Record<string, never>; output: { urls: string[]; inContent: string[] } };
  /** An element's attribute, or else its text. */
  read_element: { input: { selector: string; attribute?: string }; output: { value: string | null } };
  read_storage: { input: { area: StorageArea; key: string }; output: { value: string | null } };
  list_storage: {
    input: Record<string, never>;
    output: { entries: { area: StorageArea; key: string; value: string }[] };
  };
  /** `loadedAt` tells one load of the page from the next. */
  read_load: { input: Record<string, never>; output: { url: string; loadedAt: number; httpStatus?: number } };
}

export type PageRead = { [Type in keyof PageReads]: { type: Type } & PageReads[Type]['input'] }[keyof PageReads];

/** `router` drives the page's own router, `load` loads the address, and `link` presses the page's own link to it. */
export type NavigationWay = 'router' | 'load' | 'link';
