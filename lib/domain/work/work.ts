import type { ConversationEvent } from '../events.ts';
import type { RunStatus } from '../run.ts';
import { statusAfter, usageOf } from '../run-status.ts';
import type { Aims, Goal, QueuedMessage } from './events.ts';

const NOTES_KEPT = 30;

export type { Aims, Goal };

/** What a conversation is working toward. It stays small, so the conversation's row holds it for the panel. */
export interface Work extends Aims {
  status: RunStatus;
  /** Tells a run that ended as `paused` from one that is paused and will go on. */
  hasEnded?: boolean;
  /** The status of each sub-agent that has not ended. */
  subAgents: Record<string, RunStatus>;
  queue: QueuedMessage[];
}

export const NO_WORK: Work = { status: 'finished', subAgents: {}, planning: false, queue: [] };

export function isPursued(goal: Goal | undefined): goal is Goal & { status: 'active' | 'claimed' } {
  return goal?.status === 'active' || goal?.status === 'claimed';
}

function goalAfter(before: Goal | undefined, event: ConversationEvent): Goal | undefined {
  if (event.type === 'goal_set') {
    const { objective, roundLimit, tokenBudget } = event;
    return {
      objective,
      roundLimit,
      tokenBudget,
      runId: event.runId,
      since: event.seq,
      status: 'active',
      round: 1,
      tokensUsed: 0,
      notes: [],
    };
  }
  if (!before) return undefined;
  const goal = isPursued(before)
    ? { ...before, tokensUsed: before.tokensUsed + (usageOf(event)?.totalTokens ?? 0) }
    : before;
  switch (event.type) {
    case 'goal_round_started':
      return { ...goal, round: goal.round + 1 };
    case 'goal_noted':
      return { ...goal, notes: [...goal.notes, { note: event.note, evidence: event.evidence }].slice(-NOTES_KEPT) };
    case 'goal_judged':
      return { ...goal, status: event.met ? 'complete' : 'active' };
    case 'goal_changed': {
      if (event.status === 'dropped') return undefined;
      // Resuming a goal that has spent its rounds or tokens grants them again.
      const spent = event.status === 'active' && (goal.round >= goal.roundLimit || goal.tokensUsed >= goal.tokenBudget);
      return { ...goal, ...(spent && { round: 1, tokensUsed: 0 }), runId: event.runId, status: event.status };
    }
    case 'run_ended':
      return isPursued(goal) && !event.agentId ? { ...goal, status: 'paused' } : goal;
    default:
      return goal;
  }
}

function withStatus(work: Work, event: ConversationEvent): Work {
  const status = statusAfter(event);
  if (!status) return work;
  if (!event.agentId) return { ...work, status, hasEnded: event.type === 'run_ended' };
  const { [event.agentId]: _, ...others } = work.subAgents;
  return { ...work, subAgents: event.type === 'run_ended' ? others : { ...others, [event.agentId]: status } };
}

/** A conversation waits or is paused when any of its sub-agents is. */
export function overallStatus({ status, subAgents }: Work): RunStatus {
  return (status === 'going' && Object.values(subAgents).find((other) => other !== 'going')) || status;
}

/** Takes every event of a conversation, its sub-agents' too. */
export function workAfter(before: Work, event: ConversationEvent): Work {
  const work = { ...withStatus(before, event), goal: goalAfter(before.goal, event) };
  switch (event.type) {
    case 'plan_requested':
      return { ...work, planning: true, plan: undefined };
    case 'plan_approved':
      return { ...work, planning: false, plan: event.steps.map((text) => ({ text, done: false })) };
    case 'plan_step_done':
      return {
        ...work,
        plan: work.plan?.map((step, index) => ({ ...step, done: step.done || index + 1 === event.step })),
      };
    case 'aims_rewound':
      return { ...work, plan: undefined, goal: undefined, ...event.aims };
    case 'plan_dropped':
      return { ...work, planning: false, plan: undefined };
    case 'goal_changed':
      // With its goal dropped, nothing is left to resume.
      return !work.goal && work.hasEnded && work.status === 'paused' ? { ...work, status: 'cancelled' } : work;
    case 'message_queued': {
      const at = work.queue.findIndex(({ id }) => id === event.message.id);
      return { ...work, queue: at < 0 ? [...work.queue, event.message] : work.queue.with(at, event.message) };
    }
    case 'message_unqueued':
      return { ...work, queue: work.queue.filter(({ id }) => id !== event.id) };
    case 'run_ended':
      if (event.agentId || event.ending === 'finished' || event.ending === 'goal_complete') return work;
      return { ...work, queue: work.queue.map((message) => ({ ...message, held: true })) };
    default:
      return work;
  }
}
