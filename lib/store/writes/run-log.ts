import type { ConversationEvent, EventOf } from '../../domain/events.ts';
import type { RunRecord, StepRecord } from '../../domain/run.ts';
import { addUsage, NO_USAGE, statusAfter, usageOf } from '../../domain/run-status.ts';

function stepOf(event: ConversationEvent, sinceLastEvent: number): Omit<StepRecord, 'runId' | 'seq'> | undefined {
  switch (event.type) {
    case 'model_step':
      return { name: 'model', status: 'done', durationMs: event.durationMs };
    case 'reply_lost':
      return { name: 'model', status: 'cancelled', durationMs: event.durationMs };
    case 'compacted':
      return { name: 'compact', status: 'done', durationMs: event.durationMs };
    case 'goal_judged':
      return { name: 'judge', status: 'done', durationMs: event.durationMs };
    case 'tool_step':
      return { name: event.call.name, status: event.result.status, durationMs: event.durationMs };
    case 'card_answered':
      return { name: 'confirm_operation', status: 'done', durationMs: sinceLastEvent };
    default:
      return undefined;
  }
}

function recordOf({ runId, conversationId, at, run }: EventOf<'run_started'>): RunRecord {
  return {
    id: runId,
    parentRunId: run.parentRunId,
    conversationId,
    owner: run.owner,
    agent: run.settings.agent,
    model: run.settings.model,
    status: 'going',
    startedAt: at,
    updatedAt: at,
    stepCount: 0,
    usage: NO_USAGE,
  };
}

/** The rows that these events add to the run log or change in it. `open` is the run that they start in. */
export function logOf(
  events: readonly ConversationEvent[],
  open: RunRecord | undefined,
): { runs: RunRecord[]; steps: StepRecord[] } {
  const runs = new Map(open && [[open.id, open]]);
  const steps: StepRecord[] = [];
  for (const event of events) {
    const { runId, seq, at } = event;
    const record = runs.get(runId);
    if (event.type === 'run_started') runs.set(runId, recordOf(event));
    else if (record) {
      const step = stepOf(event, at - record.updatedAt);
      if (step) steps.push({ runId, seq, ...step });
      runs.set(runId, {
        ...record,
        status: statusAfter(event) ?? record.status,
        updatedAt: at,
        stepCount: record.stepCount + (step ? 1 : 0),
        usage: addUsage(record.usage, usageOf(event)),
      });
    }
  }
  return { runs: [...runs.values()], steps };
}
