import { ConversationJournal } from '../agent/journal.ts';
import type { ConversationEvent, EventBody, EventOf } from '../domain/events.ts';
import type { Run } from '../domain/run.ts';
import { type HarnessSettings, harnessSettingsSchema } from '../domain/work/settings.ts';
import { NO_WORK, type Work, workAfter } from '../domain/work/work.ts';

export type StoreEvents = (
  runId: string,
  bodies: readonly EventBody[],
  agentId?: string,
) => Promise<ConversationEvent[]>;

/** One agent of a conversation, with a context of its own. */
export interface Member {
  team: Team;
  journal: ConversationJournal;
  depth: number;
  /** Absent for the agent that the person talks to. */
  assignment?: { parent: Member; order: EventOf<'sub_agent_started'>; reported: boolean };
  lastEnd?: EventOf<'run_ended'>;
}

const DEFAULT_SETTINGS = harnessSettingsSchema.parse({});

export function harnessOf(run: Run | undefined): HarnessSettings {
  return run?.settings.harness ?? DEFAULT_SETTINGS;
}

/** A conversation's agents and what they work toward, folded from its stored events. */
export class Team {
  readonly lead: Member;
  work: Work = NO_WORK;
  /** Every tool step of the conversation, by `seq`. */
  readonly steps = new Map<number, EventOf<'tool_step'>>();
  /** The sub-agents of the present message, or of a goal's present round. */
  readonly #subAgents = new Map<string, Member>();
  readonly #store: StoreEvents;

  constructor(stored: readonly ConversationEvent[], store: StoreEvents) {
    this.#store = store;
    this.lead = this.#member(0);
    for (const event of stored) {
      this.#fold(event);
      this.#author(event)?.journal.fold([event]);
    }
  }

  get settings(): HarnessSettings {
    return harnessOf(this.lead.journal.state.run);
  }

  get subAgents(): Member[] {
    return [...this.#subAgents.values()];
  }

  get members(): Member[] {
    return [this.lead, ...this.subAgents];
  }

  #author({ agentId }: ConversationEvent): Member | undefined {
    return agentId ? this.#subAgents.get(agentId) : this.lead;
  }

  #member(depth: number, assignment?: Member['assignment']): Member {
    const journal = new ConversationJournal([], async (runId, bodies) => {
      const events = await this.#store(runId, bodies, assignment?.order.subAgentId);
      for (const event of events) this.#fold(event);
      return events;
    });
    return { team: this, journal, depth, assignment };
  }

  #fold(event: ConversationEvent): void {
    const author = this.#author(event);
    this.work = workAfter(this.work, event);
    if (!author) return;
    if (event.type === 'tool_step') this.steps.set(event.seq, event);
    if (event.type === 'run_ended') author.lastEnd = event;
    if (author === this.lead && (event.type === 'run_started' || event.type === 'goal_round_started')) {
      for (const [id, { journal, lastEnd }] of this.#subAgents)
        if (lastEnd || !journal.state.run) this.#subAgents.delete(id);
    }
    if (event.type === 'sub_agent_started') {
      this.#subAgents.set(
        event.subAgentId,
        this.#member(author.depth + 1, { parent: author, order: event, reported: false }),
      );
    }
    if (event.type === 'sub_agent_reported') {
      const assignment = this.#subAgents.get(event.subAgentId)?.assignment;
      if (assignment) assignment.reported = true;
    }
  }
}
