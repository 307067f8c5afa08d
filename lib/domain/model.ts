import { Failure } from './failure.ts';
import type { JsonObject } from './json.ts';
import { z } from './zod.ts';

/** `arguments` is the model's own text, which need not be valid JSON. */
export const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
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

export type ModelMessage =
  | { role: 'user'; text: string }
  | ({ role: 'assistant' } & ModelReply)
  | { role: 'tool'; callId: string; text: string };

export interface ToolDeclaration {
  name: string;
  description: string;
  parameters: JsonObject;
}

export interface ModelRequest {
  instructions: string;
  messages: readonly ModelMessage[];
  tools: readonly ToolDeclaration[];
  maxOutputTokens?: number;
  thinking?: 'none' | 'low' | 'medium' | 'high';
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
}

export interface ConnectionTest {
  durationMs: number;
  callsTools: boolean;
  /** What to do when the model answered without calling the tool. */
  warning?: string;
}
