import { event } from '../event.ts';
import { usageSchema } from '../model.ts';
import { pointerSchema } from '../pointer.ts';
import { runSchema } from '../run.ts';
import { z } from '../zod.ts';
import { briefSchema } from './brief.ts';
import { waitAnswerSchema, waitSchema } from './wait.ts';

/** A message typed while a run was going. `run` is the run that it starts, unless it steers this one. */
const queuedMessageSchema = z.object({
  id: z.string(),
  mode: z.enum(['queue', 'steer']),
  text: z.string(),
  pointer: pointerSchema,
  localTime: z.string(),
  run: runSchema,
  /** It was left behind by a run that did not finish, so only the person sends it. */
  held: z.boolean().optional(),
});
export type QueuedMessage = z.infer<typeof queuedMessageSchema>;

const modelCall = { usage: usageSchema.optional(), durationMs: z.number() };

export const harnessEvents = [
  /** The harness speaks to the model. The person does not see it. */
  event('notice', { text: z.string() }),
  event('wait_started', { callId: z.string(), wait: waitSchema }),
  event('wait_ended', { callId: z.string(), answer: waitAnswerSchema }),
  /** The run goes on with nobody at the keyboard: after a restart or a timer. */
  event('left_unattended', { cause: z.enum(['restart', 'timer', 'parent']) }),

  event('plan_requested', {}),
  event('plan_approved', { steps: z.array(z.string()) }),
  /** `step` counts from 1. */
  event('plan_step_done', { step: z.number() }),
  event('plan_dropped', {}),

  event('goal_set', { objective: z.string(), roundLimit: z.number(), tokenBudget: z.number() }),
  event('goal_round_started', {}),
  /** `evidence` holds the `seq` of tool steps. */
  event('goal_noted', { note: z.string(), evidence: z.array(z.number()) }),
  event('goal_changed', { status: z.enum(['active', 'claimed', 'complete', 'blocked', 'paused', 'dropped']) }),
  event('goal_judged', { met: z.boolean(), reason: z.string(), ...modelCall }),

  event('compaction_wanted', { cause: z.enum(['asked', 'overflow']) }),
  /** `summary` takes the place of all but the last `kept` messages in the model's context. */
  event('compacted', { summary: z.string(), kept: z.number(), ...modelCall }),

  /** A message that is queued again under its id has been edited. */
  event('message_queued', { message: queuedMessageSchema }),
  event('message_unqueued', { id: z.string() }),

  /** The sub-agent's own events carry this `subAgentId` as their `agentId`. */
  event('sub_agent_started', { subAgentId: z.string(), callId: z.string(), task: z.string(), background: z.boolean() }),
  event('sub_agent_reported', { subAgentId: z.string() }),

  event('brief_written', { brief: briefSchema }),
] as const;
