import { Failure } from './failure.ts';
import type { JsonObject } from './json.ts';
import type { ToolResult } from './tool.ts';
import { z } from './zod.ts';

/** What a tool says of itself to all that read a conversation. It is stored with each call, so they need no tools. */
const toolTraitsSchema = z.object({
  /** The step as a phrase until it has a result: "Searching the API". */
  running: z.string(),
  /** Its result can prove a claim. What the model itself said cannot, nor can a description of the API. */
  isEvidence: z.boolean(),
  /** Its result may hold the console's data, and not only what is public or was said in the conversation. */
  isPrivate: z.boolean(),
  /** Its `operationId` may name another connection, from which its result then comes. */
  takesHandle: z.boolean().optional(),
  /**
   * Without this, a call is a step on the rail, or a receipt once it has had a card. A `change` counts as a write even
   * when it fails before its card. A `proposal` has an editor's receipt. A `product`, such as a note, a sub-agent or a
   * chart, stands in place of the step that made it.
   */
  shownAs: z.enum(['change', 'proposal', 'product']).optional(),
});
export type ToolTraits = z.infer<typeof toolTraitsSchema>;

export const toolCallSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** The model's own text, which need not be valid JSON. */
  arguments: z.string(),
  /** Absent when no tool has this name. The model neither gives nor gets it. */
  traits: toolTraitsSchema.optional(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

export const usageSchema = z.object({
  /** Includes the tokens read from and written to the cache. */
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  totalTokens: z.number(),
  /** The provider reported no counts. */
  estimated: z.boolean(),
});
export type Usage = z.infer<typeof usageSchema>;

export const modelReplySchema = z.object({
  text: z.string(),
  reasoning: z.string(),
  /** Ids are unique within a conversation. */
  toolCalls: z.array(toolCallSchema),
  usage: usageSchema.optional(),
  /** What the provider wants back with this reply. Only `lib/model` reads it. */
  carry: z.unknown().optional(),
});
export type ModelReply = z.infer<typeof modelReplySchema>;

/**
 * Hints are for a server that steers a small model, such as the embedded one. It refuses a request with this error
 * code, and gets them from then on. No other server does, and they are never part of the prompt.
 */
export const HINTS_WANTED = 'copilot_hints_wanted';

export interface ToolHints {
  /** `draft` reads an editor's draft, and comes first among its tools. An `extra` is one that a small model can do without. */
  role?: 'search' | 'read' | 'write' | 'move' | 'draft' | 'proposal' | 'extra';
  /** Stands for the description and the schema where examples show the rest. */
  brief?: string;
}

/** Only a failure or a search has them. */
export type ResultHints = Pick<ToolResult, 'status' | 'cause' | 'httpStatus' | 'routes'>;

export type ModelMessage =
  | { role: 'user'; text: string }
  | ({ role: 'assistant' } & ModelReply)
  | { role: 'tool'; callId: string; text: string; hints?: ResultHints };

export interface ToolDeclaration {
  name: string;
  description: string;
  parameters: JsonObject;
  hints?: ToolHints;
}

export interface ModelRequest {
  instructions: string;
  messages: readonly ModelMessage[];
  tools: readonly ToolDeclaration[];
  maxOutputTokens?: number;
  thinking?: 'none' | 'low' | 'medium' | 'high';
  /** The reply's text must be JSON of this schema. A server that refuses schemas is asked again without it. */
  replySchema?: JsonObject;
}

/** The reply so far. It starts again from nothing when a request is retried. */
export interface LiveReply {
  text: string;
  reasoning: string;
  retry?: { at: number; attempt: number; reason: string };
}

/** A reply that came to its end and cannot be used, such as one that was cut. It was paid for all the same. */
export class UnusableReply extends Failure {
  readonly usage: Usage;

  constructor({ cause, message }: Failure, usage: Usage) {
    super(cause, message);
    this.usage = usage;
  }
}

export type Model = (
  request: ModelRequest,
  signal: AbortSignal,
  onProgress: (live: LiveReply) => void,
) => Promise<ModelReply>;

/** An endpoint, without its key and custom headers: those are stored apart, bound to its origin. */
export const providerSchema = z.object({
  id: z.string(),
  name: z.string(),
  baseUrl: z.url({ protocol: /^https?$/ }),
  api: z.enum(['auto', 'chat', 'responses']).default('auto'),
  contextTokens: z.int().positive().optional(),
});
export type Provider = z.infer<typeof providerSchema>;

export const providerSecretsSchema = z.object({
  apiKey: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
});
export type ProviderSecrets = z.infer<typeof providerSecretsSchema>;

export interface ListedModel {
  id: string;
  /** Where the provider's list gives it. */
  contextTokens?: number;
  parameters?: number;
}

/** What a server says of one of its models. */
export const servedModelSchema = z.object({
  server: z.enum(['ollama', 'llama.cpp']).optional(),
  /** The context that requests get. */
  contextTokens: z.number().optional(),
  parameters: z.number().optional(),
  /** False when the model's template has no place for tools. */
  takesTools: z.boolean().optional(),
});
export type ServedModel = z.infer<typeof servedModelSchema>;

export interface ConnectionTest {
  durationMs: number;
  callsTools: boolean;
  /** What to do when the model answered without calling the tool. */
  warning?: string;
}
