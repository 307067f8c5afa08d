import { cardAnswerSchema, cardSchema } from './card.ts';
import { event } from './event.ts';
import { modelReplySchema, toolCallSchema, usageSchema } from './model.ts';
import { pointerSchema } from './page-messages.ts';
import { problemSchema } from './problem-schema.ts';
import { endingSchema, runSchema } from './run.ts';
import type { People } from './stand-ins.ts';
import { acceptedWriteSchema, toolResultSchema } from './tool.ts';
import { workEvents } from './work/events.ts';
import { z } from './zod.ts';

export const FILE_FORMAT = 'studio-copilot-conversation';
export const FILE_FORMAT_VERSION = 2;
export const MAX_FILE_BYTES = 20_000_000;
export const FILE_TOO_LARGE = `This file is larger than ${MAX_FILE_BYTES / 1_000_000} MB, the most that can be imported.`;

/** A conversation as it is exported and imported. */
export interface ConversationFile {
  format: typeof FILE_FORMAT;
  formatVersion: typeof FILE_FORMAT_VERSION;
  title: string;
  events: ConversationEvent[];
  /** Whom the stand-ins in the events stand for. */
  people?: People;
}

export const eventBodySchema = z.discriminatedUnion('type', [
  /** With no `message` after it, the run retries the last one. */
  event('run_started', { run: runSchema }),
  /** `replaces` is the `seq` of an edited message: it and all that followed leave the model's context. */
  event('message', {
    text: z.string(),
    pointer: pointerSchema,
    localTime: z.string(),
    replaces: z.number().optional(),
  }),
  event('model_step', { reply: modelReplySchema, durationMs: z.number() }),
  /** What model requests cost that gave no reply to keep: they were stopped, cut or tried again. */
  event('reply_lost', { usage: usageSchema, durationMs: z.number() }),
  /** The person's Undo of the call `undoes`. Its run makes only such calls, and asks no model. */
  event('undo_requested', { call: toolCallSchema, undoes: z.string(), basis: z.string().optional() }),
  /** Calls that the person asked for with a button. They pass the gate, and no model is asked. */
  event('calls_requested', { calls: z.array(toolCallSchema) }),
  /** A call that a starter makes in the model's place. The model, if the run has one, then reads its result. */
  event('step_requested', { call: toolCallSchema }),
  event('card_raised', { card: cardSchema }),
  event('card_answered', { answer: cardAnswerSchema }),
  /** Stored before a write leaves. With no `tool_step` after it, the outcome is unknown. */
  event('write_sent', { callId: z.string(), title: z.string() }),
  /** The write was answered with a success. With no `tool_step` after it, it has yet to be read back. */
  event('write_accepted', { callId: z.string(), write: acceptedWriteSchema }),
  event('tool_step', { call: toolCallSchema, result: toolResultSchema, durationMs: z.number() }),
  event('run_paused', { problem: problemSchema }),
  event('run_resumed', { tabId: z.number().optional() }),
  event('run_ended', { ending: endingSchema, problem: problemSchema.optional() }),
  ...workEvents,
]);
export type EventBody = z.infer<typeof eventBodySchema>;

export const eventSchema = z.intersection(
  z.object({
    conversationId: z.string(),
    seq: z.number(),
    runId: z.string(),
    at: z.number(),
    /** The sub-agent whose event this is. */
    agentId: z.string().optional(),
  }),
  eventBodySchema,
);
export type ConversationEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends EventBody['type']> = Extract<ConversationEvent, { type: Type }>;
