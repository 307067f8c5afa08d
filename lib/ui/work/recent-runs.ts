import type { ConversationEvent } from '../../domain/events.ts';
import type { RunStatus } from '../../domain/run.ts';
import { usageOf } from '../../domain/run-status.ts';
import { NO_WORK, overallStatus, workAfter } from '../../domain/work/work.ts';
import { groupRuns, type RunEvents } from '../panel/thread/runs.ts';

const MOST_RUNS = 30;
const TITLE_LENGTH = 200;

export interface RunSummary {
  /** Of its first event. */
  seq: number;
  title: string;
  status: RunStatus;
  startedAt: number;
  steps: number;
  tokens: number;
}

const OPENINGS: Partial<Record<ConversationEvent['type'], string>> = {
  goal_changed: 'Resumed the goal',
  compaction_wanted: '/compact',
  undo_requested: 'Undo',
  calls_requested: 'Changes that you asked for',
};

/** Steps and tokens include those of the run's sub-agents. */
function summarise({ events }: RunEvents): RunSummary {
  const [start, opening] = events;
  const title = opening?.type === 'message' ? opening.text.slice(0, TITLE_LENGTH) : opening && OPENINGS[opening.type];
  const end = events.find((event) => event.type === 'run_ended' && !event.agentId);
  return {
    seq: start?.seq ?? 0,
    title: title ?? 'Retry',
    status: end?.type === 'run_ended' ? end.ending : overallStatus(events.reduce(workAfter, NO_WORK)),
    startedAt: start?.at ?? 0,
    steps: events.filter(({ type }) => type === 'tool_step').length,
    tokens: events.reduce((sum, event) => sum + (usageOf(event)?.totalTokens ?? 0), 0),
  };
}

/** Newest first. They come from the events, not the run log, so an imported conversation has them too. */
export function recentRuns(events: readonly ConversationEvent[]): RunSummary[] {
  return groupRuns(events).slice(-MOST_RUNS).map(summarise).reverse();
}
