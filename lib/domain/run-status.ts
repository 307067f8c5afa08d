import type { EventBody } from './events.ts';
import type { Usage } from './model.ts';
import type { RunStatus } from './run.ts';
import type { Wait } from './work/wait.ts';

export function waitsForPerson({ kind }: Wait): boolean {
  return kind === 'question' || kind === 'plan';
}

/** The status of the event's run, where the event changes it. */
export function statusAfter(event: EventBody): RunStatus | undefined {
  switch (event.type) {
    case 'run_started':
    case 'run_resumed':
    case 'card_answered':
    case 'wait_ended':
      return 'going';
    case 'card_raised':
      return 'waiting';
    case 'wait_started':
      return waitsForPerson(event.wait) ? 'waiting' : undefined;
    case 'run_paused':
      return 'paused';
    case 'run_ended':
      return event.ending;
    default:
      return undefined;
  }
}

export function usageOf(event: EventBody): Usage | undefined {
  if (event.type === 'model_step') return event.reply.usage;
  return 'usage' in event ? event.usage : undefined;
}

export const NO_USAGE: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  totalTokens: 0,
  estimated: false,
};

export function addUsage(sum: Usage, more: Usage = NO_USAGE): Usage {
  return {
    inputTokens: sum.inputTokens + more.inputTokens,
    outputTokens: sum.outputTokens + more.outputTokens,
    cacheReadTokens: sum.cacheReadTokens + more.cacheReadTokens,
    cacheWriteTokens: sum.cacheWriteTokens + more.cacheWriteTokens,
    totalTokens: sum.totalTokens + more.totalTokens,
    estimated: sum.estimated || more.estimated,
  };
}
