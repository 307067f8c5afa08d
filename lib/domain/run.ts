import { agentToolSchema } from './agent-definition.ts';
import { ownerSchema } from './installation-schema.ts';
import { providerSchema, servedModelSchema, usageSchema } from './model.ts';
import { workSettingsSchema } from './work/settings.ts';
import { z } from './zod.ts';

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
  /** Both are absent while no model is set up. Such a run makes only the calls that the person asked for. */
  provider: providerSchema.optional(),
  model: z.string().optional(),
  served: servedModelSchema.optional(),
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
  /** What started it, where nobody did by hand. Such a run has no screen, and only reads the console unasked. */
  duty: z.object({ id: z.string(), name: z.string(), tokenLimit: z.number() }).optional(),
});
export type Run = z.infer<typeof runSchema>;

/** A line of the run log. It holds no message text, since it outlives its conversation. */
export const runRecordSchema = z.object({
  id: z.string(),
  parentRunId: z.string().optional(),
  dutyId: z.string().optional(),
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
