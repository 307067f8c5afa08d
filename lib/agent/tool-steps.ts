import { Failure, needsSignIn, toProblem } from '../domain/failure.ts';
import type { Journal, OpenCall } from '../domain/journal.ts';
import type { ToolCall } from '../domain/model.ts';
import type { PreparedEffect, Tool, ToolResult } from '../domain/tool.ts';
import type { Gate, Passage } from '../gate/gate.ts';
import { foregoneResult } from './end-run.ts';
import { STEPS_BETWEEN_PAUSES } from './next-step.ts';

export interface ToolStepOptions {
  journal: Journal;
  tools: readonly Tool[];
  gate: Gate;
  now(): number;
  signal: AbortSignal;
}

function parseArguments(call: ToolCall): unknown {
  try {
    return JSON.parse(call.arguments.trim() || '{}');
  } catch (error) {
    throw new Failure('bad_input', `The arguments are not valid JSON: ${toProblem(error).message}`);
  }
}

async function prepare(open: OpenCall, options: ToolStepOptions): Promise<PreparedEffect | { result: ToolResult }> {
  const { tools, signal } = options;
  const { call } = open;
  const foregone = foregoneResult(open);
  if (foregone) return { result: foregone };
  try {
    const tool = tools.find(({ name }) => name === call.name);
    const names = tools.map(({ name }) => name).join(', ');
    if (!tool) throw new Failure('bad_input', `There is no tool "${call.name}". The tools are ${names}.`);
    return await tool.prepare(parseArguments(call), signal);
  } catch (error) {
    const problem = toProblem(error);
    if (signal.aborted || needsSignIn(problem)) throw error;
    return { result: { status: 'failed', title: `Tried ${call.name.replaceAll('_', ' ')}`, output: problem.message } };
  }
}

/**
 * Takes the leading open calls that can go together: reads, which run side by side, or writes, which share a card.
 * A read that follows a write waits for it, so that it sees what the write did.
 */
export async function takeToolSteps(options: ToolStepOptions): Promise<void> {
  const { journal, gate, now, signal } = options;
  const budget = STEPS_BETWEEN_PAUSES - journal.state.stepsSincePause;
  const startedAt = now();
  const passages: Passage[] = [];
  for (const [index, open] of journal.state.openCalls.entries()) {
    if (index >= budget && !open.asked) break;
    const settle = (result: ToolResult): Promise<void> => {
      const output = open.edited
        ? `The person edited the call to ${open.call.arguments}\n${result.output}`
        : result.output;
      const durationMs = now() - startedAt;
      return journal.append({ type: 'tool_step', call: open.call, result: { ...result, output }, durationMs });
    };
    const prepared = await prepare(open, options);
    if ('result' in prepared) {
      await settle(prepared.result);
      continue;
    }
    const first = passages[0]?.effect;
    if (first && (first.access === 'read') !== (prepared.effect.access === 'read')) break;
    passages.push({ ...prepared, open, settle });
  }
  if (passages.length > 0) await gate.pass(passages, journal, signal);
}
