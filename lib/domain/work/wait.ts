import { z } from '../zod.ts';

/** What a tool call waits for. Like a card, it is stored, so it outlives the worker and the browser. */
export const waitSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('question'), question: z.string(), choices: z.array(z.string()) }),
  z.object({ kind: z.literal('plan'), steps: z.array(z.string()) }),
  z.object({ kind: z.literal('timer'), until: z.number(), reason: z.string() }),
  z.object({ kind: z.literal('sub_agent') }),
]);
export type Wait = z.infer<typeof waitSchema>;

/** `steps` approves a plan, with the person's edits. `text` answers a question, or asks for changes to a plan. */
export const waitAnswerSchema = z.object({
  text: z.string().optional(),
  steps: z.array(z.string()).min(1).optional(),
  /** The plan as the person had edited it when they asked for changes. */
  edited: z.string().optional(),
});
export type WaitAnswer = z.infer<typeof waitAnswerSchema>;
