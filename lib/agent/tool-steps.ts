import { parseExactJson } from '../catalog/arguments/exact-json.ts';
import { actOf } from '../domain/card.ts';
import { Failure, needsSignIn, toProblem } from '../domain/failure.ts';
import type { Journal, OpenCall, RunState } from '../domain/journal.ts';
import { isTooDeep, MAX_DEPTH } from '../domain/json.ts';
import type { ToolCall } from '../domain/model.ts';
import type { KnownTool, Prepared, Tool, ToolResult } from '../domain/tool.ts';
import type { Gate, PendingCall } from '../gate/gate.ts';
import { foregoneResult, isWaiting, STEPS_BETWEEN_PAUSES } from './next-step.ts';
import { callKey } from './run-state.ts';

export interface ToolStepOptions {
  journal: Journal;
  tools: readonly Tool[];
  /** A model may also call a tool that this run lacks, such as a write on a console that is read only. */
  known?: readonly KnownTool[];
  gate: Gate;
  now(): number;
  signal: AbortSignal;
}

const GONE = 'Nothing was sent, since the operation or its server is no longer there.';

export function offered(tools: readonly Tool[]): Tool[] {
  return tools.filter((tool) => tool.isOffered?.() ?? true);
}

/** Adds what the model could not know from the result alone. */
function annotate(result: ToolResult, { call, edited, addedFiles }: OpenCall, { failing }: RunState): ToolResult {
  const repeated = result.status === 'failed' && failing?.call === callKey(call);
  const lines = [
    ...(edited ? [`The person edited the call to ${call.arguments}`] : []),
    result.output,
    ...(addedFiles ? [`The person added these files: ${JSON.stringify(addedFiles)}`] : []),
    ...(repeated ? ['This same call has just failed. Change it, or tell the person what stops you.'] : []),
  ];
  const reason = result.reason ?? (result.status === 'failed' && lines.length > 1 ? result.output : undefined);
  return { ...result, output: lines.join('\n'), ...(reason && { reason }) };
}

function parseArguments(call: ToolCall): unknown {
  const text = call.arguments.trim() || '{}';
  try {
    // The plain parser takes any depth, and the exact one does not.
    if (!isTooDeep(JSON.parse(text))) return parseExactJson(text);
  } catch (error) {
    throw new Failure('bad_input', `The arguments are not valid JSON: ${toProblem(error).message}`);
  }
  throw new Failure('bad_input', `The arguments are nested more than ${MAX_DEPTH} levels deep.`);
}

/** A name that the model made up is not shown as if it were ours. */
function attemptOf({ call, asked }: OpenCall, { tools, known = [] }: ToolStepOptions): string {
  if (asked) return actOf(asked.item);
  const isCalled = ({ name }: KnownTool): boolean => name === call.name;
  const plain = tools.some(isCalled) ? call.name.replaceAll('_', ' ') : 'something that is not available';
  return `Tried ${[...tools, ...known].find(isCalled)?.attempt ?? plain}`;
}

async function prepare(open: OpenCall, options: ToolStepOptions): Promise<Prepared> {
  const { signal } = options;
  const tools = offered(options.tools);
  const { call } = open;
  const foregone = foregoneResult(open);
  if (foregone) return { result: foregone };
  try {
    const tool = tools.find(({ name }) => name === call.name);
    const names = tools.map(({ name }) => name).join(', ');
    // The person reads why a call that they approved or asked for has failed.
    if (!tool && (open.asked || options.journal.state.answered)) {
      const what = options.journal.state.isUndo ? 'This cannot be undone now' : 'Nothing was changed';
      throw new Failure(
        'refused',
        `${what}, since its screen has closed or the copilot may no longer make such a change here.`,
      );
    }
    if (!tool) throw new Failure('bad_input', `There is no tool "${call.name}". The tools are ${names}.`);
    return await tool.prepare(parseArguments(call), signal, {
      callId: call.id,
      now: options.now(),
      answer: open.answer,
    });
  } catch (error) {
    const problem = toProblem(error);
    if (signal.aborted || needsSignIn(problem)) throw error;
    return {
      result: {
        status: 'failed',
        title: attemptOf(open, options),
        output: problem.message,
        cause: problem.cause,
        ...(options.journal.state.firstStep && error instanceof Failure && { reason: error.reason }),
        ...(open.asked && problem.cause === 'no_operation' && { reason: GONE }),
      },
    };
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
  const passages: PendingCall[] = [];
  for (const [index, open] of journal.state.openCalls.filter((one) => !isWaiting(one)).entries()) {
    if (index >= budget && !open.asked) break;
    const prepared = await prepare(open, options);
    const { events = [] } = prepared;
    const settle = (result: ToolResult): Promise<void> =>
      journal.append(
        {
          type: 'tool_step',
          call: open.call,
          result: annotate(result, open, journal.state),
          durationMs: now() - startedAt,
        },
        ...(result.status === 'done' ? events : []),
      );
    if (open.accepted) return gate.readBack(open.accepted, settle, journal, signal);
    if ('result' in prepared) {
      await settle(prepared.result);
      continue;
    }
    if ('wait' in prepared) {
      if (passages.length > 0) break;
      return journal.append({ type: 'wait_started', callId: open.call.id, wait: prepared.wait }, ...events);
    }
    const first = passages[0]?.effect;
    if (first && (first.access === 'read') !== (prepared.effect.access === 'read')) break;
    passages.push({ ...prepared, open, settle });
  }
  if (passages.length > 0) await gate.pass(passages, journal, signal);
}
