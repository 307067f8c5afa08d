import { effectSchema, previewSchema } from './effect.ts';
import { z } from './zod.ts';

export const cardItemSchema = z.object({
  callId: z.string(),
  effect: effectSchema,
  preview: previewSchema,
  /** Why this is a second card for the same call. */
  reason: z.string().optional(),
});
export type CardItem = z.infer<typeof cardItemSchema>;

export const cardSchema = z.object({ id: z.string(), items: z.array(cardItemSchema) });
export type Card = z.infer<typeof cardSchema>;

export const decisionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('approve') }),
  z.object({ kind: z.literal('reject') }),
  z.object({ kind: z.literal('edit'), arguments: z.string() }),
]);
export type Decision = z.infer<typeof decisionSchema>;

/** `decisions` is by call id. An item that it leaves out is rejected. */
export const cardAnswerSchema = z.object({ cardId: z.string(), decisions: z.record(z.string(), decisionSchema) });
export type CardAnswer = z.infer<typeof cardAnswerSchema>;
