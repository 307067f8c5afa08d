import { agentToolSchema } from './agent-definition.ts';
import type { EventBody } from './events.ts';
import { ownerSchema } from './installation-schema.ts';
import { providerSchema, type Usage, usageSchema } from './model.ts';
import { workSettingsSchema } from './work/settings.ts';
import type { Wait } from './work/wait.ts';
import { z } from './zod.ts';

export function waitsForPerson({ kind }: Wait): boolean {
  return kind === 'question' || kind === 'plan';
}

/** The status of the event's run, where the event changes it. */
export function statusAfter(event: EventBody): RunStatus | undefined {
  switch (event.type) {
    case 'run_started':
    case 'run_resumed':
    case 'card_answered':
    case 'wait_ended':
      return 'going';
    case 'card_raised':
      return 'waiting';
    case 'wait_started':
      return waitsForPerson(event.wait) ? 'waiting' : undefined;
    case 'run_paused':
      return 'paused';
    case 'run_ended':
      return event.ending;
    default:
      return undefined;
  }
}

export function usageOf(event: EventBody): Usage | undefined {
  if (event.type === 'model_step') return event.reply.usage;
  return 'usage' in event ? event.usage : undefined;
}

export const NO_USAGE: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  totalTokens: 0,
  estimated: false,
};

export function addUsage(sum: Usage, more: Usage = NO_USAGE): Usage {
  return {
    inputTokens: sum.inputTokens + more.inputTokens,
    outputTokens: sum.outputTokens + more.outputTokens,
    cacheReadTokens: sum.cacheReadTokens + more.cacheReadTokens,
    cacheWriteTokens: sum.cacheWriteTokens + more.cacheWriteTokens,
    totalTokens: sum.totalTokens + more.totalTokens,
    estimated: sum.estimated || more.estimated,
  };
}

export const endingSchema = z.enum([
  'finished',
  'goal_complete',
  'goal_blocked',
  'round_limit',
  'failed',
  'cancelled',
  'interrupted',
  'paused',
]);
export type Ending = z.infer<typeof endingSchema>;

export const runStatusSchema = z.enum(['going', 'waiting', ...endingSchema.options]);
export type RunStatus = z.infer<typeof runStatusSchema>;

/** What a run started with, and finishes on. */
export const runSettingsSchema = z.object({
  agent: z.string(),
  instructions: z.string(),
  provider: providerSchema,
  model: z.string(),
  agentTools: z.array(agentToolSchema).optional(),
  /** The settings of long work, under the name that stored runs and policy use. */
  harness: workSettingsSchema.optional(),
});
export type RunSettings = z.infer<typeof runSettingsSchema>;

export const runSchema = z.object({
  id: z.string(),
  parentRunId: z.string().optional(),
  tabId: z.number(),
  owner: ownerSchema,
  settings: runSettingsSchema,
});
export type Run = z.infer<typeof runSchema>;

/** A line of the run log. It holds no message text, since it outlives its conversation. */
export const runRecordSchema = z.object({
  id: z.string(),
  parentRunId: z.string().optional(),
  conversationId: z.string(),
  owner: ownerSchema,
  agent: z.string(),
  model: z.string(),
  status: runStatusSchema,
  startedAt: z.number(),
  updatedAt: z.number(),
  stepCount: z.number(),
  usage: usageSchema,
});
export type RunRecord = z.infer<typeof runRecordSchema>;

export interface StepRecord {
  runId: string;
  seq: number;
  name: string;
  status: string;
  durationMs: number;
}
