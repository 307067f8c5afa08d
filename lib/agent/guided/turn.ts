import type { ModelMessage, ResultHints, ToolDeclaration, ToolRole } from '../../domain/model.ts';
import { splitMessage } from '../screen-context.ts';

/** A small model that has not got there by then goes round in circles. */
const [MOST_CALLS, MOST_FAILURES] = [12, 3];
/** After this many calls it may give up on what it set out to do. */
const PATIENCE = 5;
/** The console's answers to a call that was wrong, and not forbidden. */
const MISTAKES = [400, 404, 422];

/** What a message can ask for, beside the tools that answer one by themselves. Each has the roles that serve it. */
export const KINDS = {
  look_up: { brief: 'a question: find, list, count or explain something', roles: ['read', 'search', 'draft', 'form'] },
  open: { brief: 'open, show or go to a page or a thing', roles: ['read', 'search', 'move'] },
  change: {
    brief: 'an order to create, edit, start, stop, delete or otherwise change something',
    roles: ['read', 'search', 'write', 'draft', 'proposal', 'form', 'field'],
  },
  chat: { brief: 'a greeting, thanks, or nothing to do with the console', roles: [] },
} satisfies Record<string, { brief: string; roles: ToolRole[] }>;
export type Kind = keyof typeof KINDS;

export const isKind = (name: string): name is Kind => Object.hasOwn(KINDS, name);

interface Step {
  role?: ToolRole;
  written: string;
  result?: ResultHints;
}

/** What has happened since the person last wrote. */
export interface Turn {
  said: string;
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
  const since = messages.slice(start + 1);
  const replies = since.filter((message) => message.role === 'assistant');
  const results = new Map(since.flatMap((one) => (one.role === 'tool' ? [[one.callId, one.hints] as const] : [])));
  const calls = replies.flatMap(({ toolCalls }) => toolCalls);
  return {
    said: splitMessage(messages[start]?.text ?? '').said,
    kind: replies.findLast(({ guidance }) => guidance?.kind)?.guidance?.kind ?? calls[0]?.name,
    steps: calls.map((call) => ({
      role: tools.find(({ name }) => name === call.name)?.hints?.role,
      written: call.name + call.arguments,
      result: results.get(call.id),
    })),
    listed: new Set(replies.flatMap(({ guidance }) => guidance?.listed ?? [])),
    hasEarlierResults: messages.slice(0, start).some(({ role }) => role === 'tool'),
  };
}

const isDone = ({ result }: Step): boolean => (result?.status ?? 'done') === 'done';

function isMistake({ result }: Step): boolean {
  if (result?.status !== 'failed') return false;
  return result.cause === 'bad_input' || result.cause === 'no_operation' || MISTAKES.includes(result.httpStatus ?? 0);
}

const changes = ({ role }: Step): boolean => role === 'write' || role === 'proposal' || role === 'field';

export const hasChanged = ({ steps }: Turn): boolean => steps.some((step) => changes(step) && isDone(step));
export const hasMoved = ({ steps }: Turn): boolean => steps.some((step) => step.role === 'move' && isDone(step));

/** Whether a tool that answers by itself has done so. If not, the turn goes on as a look-up. */
export const isSettled = ({ steps: [first] }: Turn): boolean =>
  first !== undefined && !isMistake(first) && !first.result?.isInconclusive;

export type Leave = 'call' | 'either' | 'answer';

/** Left the choice, a small model explains its mistake, or says that it did what it has not done. */
export function leaveFor(turn: Turn, kind: Kind): Leave {
  const { steps } = turn;
  const last = steps.at(-1);
  const repeats = steps.slice(0, -1).some(({ written }) => written === last?.written);
  const isRefused = last !== undefined && !isDone(last) && !isMistake(last);
  if (kind === 'chat' || repeats || isRefused || hasMoved(turn)) return 'answer';
  if (steps.length >= MOST_CALLS || steps.filter(isMistake).length >= MOST_FAILURES) return 'answer';
  if (steps.length >= PATIENCE) return 'either';
  if (last && (isMistake(last) || last.role === 'search')) return 'call';
  if (kind === 'look_up') return last || turn.hasEarlierResults ? 'either' : 'call';
  return hasChanged(turn) ? 'either' : 'call';
}
