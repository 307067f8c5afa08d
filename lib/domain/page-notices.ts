import { z } from './zod.ts';

/** All that a content script may say to the worker. None of it reads or changes a conversation. */
export const pageNoticeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('page_opened') }),
  z.object({ type: z.literal('nonce_wanted') }),
]);
export type PageNotice = z.infer<typeof pageNoticeSchema>;

export interface PageNoticeAnswers {
  page_opened: { enabled: boolean };
  nonce_wanted: { nonce: string };
}
