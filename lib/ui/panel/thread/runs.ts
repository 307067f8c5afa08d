import type { ConversationEvent } from '../../../domain/events.ts';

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
