import type { Problem } from './failure.ts';
import { z } from './zod.ts';

/** What the panel shows in one browser tab. */
export interface View {
  open: boolean;
  /** A list stands in the conversation's place: the chat history or, with `inbox`, the inbox. */
  history: boolean;
  inbox?: true;
  /** Absent for an empty conversation. */
  conversationId?: string;
  /** Text selected in the page, on its way to the composer. */
  quote?: string;
}

/**
 * What a page may ask for: none of these names a conversation. `restore` reopens the panel after an update.
 * `expand` and `collapse` report what the dock has done by itself beside an editor.
 */
export const dockActionSchema = z.object({
  kind: z.enum(['toggle', 'open', 'copilot', 'history', 'restore', 'expand', 'collapse']),
});
export type DockAction = z.infer<typeof dockActionSchema>;

export const viewActionSchema = z.union([
  dockActionSchema,
  z.object({ kind: z.enum(['close', 'new', 'leave', 'quoted', 'inbox']) }),
  z.object({ kind: z.enum(['show', 'pick_tab', 'close_tab', 'sent']), conversationId: z.string() }),
  z.object({ kind: z.literal('quote'), text: z.string() }),
]);
export type ViewAction = z.infer<typeof viewActionSchema>;

export type ViewNotice =
  | { tabId: number; view: View }
  | { recheck: true }
  | { signedOutOf: string }
  | { signedIn: { installationId: string; person: string } }
  /** Why a conversation's steps cannot be stored, or `null` once they are. */
  | { stalled: Problem | null };
