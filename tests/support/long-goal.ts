export const LONG_GOAL_STEPS = 300;

/**
 * A model that pursues a goal for 300 steps, with one sub-agent. It never asks for the same write twice, so a repeat
 * at the console can only be ours. `progress` tells it what has been stored.
 */
export function longGoalScript({ look, nudge, drop, use }, progress) {
  let replies = 0;
  return async ({ tools, last }) => {
    const { steps, delegated, subAgentSteps, complete } = await progress();
    const job = `job-${++replies}`;
    if (tools.length === 0) return 'Jobs were looked at and nudged.';
    if (complete) return 'Every job is fine.';
    if (!tools.includes('update_goal'))
      return subAgentSteps < 8 ? (replies % 2 ? nudge(job) : look(job)) : 'My part is done.';
    if (steps > 100 && !delegated) return use('delegate', { task: 'Nudge a few jobs' });
    const proof = /is fine.*\[step (\d+)\]/s.exec(last)?.[1];
    if (steps >= LONG_GOAL_STEPS) {
      return proof ? use('update_goal', { note: 'All done', evidence: [proof], status: 'complete' }) : look(job);
    }
    return replies % 23 === 0 ? drop(job) : replies % 3 === 0 ? nudge(job) : look(job);
  };
}

export function progressIn(events) {
  const steps = events.filter(({ type }) => type === 'model_step' || type === 'tool_step');
  return {
    steps: steps.length,
    delegated: events.some(({ type }) => type === 'sub_agent_started'),
    subAgentSteps: steps.filter(({ agentId }) => agentId).length,
    complete: events.some(({ type, status }) => type === 'goal_changed' && status === 'complete'),
  };
}
