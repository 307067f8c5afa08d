import type { ConversationEvent, EventBody } from '../domain/events.ts';
import type { Journal, RunState } from '../domain/journal.ts';
import { NO_RUN, stateAfter } from './run-state.ts';
import { Transcript } from './transcript.ts';

export type AppendEvents = (runId: string, bodies: readonly EventBody[]) => Promise<ConversationEvent[]>;

/** Folds each event in once, as it is stored, so a late step costs what an early one does. */
export class ConversationJournal implements Journal {
  state: RunState = NO_RUN;
  readonly transcript = new Transcript();
  readonly #store: AppendEvents;
  #lastAppend: Promise<unknown> = Promise.resolve();

  constructor(stored: readonly ConversationEvent[], store: AppendEvents) {
    this.#store = store;
    this.fold(stored);
  }

  append(...bodies: EventBody[]): Promise<void> {
    return this.appendInTurn(() => bodies);
  }

  /** Asks `decide` once every earlier append is folded in, so that the person and the loop never act on the same state. */
  appendInTurn(decide: () => readonly EventBody[]): Promise<void> {
    const appended = this.#lastAppend.then(async () => {
      const bodies = decide();
      if (bodies.length === 0) return;
      const run = bodies[0]?.type === 'run_started' ? bodies[0].run : this.state.run;
      if (!run) throw new Error('A conversation starts with a run.');
      this.fold(await this.#store(run.id, bodies));
    });
    this.#lastAppend = appended.catch(() => undefined);
    return appended;
  }

  fold(events: readonly ConversationEvent[]): void {
    for (const event of events) {
      this.state = stateAfter(this.state, event);
      this.transcript.add(event);
    }
  }
}
