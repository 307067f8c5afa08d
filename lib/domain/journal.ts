import type { Card, CardItem, Decision } from './card.ts';
import type { EventBody } from './events.ts';
import type { ToolCall } from './model.ts';
import type { AddedFiles } from './page-messages.ts';
import type { Run } from './run.ts';
import type { AcceptedWrite } from './tool.ts';
import type { Wait, WaitAnswer } from './work/wait.ts';

/** A tool call that has no result yet. */
export interface OpenCall {
  /** After an edit, it holds the person's arguments. */
  call: ToolCall;
  edited?: boolean;
  /** The last card that asked about it, and what the person said. */
  asked?: { cardId: string; item: CardItem; decision?: Decision };
  /** For an Undo: its target's state as the write left it. */
  basis?: string;
  /** The title of the write, once it has left. */
  sent?: string;
  /** Present once the write has been answered with a success. */
  accepted?: AcceptedWrite;
  wait?: Wait;
  answer?: WaitAnswer;
  /** The files that came with the answer. */
  addedFiles?: AddedFiles;
}

/** What the stored events say of the newest run. */
export interface RunState {
  run?: Run;
  phase: 'going' | 'paused' | 'ended';
  openCalls: OpenCall[];
  openCard?: Card;
  /** The call that a starter asked for, until it is done, and why it was not. */
  firstStep?: { call: ToolCall; reason?: string };
  /** The run has nothing more to ask of the model. */
  answered: boolean;
  rejected: boolean;
  isUndo: boolean;
  steps: number;
  stepsSincePause: number;
  /** Nobody has touched the run since it woke by itself. */
  unattended: boolean;
  /** Restarts since the run last got a step further. */
  restarts: number;
  /** The call that failed last, and how many times in a row. */
  failing?: { call: string; times: number };
  /** A write's outcome is unknown, and the person has answered no card since. */
  inDoubt: boolean;
  compactionWanted?: Extract<EventBody, { type: 'compaction_wanted' }>;
  /** No model step has followed the last compaction, so another would not help. */
  justCompacted: boolean;
}

/** A conversation's events as the loop and the gate use them. `state` changes only once an event is stored. */
export interface Journal {
  readonly state: RunState;
  append(...bodies: EventBody[]): Promise<void>;
}
