import { needsSignIn, toProblem } from '../domain/failure.ts';
import type { LiveReply, Model } from '../domain/model.ts';
import { endRun } from './end-run.ts';
import type { ConversationJournal } from './journal.ts';
import { nextStep } from './next-step.ts';
import { type ToolStepOptions, takeToolSteps } from './tool-steps.ts';

export interface LoopOptions extends ToolStepOptions {
  journal: ConversationJournal;
  model: Model;
  instructions: string;
  onLiveReply(live: LiveReply): void;
}

async function takeModelStep(options: LoopOptions): Promise<void> {
  const { journal, model, instructions, now, signal, onLiveReply } = options;
  const tools = options.tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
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
    throw error;
  }
}

/** Ends or pauses a run for the error that stopped it. */
export async function haltRun(journal: ConversationJournal, error: unknown, signal: AbortSignal): Promise<void> {
  const problem = toProblem(error);
  if (signal.aborted) await endRun(journal, 'cancelled');
  else if (needsSignIn(problem)) await journal.append({ type: 'run_paused', problem });
  else await endRun(journal, 'failed', problem);
}

/** Takes steps until the run ends or has to wait. A wait is stored, so nothing stays pending here. */
export async function runLoop(options: LoopOptions): Promise<void> {
  const { journal, signal } = options;
  try {
    for (let step = nextStep(journal.state); step.kind !== 'wait'; step = nextStep(journal.state)) {
      signal.throwIfAborted();
      if (step.kind === 'end') await endRun(journal, step.ending, step.problem);
      else if (step.kind === 'model') await takeModelStep(options);
      else await takeToolSteps(options);
    }
  } catch (error) {
    await haltRun(journal, error, signal);
  }
}
