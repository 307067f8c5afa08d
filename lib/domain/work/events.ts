import { event } from '../event.ts';
import { usageSchema } from '../model.ts';
import { pointerSchema } from '../page-messages.ts';
import { runSchema } from '../run.ts';
import { z } from '../zod.ts';
import { waitAnswerSchema, waitSchema } from './wait.ts';

export const briefSchema = z.object({
  question: z.string(),
  options: z.array(z.string()),
  /** Each quote stands in the output of the step whose `seq` is `step`. */
  evidence: z.array(z.object({ quote: z.string(), step: z.number() })),
  recommendation: z.string(),
});
export type Brief = z.infer<typeof briefSchema>;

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

const goalStatusSchema = z.enum(['active', 'claimed', 'complete', 'blocked', 'paused']);

const goalSchema = z.object({
  objective: z.string(),
  /** `claimed` waits for the Judge. */
  status: goalStatusSchema,
  /** The run that last set or changed it. */
  runId: z.string(),
  /** The `seq` at which it was set. Earlier steps are no evidence for it. */
  since: z.number(),
  round: z.number(),
  roundLimit: z.number(),
  tokensUsed: z.number(),
  tokenBudget: z.number(),
  /** The run ledger's newest notes. */
  notes: z.array(z.object({ note: z.string(), evidence: z.array(z.number()) })),
});
export type Goal = z.infer<typeof goalSchema>;

const aimsSchema = z.object({
  /** A plan has been asked for and none is approved yet. */
  planning: z.boolean(),
  plan: z.array(z.object({ text: z.string(), done: z.boolean() })).optional(),
  goal: goalSchema.optional(),
});
export type Aims = z.infer<typeof aimsSchema>;

const modelCall = { usage: usageSchema.optional(), durationMs: z.number() };

export const workEvents = [
  /** Code speaks to the model. The person does not see it. `steerId` is the message that it passes on. */
  event('notice', { text: z.string(), steerId: z.string().optional() }),
  event('wait_started', { callId: z.string(), wait: waitSchema }),
  event('wait_ended', { callId: z.string(), answer: waitAnswerSchema, addedFiles: pointerSchema.shape.addedFiles }),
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
  event('goal_changed', { status: z.enum([...goalStatusSchema.options, 'dropped']) }),
  event('goal_judged', { met: z.boolean(), reason: z.string(), ...modelCall }),

  /** An edited message takes the plan and the goal back to where they stood before it. */
  event('aims_rewound', { aims: aimsSchema }),

  /** `guidance` is what the person wrote after /compact. */
  event('compaction_wanted', { cause: z.enum(['asked', 'overflow']), guidance: z.string().optional() }),
  /** `summary` takes the place of all but the last `kept` messages in the model's context. */
  event('compacted', { summary: z.string(), kept: z.number(), ...modelCall }),

  /** A message that is queued again under its id has been edited. */
  event('message_queued', { message: queuedMessageSchema }),
  /** It has been sent, unless the person `removed` it. */
  event('message_unqueued', { id: z.string(), removed: z.boolean().optional() }),

  /** The sub-agent's own events carry this `subAgentId` as their `agentId`. */
  event('sub_agent_started', { subAgentId: z.string(), callId: z.string(), task: z.string(), background: z.boolean() }),
  event('sub_agent_reported', { subAgentId: z.string() }),

  event('brief_written', { brief: briefSchema }),
] as const;
