import type { ToolHints } from '../../lib/domain/model.ts';
import type { ChatMessage, ChatTool } from './dialect.ts';

export const [CALL, ANSWER] = ['Call: ', 'Answer: '];
export const ASKS_TO_MOVE = /^(open|take me|go to)\b/i;
/** A small model that has not got there by now goes round in circles. */
const MAX_CALLS = 6;
/** The console's answers to a call that was wrong, and not forbidden. */
const MISTAKES = [400, 404, 422];

export const questionIn = (text?: string | null): string => text?.split('</screen>\n').at(-1) ?? '';

type Role = ToolHints['role'];

/** What has happened since the person last wrote. */
interface Progress {
  question: string;
  /** The role of each call. */
  called: Role[];
  results: ChatMessage[];
}

/** Whether the last result only leads to the next call. */
function isUnfinished({ called, results }: Progress): boolean {
  const { status, cause, httpStatus = 0, routes } = results.at(-1)?.hints ?? {};
  if (routes || cause === 'no_operation' || MISTAKES.includes(httpStatus)) return true;
  const role = called.at(-1);
  return role === 'proposal' ? status === 'failed' : (role === 'read' || role === 'write') && cause === 'bad_input';
}

/** Left the choice, a small model explains its mistake, or says "Opened" with the screen unmoved. */
function choiceAfter(progress: Progress): string {
  const { question, called } = progress;
  if (called.length >= MAX_CALLS) return 'answer';
  const owesMove = ASKS_TO_MOVE.test(question) && !called.includes('move') && !called.includes('write');
  return owesMove || isUnfinished(progress) ? 'call' : 'call | answer';
}

/** Back from a search, a small model still repeats the route that it made up. */
function inputRule(role: Role, { results }: Progress): string {
  if ((role !== 'read' && role !== 'write') || !results.some(({ hints }) => hints?.cause === 'no_operation'))
    return 'object';
  const listed = results
    .flatMap(({ hints }) => hints?.routes ?? [])
    // Any other character could break out of the grammar's quotes.
    .filter(({ route, reads }) => reads === (role === 'read') && /^[\w /{}.:-]+$/.test(route));
  if (listed.length === 0) return 'object';
  const routes = new Set(listed.map(({ route }) => `"${route.replace(/\{[^}]*\}/g, '" segment "')}"`));
  return String.raw`"{\"operationId\":\"" (${[...routes].join(' | ')}) "\"" ("," pair)* "}"`;
}

function callable(tools: ChatTool[], { called }: Progress): ChatTool[] {
  const first = called.length === 0 && tools.find(({ hints }) => hints?.role === 'draft');
  return first ? [first] : tools.filter(({ hints }) => hints?.role !== 'search' || called.at(-1) !== 'search');
}

/** What the model may write next, in GBNF: one call, or an answer. */
export function grammarFor(tools: ChatTool[], messages: ChatMessage[]): string {
  const [asked, ...since] = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const roles = new Map(tools.map((tool) => [tool.function.name, tool.hints?.role]));
  const progress = {
    question: questionIn(asked?.content),
    called: since.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => roles.get(call.function.name))),
    results: since.filter(({ role }) => role === 'tool'),
  };
  const calls = callable(tools, progress).map(
    (tool) => `"${tool.function.name} " ${inputRule(tool.hints?.role, progress)}`,
  );
  return String.raw`root ::= ${choiceAfter(progress)}
answer ::= "${ANSWER}" .+
call ::= "${CALL}" (${calls.join(' | ')})
segment ::= [^/"{} ?]+
object ::= "{" (pair ("," " "? pair)*)? "}"
pair ::= string ":" " "? value
value ::= object | "[" (value ("," " "? value)*)? "]" | string | number | "true" | "false" | "null"
string ::= "\"" ([^"\\\x00-\x1F] | "\\" ["\\/nrt])* "\""
number ::= "-"? ("0" | [1-9] [0-9]*) ("." [0-9]+)?`;
}
