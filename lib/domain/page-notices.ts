import type { DockState } from './page-messages.ts';
import { dockActionSchema } from './view.ts';
import { z } from './zod.ts';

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
