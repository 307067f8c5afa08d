import type { Editables } from './editor-page.ts';
import { recalledSchema } from './memory-schema.ts';
import { dockActionSchema } from './view.ts';
import { z } from './zod.ts';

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

/** All that a content script may say to the worker. None of it reads a conversation or sends a message. */
export const pageNoticeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('page_opened') }),
  z.object({ type: z.literal('nonce_wanted'), frame: z.enum(['panel', 'toolbar']) }),
  z.object({ type: z.literal('dock_used'), action: dockActionSchema }),
  z.object({ type: z.literal('sign_out_pressed') }),
]);
export type PageNotice = z.infer<typeof pageNoticeSchema>;

export interface PageNoticeAnswers {
  page_opened: Partial<DockState>;
  nonce_wanted: { nonce?: string };
  dock_used: unknown;
  sign_out_pressed: unknown;
}

/** Where the person is. It comes from the URL and never holds the page's data. */
export const pointerSchema = z.object({
  screen: z.string().nullable(),
  title: z.string().optional(),
  open: z.record(z.string(), z.string()),
  tag: z.string().optional(),
  role: z.string().optional(),
  /** The screens that the person may open, each as `id` or `id(idName, …)`. */
  screens: z.array(z.string()),
  /** The open screen's main operations, ready to call. */
  operations: z.array(z.string()),
  /** The files that the person added to this message. */
  addedFiles: z.array(z.object({ name: z.string(), summary: z.string() })).optional(),
  /** The memories that bear on this message. */
  memories: z.array(recalledSchema).optional(),
});
export type Pointer = z.infer<typeof pointerSchema>;
export type AddedFiles = Pointer['addedFiles'];

// The content script imports these types, so this file holds no zod schema.

/** All that a page learns of the panel. */
export interface DockState {
  enabled: boolean;
  open: boolean;
  /** Somebody has tabs on this installation, so the frame that draws them is worth loading. */
  mayHaveTabs: boolean;
  tabCount: number;
  /** Under which the panel's place beside an editor is remembered. */
  installationId?: string;
}

/** What the worker may ask of a console's page, and what comes back. */
export interface PageRequests extends PageReads {
  locate: { input: Record<string, never>; output: { url: string } };
  /** `router` drives the page's own router; `load` loads the address. */
  navigate: { input: { url: string; by: NavigationWay }; output: { url: string } };
  unsaved_input: { input: Record<string, never>; output: { unsaved: boolean; loadedAt: number } };
  refresh: { input: { via?: string }; output: Record<string, never> };
  find_editables: { input: { justMoved?: boolean }; output: Editables };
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
