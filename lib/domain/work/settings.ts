import { z } from '../zod.ts';

const skillSchema = z.object({ name: z.string(), description: z.string(), instructions: z.string() });
export type Skill = z.infer<typeof skillSchema>;

/** How long work is carried out. A run keeps the values that it started with. */
export const workSettingsSchema = z.object({
  whileWorking: z.enum(['queue', 'steer']).default('queue'),
  maxOutputTokens: z.int().min(256).optional(),
  thinking: z.enum(['default', 'none', 'low', 'medium', 'high']).default('default'),
  /** `auto` guides a model of under five billion parameters, or one that takes no tools. */
  guidedCalls: z.enum(['auto', 'on', 'off']).default('auto'),
  /** For a provider that names no context size of its own. */
  contextTokens: z.int().min(4096).default(128_000),
  planFirst: z.boolean().default(false),
  planCommand: z.boolean().default(true),
  goalCommand: z.boolean().default(true),
  compactCommand: z.boolean().default(true),
  goalCheck: z.enum(['off', 'ledger', 'ledger_and_judge']).default('ledger'),
  goalRoundLimit: z.int().min(1).max(1000).default(20),
  goalTokenBudget: z.int().min(1000).default(2_000_000),
  unattendedWrites: z.boolean().default(false),
  questions: z.boolean().default(true),
  decisionBrief: z.boolean().default(true),
  skills: z.array(skillSchema).default([]),
  subAgents: z.enum(['off', 'foreground', 'background']).default('foreground'),
  subAgentLimit: z.int().min(1).max(16).default(4),
  subAgentDepth: z.int().min(1).max(3).default(1),
});
export type WorkSettings = z.infer<typeof workSettingsSchema>;
