import { needsSignIn, toProblem } from '../domain/failure.ts';
import type { LiveReply, Model } from '../domain/model.ts';
import { endRun } from './end-run.ts';
import type { ConversationJournal } from './journal.ts';
import { type NextStep, nextStep } from './next-step.ts';
import { offered, type ToolStepOptions, takeToolSteps } from './tool-steps.ts';

export interface LoopOptions extends ToolStepOptions {
  journal: ConversationJournal;
  model: Model;
  instructions: string;
  /** `null` once the reply has been stored or given up. */
  onLiveReply(live: LiveReply | null): void;
  /** The harness's choice of the next step, in place of the plain one. */
  choose?(): NextStep;
}

async function takeModelStep(options: LoopOptions): Promise<void> {
  const { journal, model, instructions, now, signal, onLiveReply } = options;
  const tools = offered(options.tools).map(({ name, description, parameters }) => ({ name, description, parameters }));
  const startedAt = now();
  let shown: LiveReply = { text: '', reasoning: '' };
  try {
    const reply = await model({ instructions, messages: journal.transcript.messages, tools }, signal, (live) => {
      shown = live;
      onLiveReply(live);
    });
    signal.throwIfAborted();
    await journal.append({ type: 'model_step', reply, durationMs: now() - startedAt });
  } catch (error) {
    if (signal.aborted && shown.text) {
      const reply = { text: shown.text, reasoning: shown.reasoning, toolCalls: [] };
      await journal.append({ type: 'model_step', reply, durationMs: now() - startedAt });
    }
    const canCompact = options.choose && !journal.state.justCompacted && !journal.state.compactionWanted;
    if (toProblem(error).cause !== 'context_overflow' || !canCompact) throw error;
    await journal.append({ type: 'compaction_wanted', cause: 'overflow' });
  } finally {
    onLiveReply(null);
  }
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
  if (signal.aborted) return;
  if (needsSignIn(problem)) await journal.append({ type: 'run_paused', problem });
  else await endRun(journal, 'failed', problem);
}

/** Takes steps until the run ends or has to wait. A wait is stored, so nothing stays pending here. */
export async function runLoop(options: LoopOptions): Promise<void> {
  const { journal, model, signal, now, choose = () => nextStep(journal.state) } = options;
  const runId = journal.state.run?.id;
  try {
    // A queued message starts a run with its own settings, which this loop was not handed.
    for (let step = choose(); step.kind !== 'wait' && journal.state.run?.id === runId; step = choose()) {
      signal.throwIfAborted();
      if (step.kind === 'end') await endRun(journal, step.ending, step.problem);
      else if (step.kind === 'record') await takeRecordStep(journal, choose);
      else if (step.kind === 'consult') await journal.append(...(await step.consult(model, signal, now)));
      else if (step.kind === 'model') await takeModelStep(options);
      else await takeToolSteps(options);
    }
  } catch (error) {
    await haltRun(journal, error, signal);
  }
}
