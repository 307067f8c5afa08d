import {
  effectSchema,
  inverseSchema,
  longChangeSchema,
  type Preview,
  type PreviewOf,
  previewSchema,
  receiptOutcomeSchema,
  type SecretSlot,
} from './effect.ts';
import { z } from './zod.ts';

export const cardItemSchema = z.object({
  callId: z.string(),
  effect: effectSchema,
  preview: previewSchema,
  /** Why the gate asks, when that is not plain: above all, why it asks a second time. */
  reason: z.string().optional(),
  /** It is asked again because its target changed. */
  hasChanged: z.boolean().optional(),
});
export type CardItem = z.infer<typeof cardItemSchema>;

export const cardSchema = z.object({ id: z.string(), items: z.array(cardItemSchema) });
export type Card = z.infer<typeof cardSchema>;

export const decisionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('approve') }),
  z.object({ kind: z.literal('reject') }),
  z.object({ kind: z.literal('edit'), arguments: z.string() }),
  /** Ask again: the person edited another item of the card. */
  z.object({ kind: z.literal('defer') }),
]);
export type Decision = z.infer<typeof decisionSchema>;

/** `decisions` is by call id. An item that it leaves out is rejected. */
export const cardAnswerSchema = z.object({ cardId: z.string(), decisions: z.record(z.string(), decisionSchema) });
export type CardAnswer = z.infer<typeof cardAnswerSchema>;

/** What the panel sends. `secrets` is by call id and field, and is taken off before the answer is stored. */
export const cardReplySchema = cardAnswerSchema.extend({
  secrets: z.record(z.string(), z.record(z.string(), z.string())).optional(),
});
export type CardReply = z.infer<typeof cardReplySchema>;

/** What a write that was sent leaves behind. */
export const receiptSchema = z.object({
  outcome: receiptOutcomeSchema,
  sentence: z.string(),
  /** What did and did not take, or the console's own words when it refused. */
  detail: z.string().optional(),
  inverse: z.union([inverseSchema, z.array(inverseSchema)]).optional(),
  /** The card that a proposal would have had, when Allow edits let it through. */
  automatic: cardItemSchema.pick({ effect: true, preview: true }).optional(),
  /** The screen was not refreshed, because a form on it has unsaved input. */
  staleScreen: z.boolean().optional(),
  /** Present where the person can ask to be told when it ends. */
  ends: longChangeSchema.optional(),
});
export type Receipt = z.infer<typeof receiptSchema>;

/** A write in one line, with its target's name. */
export function actOf({ effect, preview: { sentence, target } }: Pick<CardItem, 'effect' | 'preview'>): string {
  const act = (sentence ?? effect.title).replace(/\.$/, '');
  return target && !act.includes(target) ? `${act}: ${target}` : act;
}

/** What was found out about a write by reading its console. */
export function foreseenIn(preview: Preview): PreviewOf<'console' | 'peer'> | undefined {
  return preview.kind === 'console' || preview.kind === 'peer' ? preview : undefined;
}

/** The values that the person types on the card. */
export function slotsOf(preview: Preview): SecretSlot[] {
  return preview.kind === 'server' ? preview.secrets : (foreseenIn(preview)?.secrets ?? []);
}

/** Where a call goes, unless it stays with the conversation's own console. */
export function elsewhereOf(preview: Preview): Pick<PreviewOf<'peer'>, 'name' | 'colour'> | undefined {
  return preview.kind === 'peer' || preview.kind === 'server' || preview.kind === 'web' ? preview : undefined;
}

/** Which card a window shows, and beside which tab it was raised. */
export const cardWindowPlaceSchema = z.object({
  tabId: z.coerce.number(),
  installationId: z.string(),
  conversationId: z.string(),
  cardId: z.string(),
});
export type CardWindowPlace = z.infer<typeof cardWindowPlaceSchema>;
