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
  /** The size of the last request and its reply, where `usage` adds up several. */
  contextTokens: z.number().optional(),
  /** What the model was told on the way to this reply. Later requests repeat it, so that they only append. */
  guidance: z
    .object({
      /** What a guided model took the message to ask for. */
      kind: z.string().optional(),
      /** The tools and operations that it was told of. */
      listed: z.array(z.string()),
      /** What was said to the model and by it, in turns. */
      exchange: z.array(z.string()),
    })
    .optional(),
  /** What the provider wants back with this reply. Only `lib/model` reads it. */
  carry: z.unknown().optional(),
});
export type ModelReply = z.infer<typeof modelReplySchema>;

/**
 * An `explain` or `keep` tool answers a message by itself. `draft` reads an editor and `proposal` changes it, as `form`
 * and `field` do for a form. An `extra` is left out for a small model or context.
 */
export type ToolRole =
  | 'search'
  | 'read'
  | 'write'
  | 'move'
  | 'screen'
  | 'explain'
  | 'keep'
  | 'draft'
  | 'proposal'
  | 'form'
  | 'field'
  | 'extra';

/** What decides how a tool is put before a model. No provider is sent any of it. */
export interface ToolHints {
  role?: ToolRole;
  /** Stands for the description when the model is guided. */
  brief?: string;
  /** Messages that it answers by itself, each with its arguments. They are about nothing that a console holds. */
  examples?: [said: string, given?: JsonObject][];
  /** The only arguments that a guided model is offered. */
  takes?: string[];
  /** It is listed in the conversation when it comes, and never declared. */
  comesAndGoes?: boolean;
  /** It is seldom used, so it gets one line in place of a declaration, at a third of the tokens. */
  isFolded?: boolean;
}

export type ResultHints = Pick<ToolResult, 'status' | 'cause' | 'httpStatus' | 'routes' | 'isInconclusive' | 'receipt'>;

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
  api: z.enum(['auto', 'chat', 'responses', 'messages']).default('auto'),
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
