import type { ConversationEvent } from '../../domain/events.ts';
import type { Usage } from '../../domain/model.ts';
import type { StepRecord } from '../../domain/run.ts';
import { statusAfter, usageOf } from '../../domain/run-status.ts';
import { database } from '../database.ts';

const NO_USAGE: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  totalTokens: 0,
  estimated: false,
};

function addUsage(sum: Usage, more: Usage = NO_USAGE): Usage {
  return {
    inputTokens: sum.inputTokens + more.inputTokens,
    outputTokens: sum.outputTokens + more.outputTokens,
    cacheReadTokens: sum.cacheReadTokens + more.cacheReadTokens,
    cacheWriteTokens: sum.cacheWriteTokens + more.cacheWriteTokens,
    totalTokens: sum.totalTokens + more.totalTokens,
    estimated: sum.estimated || more.estimated,
  };
}

function stepOf(event: ConversationEvent, sinceLastEvent: number): Omit<StepRecord, 'runId' | 'seq'> | undefined {
  switch (event.type) {
    case 'model_step':
      return { name: 'model', status: 'done', durationMs: event.durationMs };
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

export async function logEvent(event: ConversationEvent): Promise<void> {
  const { runId, conversationId, seq, at } = event;
  if (event.type === 'run_started') {
    const { owner, parentRunId, settings } = event.run;
    await database.runs.put({
      id: runId,
      parentRunId,
      conversationId,
      owner,
      agent: settings.agent,
      model: settings.model,
      status: 'going',
      startedAt: at,
      updatedAt: at,
      stepCount: 0,
      usage: NO_USAGE,
    });
    return;
  }
  const record = await database.runs.get(runId);
  if (!record) return;
  const step = stepOf(event, at - record.updatedAt);
  if (step) await database.steps.put({ runId, seq, ...step });
  await database.runs.put({
    ...record,
    status: statusAfter(event) ?? record.status,
    updatedAt: at,
    stepCount: record.stepCount + (step ? 1 : 0),
    usage: addUsage(record.usage, usageOf(event)),
  });
}
