import { z } from '@hono/zod-openapi';
import type { Step } from '../bridge/index.ts';

export const agentDefinition = z
  .object({
    name: z.string().min(1),
    description: z.string(),
    persona: z.string(),
    model: z.object({
      preset: z.string(),
      override: z.string().optional().describe('A model on the allowlist.'),
      reasoningEffort: z.enum(['low', 'medium', 'high']).optional(),
    }),
    skills: z.array(z.string()),
    connections: z.array(z.string()),
  })
  .openapi('AgentDefinition');
export type AgentDefinition = z.infer<typeof agentDefinition>;

export type WorkflowStep = Step;

const step = z.object({ id: z.string(), name: z.string() });
const steps = z.array(z.lazy(() => workflowStep));
const workflowStep: z.ZodType<WorkflowStep> = z
  .union([
    step.extend({
      type: z.literal('tool'),
      connection: z.string(),
      tool: z.string(),
      arguments: z.record(z.string(), z.unknown()),
    }),
    step.extend({ type: z.literal('agent'), agent: z.string(), prompt: z.string() }),
    step.extend({ type: z.literal('loop'), over: z.string(), steps }),
    step.extend({ type: z.literal('branch'), lanes: z.array(z.object({ when: z.string(), steps })) }),
  ])
  .openapi('WorkflowStep');

export const workflowDefinition = z
  .object({
    name: z.string().min(1),
    description: z.string(),
    trigger: z.union([
      z.object({ type: z.literal('manual') }),
      z.object({ type: z.literal('schedule'), cron: z.string() }),
      z.object({ type: z.literal('webhook'), path: z.string() }),
    ]),
    steps: z.array(workflowStep),
  })
  .openapi('WorkflowDefinition');
export type WorkflowDefinition = z.infer<typeof workflowDefinition>;
