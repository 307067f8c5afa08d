import { receiptSchema } from './card.ts';
import { type Effect, effectSchema, evidenceSchema, type GateRead, type Outcome } from './effect.ts';
import type { EventBody } from './events.ts';
import { publicationSchema } from './files/publication.ts';
import type { ToolDeclaration } from './model.ts';
import type { Wait, WaitAnswer } from './work/wait.ts';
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
  publication: publicationSchema.optional(),
  /** Ids in the output that have a screen, each with that screen's address. */
  links: z.record(z.string(), z.string()).optional(),
});
export type ToolResult = z.infer<typeof toolResultSchema>;

/** A write that its connection accepted, with all that its read-back and its receipt need. */
export const acceptedWriteSchema = z.object({
  effect: effectSchema,
  /** The connection's answer, as the model gets it. */
  result: toolResultSchema,
  sentence: z.string(),
  consequences: z.array(z.string()),
  /** Stored only until the write has its receipt. */
  evidence: evidenceSchema.optional(),
});
export type AcceptedWrite = z.infer<typeof acceptedWriteSchema>;

export interface PreparedEffect {
  effect: Effect;
  /** Turns what came back into the step's result. `read` fetches more, such as further pages. */
  present(outcome: Outcome, read: GateRead): ToolResult | Promise<ToolResult>;
}

/** `events` are stored with the step if it is done, or with the wait. */
export type Prepared = (PreparedEffect | { result: ToolResult } | { wait: Wait }) & { events?: EventBody[] };

export interface ToolInvocation {
  callId: string;
  now: number;
  /** Present when the call is prepared again after its wait. */
  answer?: WaitAnswer;
}

export interface Tool extends ToolDeclaration {
  /** Asked before every step. A tool that is not offered is neither declared nor callable. */
  isOffered?(): boolean;
  /** Has no effect of its own, so it is safe to run again after a restart. Throws a `Failure` for the model to fix. */
  prepare(input: unknown, signal: AbortSignal, invocation: ToolInvocation): Promise<Prepared>;
}
