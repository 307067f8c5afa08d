import { ConversationJournal } from '../agent/journal.ts';
import type { ConversationEvent, EventBody, EventOf } from '../domain/events.ts';
import type { AddedFiles } from '../domain/page-messages.ts';
import type { Run } from '../domain/run.ts';
import { usageOf } from '../domain/run-status.ts';
import { type WorkSettings, workSettingsSchema } from '../domain/work/settings.ts';
import { type Aims, isPursued, NO_WORK, type Work, workAfter } from '../domain/work/work.ts';
import type { Circumstances } from '../gate/policy.ts';

/**
 * What the gate must know of long work. A sub-agent is bound by its conversation's plan mode.
 * A run keeps the settings that it began with, but leave to write unattended ends when it is taken back.
 */
export function circumstancesOf(member: Member, stillAllowsUnattended = true): Omit<Circumstances, 'injectionGuard'> {
  const { team, journal, unheard, answeredSinceSteer } = member;
  const { unattended, isUndo, answered } = journal.state;
  // Calls that come after the run's answer are the person's own, such as an Undo.
  const isSteered = unheard.size > 0 && !answered;
  return {
    planning: team.work.planning && !isUndo,
    unattended: unattended && !(team.settings.unattendedWrites && stillAllowsUnattended),
    lastWord: isSteered ? (answeredSinceSteer ? 'card' : 'steer') : undefined,
  };
}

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
  /** The text of each steer that has yet to reach this agent, by its id. */
  unheard: Map<string, string>;
  /** The person has answered a card of this agent since they last steered. */
  answeredSinceSteer: boolean;
}

const DEFAULT_SETTINGS = workSettingsSchema.parse({});

export function workSettingsOf(run: Run | undefined): WorkSettings {
  return run?.settings.harness ?? DEFAULT_SETTINGS;
}

/** A conversation's agents and what they work toward, folded from its stored events. */
export class Team {
  readonly lead: Member;
  work: Work = NO_WORK;
  /** By the present run and its sub-agents. */
  tokensUsed = 0;
  /** Every tool step of the conversation, by `seq`. */
  readonly steps = new Map<number, EventOf<'tool_step'>>();
  /** The files that came with each message, by its `seq`. */
  readonly filesOf = new Map<number, NonNullable<AddedFiles>>();
  /** The sub-agents of the present message, or of a goal's present round. */
  readonly #subAgents = new Map<string, Member>();
  /** The plan and the goal as they stood before each message, by its `seq`. */
  readonly #aimsBefore = new Map<number, Aims>();
  readonly #store: StoreEvents;

  constructor(stored: readonly ConversationEvent[], store: StoreEvents) {
    this.#store = store;
    this.lead = this.#member(0);
    for (const event of stored) {
      this.#fold(event);
      this.#author(event)?.journal.fold([event]);
    }
  }

  get settings(): WorkSettings {
    return workSettingsOf(this.lead.journal.state.run);
  }

  get subAgents(): Member[] {
    return [...this.#subAgents.values()];
  }

  get members(): Member[] {
    return [this.lead, ...this.subAgents];
  }

  /** What an edit of the message with this `seq` goes back to. A goal comes back paused, as any run leaves it. */
  aimsBefore(seq: number): Aims {
    const { planning, plan, goal } = this.#aimsBefore.get(seq) ?? this.work;
    return { planning, plan, goal: isPursued(goal) ? { ...goal, status: 'paused' } : goal };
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
    return {
      team: this,
      journal,
      depth,
      assignment,
      unheard: new Map(assignment?.parent.unheard),
      answeredSinceSteer: false,
    };
  }

  /** What the person has dropped stays dropped, whichever message they edit. */
  #foldAims(event: ConversationEvent): void {
    if (event.type === 'message' && !event.agentId) this.#aimsBefore.set(event.seq, this.work);
    const dropsGoal = event.type === 'goal_changed' && event.status === 'dropped';
    if (!dropsGoal && event.type !== 'plan_dropped') return;
    const dropped = dropsGoal ? { goal: undefined } : { planning: false, plan: undefined };
    for (const [seq, aims] of this.#aimsBefore) this.#aimsBefore.set(seq, { ...aims, ...dropped });
  }

  #foldSteers(event: ConversationEvent, author: Member): void {
    if (event.type === 'card_answered') author.answeredSinceSteer = true;
    if (event.type === 'notice' && event.steerId) author.unheard.delete(event.steerId);
    // A steer that its run left behind is the next message, or waits for the person.
    if (event.type === 'run_ended') author.unheard.clear();
    if (event.type === 'message_unqueued') {
      for (const { unheard } of event.removed ? this.members : [this.lead]) unheard.delete(event.id);
    }
    if (event.type !== 'message_queued') return;
    const { id, text, mode, held } = event.message;
    for (const member of this.members) {
      if (mode !== 'steer' || held) member.unheard.delete(id);
      else {
        member.unheard.set(id, text);
        member.answeredSinceSteer = false;
      }
    }
  }

  #fold(event: ConversationEvent): void {
    const author = this.#author(event);
    this.#foldAims(event);
    this.work = workAfter(this.work, event);
    const isNewRun = event.type === 'run_started' && !event.agentId;
    this.tokensUsed = isNewRun ? 0 : this.tokensUsed + (usageOf(event)?.totalTokens ?? 0);
    if (!author) return;
    this.#foldSteers(event, author);
    if (event.type === 'tool_step') this.steps.set(event.seq, event);
    if (event.type === 'message' && event.pointer.addedFiles) this.filesOf.set(event.seq, event.pointer.addedFiles);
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
