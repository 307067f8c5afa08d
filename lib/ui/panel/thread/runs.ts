import type { ConversationEvent } from '../../../domain/events.ts';
import type { RunStatus } from '../../../domain/run.ts';
import { usageOf } from '../../../domain/run-status.ts';
import { NO_WORK, overallStatus, workAfter } from '../../../domain/work/work.ts';

export interface RunEvents {
  id: string;
  /** With those of its sub-agents. */
  events: ConversationEvent[];
  /** An edited message took this run out of the conversation. */
  replaced: boolean;
}

/** A run that is the same as in `before` is the same object, so it is not drawn again. */
export function groupRuns(events: readonly ConversationEvent[], before: readonly RunEvents[] = []): RunEvents[] {
  const runs: RunEvents[] = [];
  const runOfAgent = new Map<string, RunEvents | undefined>();
  for (const event of events) {
    if (event.type === 'sub_agent_started')
      runOfAgent.set(event.subAgentId, event.agentId ? runOfAgent.get(event.agentId) : runs.at(-1));
    if (event.agentId) {
      runOfAgent.get(event.agentId)?.events.push(event);
      continue;
    }
    if (event.type === 'message' && event.replaces !== undefined) {
      const { replaces, runId } = event;
      for (const run of runs)
        run.replaced ||= run.id !== runId && (run.events.findLast(({ agentId }) => !agentId)?.seq ?? 0) >= replaces;
    }
    const last = runs.at(-1);
    if (last?.id === event.runId) last.events.push(event);
    else runs.push({ id: event.runId, events: [event], replaced: false });
  }
  const known = new Map(before.map((run) => [run.events[0], run]));
  return runs.map((run) => {
    const same = known.get(run.events[0]);
    return same?.events.length === run.events.length && same.replaced === run.replaced ? same : run;
  });
}

const MOST_RUNS = 30;
const TITLE_LENGTH = 200;

interface RunSummary {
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
