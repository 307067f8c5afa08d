import type { Card, CardItem, Decision } from './card.ts';
import type { EventBody } from './events.ts';
import type { ToolCall } from './model.ts';
import type { Run } from './run.ts';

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
}

/** What the stored events say of the newest run. */
export interface RunState {
  run?: Run;
  phase: 'going' | 'paused' | 'ended';
  openCalls: OpenCall[];
  openCard?: Card;
  /** The run has nothing more to ask of the model. */
  answered: boolean;
  rejected: boolean;
  isUndo: boolean;
  steps: number;
  stepsSincePause: number;
}

/** A conversation's events as the loop and the gate use them. `state` changes only once an event is stored. */
export interface Journal {
  readonly state: RunState;
  append(...bodies: EventBody[]): Promise<void>;
}
