import { receiptSchema } from './card.ts';
import type { Effect, Outcome } from './effect.ts';
import type { ToolDeclaration } from './model.ts';
import { z } from './zod.ts';

export const toolResultSchema = z.object({
  status: z.enum(['done', 'failed', 'unknown', 'rejected', 'cancelled']),
  /** The step as a phrase. */
  title: z.string(),
  /** Exactly what the model gets. */
  output: z.string(),
  /** The step budget starts again after this result. */
  freshBudget: z.boolean().optional(),
  receipt: receiptSchema.optional(),
  /** Ids in the output that have a screen, each with that screen's address. */
  links: z.record(z.string(), z.string()).optional(),
});
export type ToolResult = z.infer<typeof toolResultSchema>;

export interface PreparedEffect {
  effect: Effect;
  /** Turns what came back into the step's result. */
  present(outcome: Outcome): ToolResult | Promise<ToolResult>;
}

export interface Tool extends ToolDeclaration {
  /** Has no effect of its own, so it is safe to run again after a restart. Throws a `Failure` for the model to fix. */
  prepare(input: unknown, signal: AbortSignal): Promise<PreparedEffect | { result: ToolResult }>;
}
