import { cardAnswerSchema } from './card.ts';
import { MAX_MESSAGE_LENGTH } from './conversation.ts';
import type { Problem } from './failure.ts';
import type { Installation, Owner } from './installation.ts';
import type { LiveReply } from './model.ts';
import { z } from './zod.ts';

export const PANEL_PORT = 'panel';

const conversationId = z.string().min(1);

export const panelRequestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('bind'), nonce: z.string() }),
  z.object({ type: z.literal('status') }),
  z.object({
    type: z.literal('send'),
    conversationId,
    text: z.string().min(1).max(MAX_MESSAGE_LENGTH),
    replaces: z.number().optional(),
  }),
  z.object({ type: z.literal('retry'), conversationId }),
  z.object({ type: z.literal('resume'), conversationId }),
  z.object({ type: z.literal('stop'), conversationId }),
  z.object({ type: z.literal('answer_card'), conversationId, answer: cardAnswerSchema }),
  z.object({ type: z.literal('undo'), conversationId, callId: z.string() }),
  z.object({ type: z.literal('open_options') }),
  z.object({ type: z.literal('close_panel') }),
]);
export type PanelRequest = z.infer<typeof panelRequestSchema>;

export interface PanelStatus {
  installation: Installation;
  /** Absent while we cannot tell who is signed in. */
  owner?: Owner;
  /** Why the panel is switched off. */
  problem?: Problem;
}

interface PanelAnswers {
  /** The nonce with which this panel binds again after the worker restarts. */
  bind: { nextNonce: string };
  status: PanelStatus;
}
export type PanelAnswer<Type> = Type extends keyof PanelAnswers ? PanelAnswers[Type] : undefined;

export const panelEnvelopeSchema = z.object({ id: z.number(), request: z.unknown() });

export type WorkerMessage =
  | { type: 'answer'; id: number; value?: unknown; problem?: Problem }
  | { type: 'live_reply'; conversationId: string; live: LiveReply | null };
