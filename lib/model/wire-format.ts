import type { JsonObject } from '../domain/json.ts';
import type { ModelMessage, ModelRequest, Usage } from '../domain/model.ts';
import { z } from '../domain/zod.ts';
import type { Draft } from './draft.ts';
import type { Turn } from './history.ts';
import type { Quirks } from './quirks.ts';
import type { EventReader } from './stream.ts';
import type { WrittenCall } from './text-calls.ts';

const fields = z.record(z.string(), z.unknown());

const carrySchema = z.object({
  /** The endpoint and model that wrote the reply. No other is sent any of this. */
  source: z.string(),
  /** What was learned of the endpoint, kept here because the worker's memory is short. */
  quirks: z.array(z.string()),
  /** For each tool call, the id that the endpoint knows it by and Gemini's signature. */
  calls: z.array(z.object({ id: z.string(), extraContent: z.unknown().optional() })),
  /** Chat Completions: the reasoning fields of the assistant's message. */
  message: fields.optional(),
  /** Responses: the output items, with their encrypted reasoning. */
  items: z.array(fields).optional(),
});
export type Carry = z.infer<typeof carrySchema>;

export function carryOf(message: ModelMessage, source: string): Carry | undefined {
  if (message.role !== 'assistant' || !message.carry) return undefined;
  const { data } = carrySchema.safeParse(message.carry);
  return data?.source === source ? data : undefined;
}

/** What a stream held besides the text and reasoning, which are in its draft. */
export interface Outcome extends Pick<Carry, 'message' | 'items'> {
  calls: WrittenCall[];
  cutBy?: 'length' | 'filter';
  usage?: Usage;
  fromOllama?: boolean;
}

export interface ReplyReader extends EventReader {
  outcome(): Outcome;
}

export interface WireFormat {
  path: string;
  body(request: ModelRequest, turns: Turn[], quirks: Quirks): JsonObject;
  reader(draft: Draft): ReplyReader;
}
