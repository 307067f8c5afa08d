import { haltRun, type LoopOptions, runLoop, takeRecordStep } from '../agent/loop.ts';
import { endRun, isWaiting } from '../agent/next-step.ts';
import { Failure, type Problem } from '../domain/failure.ts';
import type { Model } from '../domain/model.ts';
import type { Ending } from '../domain/run.ts';
import { waitsForPerson } from '../domain/run-status.ts';
import type { Sealed } from '../domain/secrets.ts';
import { overallStatus } from '../domain/work/work.ts';
import { chooseStep } from './choose-step.ts';
import { isOrphan } from './sub-agents.ts';
import type { Member, Team } from './team.ts';

export type RunSetup = Pick<
  LoopOptions,
  'instructions' | 'tools' | 'known' | 'gate' | 'onLiveReply' | 'requireLeave'
> & {
  model: Sealed<Model>;
};

export interface RunnerOptions {
  team: Team;
  /** Gives what a member's present run works with. A `Failure` pauses or fails that run. */
  setUpRun(member: Member): Promise<RunSetup>;
  now(): number;
}

/** Keeps one loop going for each agent of a conversation that has a step to take. */
export class Runner {
  readonly team: Team;
  readonly #options: RunnerOptions;
  readonly #loops = new Map<Member, { stop: AbortController; done: Promise<void> }>();
  #stopping = false;
  #broken?: { error: unknown };

  constructor(options: RunnerOptions) {
    this.team = options.team;
    this.#options = options;
  }

  get isBusy(): boolean {
    return this.#loops.size > 0;
  }

  /** Whether giving up on an event would leave a run that shows as working while nothing drives it. */
  get mustStore(): boolean {
    return this.isBusy || this.#stopping || overallStatus(this.team.work) === 'going';
  }

  wake(): void {
    if (this.#stopping || this.#broken) return;
    for (const member of this.team.members) {
      const loop = this.#loops.get(member);
      if (loop && isOrphan(member)) loop.stop.abort();
      if (loop || !this.#hasStep(member)) continue;
      const stop = new AbortController();
      const done = this.#drive(member, stop.signal)
        .catch((error) => {
          // Not even the failure could be stored, so trying again would only spin.
          this.#broken = { error };
        })
        .finally(() => {
          this.#loops.delete(member);
          this.wake();
        });
      this.#loops.set(member, { stop, done });
    }
  }

  /** Settles once every agent has ended or waits. It rejects when the store has failed. */
  async idle(): Promise<void> {
    while (this.isBusy) await Promise.all([...this.#loops.values()].map(({ done }) => done));
    if (this.#broken) throw this.#broken.error;
  }

  /** Takes up what a dead worker left. Nobody is known to be watching it. */
  async recover(): Promise<void> {
    for (const member of this.team.members) {
      if (member.journal.state.phase !== 'going' || !this.#hasStep(member)) continue;
      await member.journal.append({ type: 'left_unattended', cause: 'restart' });
    }
  }

  /** Lets no agent make another request. `stop` or `pause` must follow. */
  interrupt(problem?: Problem): void {
    this.#stopping = true;
    for (const { stop } of this.#loops.values()) stop.abort(problem && new Failure(problem.cause, problem.message));
  }

  /** Ends the run and all of its sub-agents. */
  stop(ending: Ending = 'cancelled', problem?: Problem): Promise<void> {
    return this.#halt(problem, async ({ journal, assignment }) => {
      if (journal.state.phase !== 'ended') await endRun(journal, assignment ? 'cancelled' : ending, problem);
    });
  }

  /** Pauses every agent that could go on by itself. One that waits for the person is held already. */
  pause(problem: Problem): Promise<void> {
    return this.#halt(problem, async ({ journal }) => {
      const { phase, openCard, openCalls } = journal.state;
      const asks = openCard || openCalls.some((open) => isWaiting(open) && open.wait && waitsForPerson(open.wait));
      if (phase === 'going' && !asks) await journal.append({ type: 'run_paused', problem });
    });
  }

  async #halt(problem: Problem | undefined, record: (member: Member) => Promise<void>): Promise<void> {
    this.interrupt(problem);
    try {
      await Promise.all([...this.#loops.values()].map(({ done }) => done));
      for (const member of this.team.members.reverse()) await record(member);
    } finally {
      this.#stopping = false;
    }
  }

  #hasStep(member: Member): boolean {
    if (isOrphan(member)) return member.journal.state.run !== undefined;
    return chooseStep(member, this.#options.now()).kind !== 'wait';
  }

  async #drive(member: Member, signal: AbortSignal): Promise<void> {
    const { journal } = member;
    const { setUpRun, now } = this.#options;
    if (isOrphan(member)) return endRun(journal, 'cancelled');
    // These steps need no model and no console, and one of them may start the run that is then set up.
    const first = chooseStep(member, now());
    if (first.kind === 'record') return takeRecordStep(journal, () => chooseStep(member, now()));
    if (first.kind === 'end') return endRun(journal, first.ending, first.problem);

    const choose = (): ReturnType<typeof chooseStep> => {
      // A step of this agent may have given another one something to do.
      queueMicrotask(() => this.wake());
      return chooseStep(member, now());
    };
    try {
      await runLoop({ ...(await setUpRun(member)), journal, signal, now, choose });
    } catch (error) {
      await haltRun(journal, error, signal);
    }
  }
}
