import { wordsOf } from '../../catalog/words.ts';
import { jsonIn, objectAt, textsAt } from '../../domain/json.ts';
import type { ModelMessage, ResultHints, ToolDeclaration, ToolRole } from '../../domain/model.ts';
import { splitMessage } from '../screen-context.ts';
import type { Kind } from './kinds.ts';

/** A small model that has not got there by then goes round in circles. */
const [MOST_CALLS, MOST_FAILURES] = [12, 3];
/** After this many calls it may give up on what it set out to do. */
const PATIENCE = 5;
/** The console's answers to a call that was wrong, and not forbidden. */
const MISTAKES = [400, 404, 422];
const BETWEEN_CLAUSES = /[,;:.]\s|\n|\sand\s/;

interface Step {
  name: string;
  role?: ToolRole;
  written: string;
  route?: string;
  result?: ResultHints;
  isMistake: boolean;
}

/** What has happened since the person last wrote. */
export interface Turn {
  said: string;
  /** The reply before it, which a "yes" may be about. */
  before: string;
  /** All that the person has typed, and all that the console has answered, in this conversation. */
  typed: string;
  read: string;
  /** A `Kind`, or the name of a tool that answers by itself. Absent until the model has said. */
  kind?: string;
  steps: Step[];
  /** The names that the model has been offered. */
  listed: Set<string>;
  /** Earlier turns have results, from which a follow-up may be answered. */
  hasEarlierResults: boolean;
}

export function turnOf(messages: readonly ModelMessage[], tools: readonly ToolDeclaration[]): Turn {
  const start = messages.findLastIndex(({ role }) => role === 'user');
  // A notice, such as a skill's instructions, starts a turn but is not what the person asked for.
  const written = messages.filter(({ role }) => role === 'user').map(({ text }) => splitMessage(text));
  const since = messages.slice(start + 1);
  const replies = since.filter((message) => message.role === 'assistant');
  const results = new Map(since.flatMap((one) => (one.role === 'tool' ? [[one.callId, one.hints] as const] : [])));
  const calls = replies.flatMap(({ toolCalls }) => toolCalls);
  return {
    before: messages.slice(0, start).findLast(({ role }) => role === 'assistant')?.text ?? '',
    typed: written.map(({ said }) => said).join('\n'),
    read: messages.flatMap((one) => (one.role === 'tool' && isDone({ result: one.hints }) ? one.text : [])).join('\n'),
    said: (written.findLast(({ place }) => place) ?? written.at(-1))?.said ?? '',
    kind: replies.findLast(({ guidance }) => guidance?.kind)?.guidance?.kind ?? calls[0]?.name,
    steps: calls.map((call) => ({
      name: call.name,
      role: tools.find(({ name }) => name === call.name)?.hints?.role,
      written: call.name + call.arguments,
      route: textsAt([objectAt(jsonIn(call.arguments)).operationId])[0],
      result: results.get(call.id),
      isMistake: isMistake(results.get(call.id)),
    })),
    listed: new Set(replies.flatMap(({ guidance }) => guidance?.listed ?? [])),
    hasEarlierResults: messages.slice(0, start).some(({ role }) => role === 'tool'),
  };
}

const isDone = ({ result }: Pick<Step, 'result'>): boolean => (result?.status ?? 'done') === 'done';

function isMistake(result?: ResultHints): boolean {
  if (result?.status !== 'failed') return false;
  return result.cause === 'bad_input' || result.cause === 'no_operation' || MISTAKES.includes(result.httpStatus ?? 0);
}

/** A tool with no role, such as an agent definition's own, may have changed something too. */
const changes = ({ role }: Step): boolean => !role || role === 'write' || role === 'proposal' || role === 'field';

export const hasChanged = ({ steps }: Turn): boolean => steps.some((step) => changes(step) && isDone(step));
export const hasEdited = ({ steps }: Turn): boolean =>
  steps.some((step) => step.role !== 'write' && changes(step) && isDone(step));
export const hasMoved = ({ steps }: Turn): boolean => steps.some((step) => step.role === 'move' && isDone(step));

/** Whether a tool that answers by itself has done so. If not, the turn goes on as a look-up. */
export function isSettled({ kind, steps }: Turn): boolean {
  const last = steps.at(-1);
  if (!last || last.name !== kind) return false;
  return last.role === 'keep' || (isDone(last) && !last.result?.isInconclusive);
}

/** The turn's only step gave an explaining tool arguments, and failed. */
export function namedInVain({ steps: [first, second] }: Turn): boolean {
  return !second && first?.role === 'explain' && !isDone(first) && !first.written.endsWith('{}');
}

/** The route whose arguments have just been refused. */
export function misusedIn({ steps }: Turn): string | undefined {
  const last = steps.at(-1);
  return last?.isMistake && last.result?.httpStatus !== 404 ? last.route : undefined;
}

/** Every call has failed. */
export const hasNothing = ({ steps }: Turn): boolean => steps.length > 0 && !steps.some(isDone);

/** A write that was sent, and that the console found wrong. */
export const isSentInVain = (step?: Step): boolean =>
  step?.role === 'write' && step.isMistake && step.result?.httpStatus !== undefined;

export const clausesOf = (said: string): string[] =>
  said.split(BETWEEN_CLAUSES).flatMap((clause) => (/\p{L}/u.test(clause) ? clause.trim() : []));

/** The clauses of the message that no write has served. Each write serves the one with which it shares most words. */
export function clausesLeft({ said, steps }: Turn): string[] {
  return steps
    .filter((step) => changes(step) && isDone(step))
    .reduce((left, { written, result }) => {
      const words = new Set(wordsOf(`${written} ${result?.receipt?.sentence ?? ''}`));
      const shared = left.map((clause) => wordsOf(clause).filter((word) => words.has(word)).length);
      return left.toSpliced(shared.indexOf(Math.max(...shared)), 1);
    }, clausesOf(said));
}

export type Leave = 'call' | 'either' | 'answer';

/** Left the choice, a small model explains its mistake, or says that it did what it has not done. */
export function leaveFor(turn: Turn, kind: Kind): Leave {
  const steps = turn.steps.filter(({ role }) => role !== 'explain');
  const last = steps.at(-1);
  const isRefused = last !== undefined && !isDone(last) && !last.isMistake;
  if (kind === 'greeting' || isRefused || hasMoved(turn)) return 'answer';
  if (steps.length >= MOST_CALLS || steps.filter((step) => step.isMistake).length >= MOST_FAILURES) return 'answer';
  if (steps.length >= PATIENCE) return 'either';
  if (last && (last.isMistake || last.role === 'search')) return 'call';
  if (kind === 'information') return turn.steps.some(isDone) || turn.hasEarlierResults ? 'either' : 'call';
  return hasChanged(turn) || steps.some(isSentInVain) ? 'either' : 'call';
}
