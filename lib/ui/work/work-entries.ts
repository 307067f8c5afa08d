import type { ConversationEvent, EventOf } from '../../domain/events.ts';
import type { AddedFiles } from '../../domain/page-messages.ts';
import type { Wait, WaitAnswer } from '../../domain/work/wait.ts';

export interface WaitEntry {
  kind: 'wait';
  callId: string;
  wait: Extract<Wait, { kind: 'question' | 'plan' }>;
  answer?: WaitAnswer;
  addedFiles?: AddedFiles;
  isOpen: boolean;
  /** Of the step that took the answer, which evidence may cite. */
  seq?: number;
}

const MILESTONES = ['compacted', 'goal_set', 'goal_round_started', 'goal_judged', 'brief_written'] as const;
export type Milestone = EventOf<(typeof MILESTONES)[number]>;

export function isMilestone(event: ConversationEvent): event is Milestone {
  return MILESTONES.some((type) => type === event.type);
}
