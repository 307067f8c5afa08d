import type { JsonObject } from '../domain/json.ts';
import type { ModelMessage, ModelRequest, Usage } from '../domain/model.ts';
import { z } from '../domain/zod.ts';
import type { Draft } from './draft.ts';
import type { Turn } from './history.ts';
import type { Api, Quirks } from './quirks.ts';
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
  /** Messages: the content blocks of a reply that has signed thoughts. */
  blocks: z.array(fields).optional(),
});
export type Carry = z.infer<typeof carrySchema>;

export function carryOf(message: ModelMessage, source: string): Carry | undefined {
  if (message.role !== 'assistant' || !message.carry) return undefined;
  const { data } = carrySchema.safeParse(message.carry);
  return data?.source === source ? data : undefined;
}

/** What a stream held besides the text and reasoning, which are in its draft. */
export interface Outcome extends Pick<Carry, 'message' | 'items' | 'blocks'> {
  calls: WrittenCall[];
  cutBy?: 'length' | 'context' | 'filter' | 'server';
  usage?: Usage;
  fromOllama?: boolean;
}

/** Servers have many more words for a reply that was cut than for a whole one, so an unknown word counts as a cut. */
const ENDINGS: [RegExp, Outcome['cutBy']][] = [
  [/malformed|unexpected|error/i, 'server'],
  [/context|model_length/i, 'context'],
  [/length|max_?(output_)?tokens/i, 'length'],
  [/filter|safety|recitation|refusal|blocklist|prohibited|spii|sensitive|guardrail/i, 'filter'],
  [/^(stop|eos|eot|end|tool|function_call|complete|finish|done|normal|success|null|none|unknown|$)/i, undefined],
];

export function cutBy(reason?: string | null): Outcome['cutBy'] {
  const ending = ENDINGS.find(([words]) => words.test(reason ?? ''));
  return ending ? ending[1] : 'server';
}

export interface ReplyReader extends EventReader {
  outcome(): Outcome;
}

export interface WireFormat {
  api: Api;
  path: string;
  body(request: ModelRequest, turns: Turn[], quirks: Quirks): JsonObject;
  reader(draft: Draft): ReplyReader;
}

/** As Chat Completions and Ollama declare them. */
export function functionTools(tools: ModelRequest['tools']): JsonObject[] | undefined {
  if (tools.length === 0) return undefined;
  return tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
}
