import { parseJsonObject } from '../../lib/model/text-calls.ts';
import type { ChatMessage, ChatRequest, Dialect } from './dialect.ts';
import { CONSOLE_EXAMPLES, EDITOR_EXAMPLES } from './worked-examples.ts';

const BY_EXAMPLE: Record<string, string> = {
  call_read_operation: 'Call a read operation. Arguments: operationId, parameters, body.',
  call_write_operation: 'Call a write operation. Arguments: operationId, parameters, body.',
  list_operations: 'Find an operation that the screen does not list. Arguments: query.',
  describe_operation: "Get an operation's parameters. Arguments: operationId.",
  navigate: 'Move to a screen. Arguments: screen, open.',
};
/** Each further tool makes a small model likelier to pick a wrong one. */
const LEFT_OUT = ['open_page', 'ask_person', 'delegate', 'decision_brief', 'set_goal', 'run_script'];
/** The first of an editor's tools, which are declared last. */
const READ_DRAFT = 'read_draft';
/** A small model that has not got there by now goes round in circles. */
const MAX_CALLS = 6;
const REMINDER_LENGTH = 400;
const ASKS_TO_MOVE = /^(open|take me|go to)\b/i;
const ASKS_TO_SEE = /^show\b/i;
const ACTS = ['navigate', 'call_write_operation'];

const SYSTEM = '## Metadata\n\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n';
const ASSISTANT = '<|im_start|>assistant\n<think>\n\n</think>\n';
const [CALL, ANSWER] = ['Call: ', 'Answer: '];
/** Results that only lead to the next call. */
const UNFINISHED =
  /^(Receipt: .*\n)?(There is no operation|\d+ match|HTTP (400|404|422)|.*( was not called\. Fix| Nothing was changed\.))/;

const turn = (role: string, text: string): string => `<|im_start|>${role}\n${text}<|im_end|>\n`;

function conversation(messages: ChatMessage[]): string {
  let question = '';
  return messages
    .map(({ role, content, tool_calls: calls = [] }) => {
      const text = content ?? '';
      if (role === 'tool') return turn('user', `Result:\n${text}\n\nGo on with my message: ${question}`);
      if (role === 'assistant') {
        const lines = calls.map(({ function: call }) => `${CALL}${call.name} ${call.arguments}`);
        return `${ASSISTANT}${lines.join('\n') || ANSWER + text}<|im_end|>\n`;
      }
      question = questionIn(text).slice(0, REMINDER_LENGTH);
      if (ASKS_TO_MOVE.test(question) || ASKS_TO_SEE.test(question))
        question += ' (Once you have its id, call navigate.)';
      return turn(role, text);
    })
    .join('');
}

const questionIn = (text?: string | null): string => text?.split('</screen>\n').at(-1) ?? '';

/** Left the choice, a small model explains its mistake, or says "Opened" with the screen unmoved. */
function choiceAfter([question, ...since]: ChatMessage[], called: string[]): string {
  if (called.length >= MAX_CALLS) return 'answer';
  const owesMove = ASKS_TO_MOVE.test(questionIn(question?.content)) && !called.some((name) => ACTS.includes(name));
  return owesMove || UNFINISHED.test(since.at(-1)?.content ?? '') ? 'call' : 'call | answer';
}

/** Told of the nearest routes and back from a search, a small model still repeats the route that it made up. */
function inputRule(name: string, sinceAsked: ChatMessage[], called: string[]): string {
  const kind = /^call_(read|write)_operation$/.exec(name)?.[1];
  if (!kind || !called.includes('list_operations')) return 'object';
  const text = sinceAsked.map(({ content }) => content).join('\n');
  const listed = [...text.matchAll(/^(read|write) ([A-Z]+ \/[\w/{}.-]*)/gm)].filter((line) => line[1] === kind);
  if (listed.length === 0 || !text.includes('The nearest: ')) return 'object';
  const routes = new Set(listed.map(([, , route]) => `"${route?.replace(/\{[^}]*\}/g, '" segment "')}"`));
  return String.raw`"{\"operationId\":\"" (${[...routes].join(' | ')}) "\"" ("," pair)* "}"`;
}

function grammarFor(names: string[], messages: ChatMessage[]): string {
  const sinceAsked = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const called = sinceAsked.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name));
  const mustRead = names.includes(READ_DRAFT) && called.length === 0;
  const callable = mustRead
    ? [READ_DRAFT]
    : names.filter((name) => name !== 'list_operations' || name !== called.at(-1));
  return String.raw`root ::= ${choiceAfter(sinceAsked, called)}
answer ::= "${ANSWER}" .+
call ::= "${CALL}" (${callable.map((name) => `"${name} " ${inputRule(name, sinceAsked, called)}`).join(' | ')})
segment ::= [^/"{} ?]+
object ::= "{" (pair ("," " "? pair)*)? "}"
pair ::= string ":" " "? value
value ::= object | "[" (value ("," " "? value)*)? "]" | string | number | "true" | "false" | "null"
string ::= "\"" ([^"\\\x00-\x1F] | "\\" ["\\/nrt])* "\""
number ::= "-"? ("0" | [1-9] [0-9]*) ("." [0-9]+)?`;
}

/** A call goes out whole, in the tags that `lib/model` reads. */
function show(written: string): string {
  if (written.startsWith(ANSWER)) return written.slice(ANSWER.length);
  const [, name, input = ''] = /^(\S+) (.*)/.exec(written.slice(CALL.length)) ?? [];
  return parseJsonObject(input) ? `<tool_call>{"name":"${name}","arguments":${input}}</tool_call>` : '';
}

/** What varies with the screen comes last, so that the rest is read only once. */
function onConsole(instructions: string, tools: { name: string }[]): string {
  const main = tools.flatMap(({ name }) => (name in BY_EXAMPLE ? `${name}: ${BY_EXAMPLE[name]}` : []));
  const more = tools.filter(({ name }) => !(name in BY_EXAMPLE)).map((tool) => JSON.stringify(tool));
  return [
    turn('system', `${SYSTEM}${instructions}\n\n### Tools\n\n${main.join('\n')}`),
    conversation(CONSOLE_EXAMPLES),
    more.length > 0 ? turn('system', `The examples end here. More tools:\n${more.join('\n')}`) : '',
  ].join('');
}

/** Beside an editor the model gets that editor's tools alone: given the API too, it edits through the API. */
function inEditor(instructions: string, tools: { name: string }[]): string {
  const declared = tools.map((tool) => JSON.stringify(tool)).join('\n');
  return turn('system', `${SYSTEM}${instructions}\n\n### Tools\n\n${declared}`) + conversation(EDITOR_EXAMPLES);
}

function withoutTools({ messages }: ChatRequest): string {
  return messages.map(({ role, content }) => turn(role, (role === 'system' ? SYSTEM : '') + (content ?? ''))).join('');
}

/**
 * Left to its own template, SmolLM3 explains the call that it would make and stops there.
 * So it sees worked examples, and a grammar lets it write only one call or an answer.
 */
export const GUIDED_CALLS: Dialect = (request) => {
  const offered = (request.tools ?? []).map((tool) => tool.function).filter(({ name }) => !LEFT_OUT.includes(name));
  if (offered.length === 0) return { prompt: withoutTools(request) + ASSISTANT, show: (written) => written };
  const [system, ...messages] = request.messages;
  const editorStart = offered.findIndex(({ name }) => name === READ_DRAFT);
  const tools = offered.slice(Math.max(editorStart, 0));
  const opening = (editorStart < 0 ? onConsole : inEditor)(system?.content ?? '', tools);
  const names = tools.map(({ name }) => name);
  return { prompt: opening + conversation(messages) + ASSISTANT, grammar: grammarFor(names, messages), show };
};
