import { type Conversation, isUnderway } from '../../domain/conversation.ts';
import type { ConversationEvent } from '../../domain/events.ts';
import type { Wait } from '../../domain/work/wait.ts';
import { counted, lookingAgain } from './wording.ts';

export interface Banner {
  state: 'going' | 'sleeping' | 'waiting' | 'paused';
  text: string;
}

const WAIT_BOUNDS = new Set(['run_started', 'wait_started', 'wait_ended', 'run_ended']);

/** The question, plan or timer that holds up the newest run. */
export function openWait(events: readonly ConversationEvent[]): Wait | undefined {
  const ended = new Set<string>();
  for (const event of events.filter(({ type, agentId }) => !agentId && WAIT_BOUNDS.has(type)).reverse()) {
    if (event.type === 'wait_ended') ended.add(event.callId);
    else if (event.type !== 'wait_started') return undefined;
    else if (!ended.has(event.callId) && event.wait.kind !== 'sub_agent') return event.wait;
  }
  return undefined;
}

export function bannerOf(conversation: Conversation, events: readonly ConversationEvent[]): Banner | undefined {
  const { status, work } = conversation;
  if (status === 'paused') {
    return { state: status, text: isUnderway(conversation) ? 'Paused until you sign in again' : 'Paused' };
  }
  const wait = openWait(events);
  if (status === 'waiting') {
    const task = wait?.kind === 'question' ? 'answer' : wait?.kind === 'plan' ? 'review the plan' : 'approve or reject';
    return { state: status, text: `Waiting for you to ${task}` };
  }
  if (status !== 'going') return undefined;
  if (wait?.kind === 'timer') return { state: 'sleeping', text: lookingAgain(wait.until) };
  const subAgents = Object.keys(work?.subAgents ?? {}).length;
  return { state: status, text: subAgents > 0 ? `Working, with ${counted(subAgents, 'sub-agent')}` : 'Working' };
}
