import type { EventBody } from '../domain/events.ts';
import { isSwitchedOff, needsSignIn, toProblem } from '../domain/failure.ts';
import { type LiveReply, type Model, UnusableReply, type Usage } from '../domain/model.ts';
import { sleep } from '../domain/retry.ts';
import { addUsage, NO_USAGE } from '../domain/run-status.ts';
import { withTraits } from '../domain/tool.ts';
import { estimateUsage } from '../model/usage.ts';
import type { ConversationJournal } from './journal.ts';
import { endRun, type NextStep, nextStep } from './next-step.ts';
import { offered, type ToolStepOptions, takeToolSteps } from './tool-steps.ts';

const SHUTDOWN_MS = 60_000;

export interface LoopOptions extends ToolStepOptions {
  journal: ConversationJournal;
  model: Model;
  instructions: string;
  /** `null` once the reply has been stored or given up. */
  onLiveReply(live: LiveReply | null): void;
  /** Asked before each step that makes a request. Throws why the run may not go on. */
  requireLeave?(): Promise<void>;
  /** Long work's choice of the next step, in place of the plain one. */
  choose?(): NextStep;
}

/** One step's use of the model. It counts the requests that give no reply too, since they are paid for. */
class Meter {
  /** The newest request's reply so far. */
  shown: LiveReply = { text: '', reasoning: '' };
  #lost = NO_USAGE;
  #replied = NO_USAGE;
  readonly #options: LoopOptions;
  readonly #startedAt: number;

  constructor(options: LoopOptions) {
    this.#options = options;
    this.#startedAt = options.now();
  }

  get durationMs(): number {
    return this.#options.now() - this.#startedAt;
  }

  get total(): Usage {
    return addUsage(this.#lost, this.#replied);
  }

  readonly model: Model = async (request, signal, onProgress) => {
    const hasBegun = (): boolean => this.shown.text !== '' || this.shown.reasoning !== '';
    const lose = (usage = estimateUsage(request, { ...this.shown, toolCalls: [] })): void => {
      this.#lost = addUsage(this.#lost, usage);
    };
    this.shown = { text: '', reasoning: '' };
    try {
      const reply = await this.#options.model(request, signal, (live) => {
        if (live.retry && hasBegun()) lose();
        this.shown = live;
        onProgress(live);
      });
      signal.throwIfAborted();
      this.#replied = addUsage(this.#replied, reply.usage);
      return reply;
    } catch (error) {
      if (error instanceof UnusableReply) lose(error.usage);
      else if (hasBegun() || (signal.aborted && !this.shown.retry)) lose();
      throw error;
    }
  };

  /** For a step that was `kept`, only what its own event does not count. */
  lostEvents(kept: boolean): EventBody[] {
    const usage = kept ? this.#lost : this.total;
    return usage.totalTokens > 0 ? [{ type: 'reply_lost', usage, durationMs: this.durationMs }] : [];
  }
}

async function takeModelStep(options: LoopOptions): Promise<void> {
  const { journal, instructions, signal, onLiveReply, known = [] } = options;
  const tools = offered(options.tools).map(({ name, description, parameters, hints }) => ({
    name,
    description,
    parameters,
    hints,
  }));
  const meter = new Meter(options);
  try {
    const reply = await meter.model(
      { instructions, messages: journal.transcript.messages, tools },
      signal,
      onLiveReply,
    );
    const toolCalls = reply.toolCalls.map((call) => withTraits(call, [...options.tools, ...known]));
    await journal.append(...meter.lostEvents(true), {
      type: 'model_step',
      reply: { ...reply, toolCalls },
      durationMs: meter.durationMs,
    });
  } catch (error) {
    const { text, reasoning } = meter.shown;
    // A run that is only paused asks again, and half a reply would pass for its answer.
    if (signal.aborted && text && !needsSignIn(toProblem(signal.reason))) {
      const reply = { text, reasoning, toolCalls: [], usage: meter.total };
      await journal.append({ type: 'model_step', reply, durationMs: meter.durationMs });
    } else await journal.append(...meter.lostEvents(false));
    const canCompact = options.choose && !journal.state.justCompacted && !journal.state.compactionWanted;
    if (toProblem(error).cause !== 'context_overflow' || !canCompact) throw error;
    await journal.append({ type: 'compaction_wanted', cause: 'overflow' });
  } finally {
    onLiveReply(null);
  }
}

async function takeConsultStep(step: Extract<NextStep, { kind: 'consult' }>, options: LoopOptions): Promise<void> {
  const { journal, signal, now } = options;
  const meter = new Meter(options);
  const events = await step.consult(meter.model, signal, now, options.gate.seal).catch(async (error) => {
    await journal.append(...meter.lostEvents(false));
    throw error;
  });
  await journal.append(...meter.lostEvents(true), ...events);
}

/** The step is chosen again at its turn to be stored, since the person may have changed a queued message meanwhile. */
export function takeRecordStep(journal: ConversationJournal, choose: () => NextStep): Promise<void> {
  return journal.appendInTurn(() => {
    const step = choose();
    return step.kind === 'record' ? step.events : [];
  });
}

/** Ends or pauses a run for the error that stopped it. Whoever aborts a run also ends it. */
export async function haltRun(journal: ConversationJournal, error: unknown, signal: AbortSignal): Promise<void> {
  const problem = toProblem(error);
  // A closing Chromium fails its own calls while the store still works. Left as it is, the run resumes at the next start.
  if (/browser is shutting down/i.test(problem.message)) await sleep(SHUTDOWN_MS, signal).catch(() => undefined);
  if (signal.aborted) return;
  if (needsSignIn(problem)) await journal.append({ type: 'run_paused', problem });
  else await endRun(journal, isSwitchedOff(problem) ? 'cancelled' : 'failed', problem);
}

/** Takes steps until the run ends or has to wait. A wait is stored, so nothing stays pending here. */
export async function runLoop(options: LoopOptions): Promise<void> {
  const { journal, signal, choose = () => nextStep(journal.state) } = options;
  const runId = journal.state.run?.id;
  try {
    // A queued message starts a run with its own settings, which this loop was not handed.
    for (let step = choose(); step.kind !== 'wait' && journal.state.run?.id === runId; step = choose()) {
      signal.throwIfAborted();
      if (step.kind === 'end') await endRun(journal, step.ending, step.problem);
      else if (step.kind === 'record') await takeRecordStep(journal, choose);
      else {
        await options.requireLeave?.();
        signal.throwIfAborted();
        if (step.kind === 'consult') await takeConsultStep(step, options);
        else await (step.kind === 'model' ? takeModelStep : takeToolSteps)(options);
      }
    }
  } catch (error) {
    await haltRun(journal, error, signal);
  }
}
