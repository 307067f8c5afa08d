import { receiptSchema } from './card.ts';
import { type Connection, type Effect, effectSchema, evidenceSchema, type GateRead, type Outcome } from './effect.ts';
import type { EventBody } from './events.ts';
import { publicationSchema } from './files/publication.ts';
import type { ToolCall, ToolDeclaration, ToolTraits } from './model.ts';
import { causeSchema } from './problem-schema.ts';
import type { Wait, WaitAnswer } from './work/wait.ts';
import { z } from './zod.ts';

export const toolResultSchema = z.object({
  status: z.enum(['done', 'failed', 'unknown', 'rejected', 'cancelled']),
  /** The step as a phrase. */
  title: z.string(),
  /** Exactly what the model gets. */
  output: z.string(),
  /** Why it failed, where `output` also holds notes that are only for the model. */
  reason: z.string().optional(),
  /** Why the call could not be prepared. */
  cause: causeSchema.optional(),
  httpStatus: z.number().optional(),
  /** The operations that a search listed. */
  routes: z.array(z.object({ route: z.string(), reads: z.boolean() })).optional(),
  /** It was meant to answer the message by itself, and found too little. */
  isInconclusive: z.boolean().optional(),
  /** The step budget starts again after this result. */
  freshBudget: z.boolean().optional(),
  receipt: receiptSchema.optional(),
  publication: publicationSchema.optional(),
  /** Ids in the output that have a screen, each with that screen's address. */
  links: z.record(z.string(), z.string()).optional(),
  /** The web addresses that it found or read. */
  sources: z.array(z.string()).optional(),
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

/** What holds of a tool whether or not a run has it. */
export interface KnownTool extends Pick<ToolDeclaration, 'name' | 'hints'> {
  traits: ToolTraits;
  /** Follows "Tried" in the title of a call that could not be prepared. By default, the name. */
  attempt?: string;
}

export function withTraits(call: ToolCall, tools: readonly KnownTool[]): ToolCall {
  return { ...call, traits: tools.find(({ name }) => name === call.name)?.traits };
}

export interface Tool extends KnownTool, ToolDeclaration {
  /** For effects that only this tool prepares: it words their cards, and carries out what the gate lets through. */
  connection?: Omit<Connection, 'identify'>;
  /** Asked before every step. A tool that is not offered is neither told of nor callable. */
  isOffered?(): boolean;
  /** Has no effect of its own, so it is safe to run again after a restart. Throws a `Failure` for the model to fix. */
  prepare(input: unknown, signal: AbortSignal, invocation: ToolInvocation): Promise<Prepared>;
}
