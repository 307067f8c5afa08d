import { parseJsonObject } from '../../lib/model/text-calls.ts';
import { ANSWER, ASKS_TO_MOVE, CALL, grammarFor, questionIn } from './call-grammar.ts';
import type { ChatMessage, ChatRequest, ChatTool, Dialect } from './dialect.ts';
import { CONSOLE_EXAMPLES, EDITOR_EXAMPLES } from './worked-examples.ts';

const REMINDER_LENGTH = 400;
const ASKS_TO_SEE = /^show\b/i;

const SYSTEM = '## Metadata\n\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n';
const ASSISTANT = '<|im_start|>assistant\n<think>\n\n</think>\n';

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

/** A call goes out whole, in the tags that `lib/model` reads. */
function show(written: string): string {
  if (written.startsWith(ANSWER)) return written.slice(ANSWER.length);
  const [, name, input = ''] = /^(\S+) (.*)/.exec(written.slice(CALL.length)) ?? [];
  return parseJsonObject(input) ? `<tool_call>{"name":"${name}","arguments":${input}}</tool_call>` : '';
}

/** What varies with the screen comes last, so that the rest is read only once. */
function onConsole(instructions: string, tools: ChatTool[]): string {
  const main = tools.flatMap(({ function: { name }, hints }) => (hints?.brief ? `${name}: ${hints.brief}` : []));
  const more = tools.filter(({ hints }) => !hints?.brief).map((tool) => JSON.stringify(tool.function));
  return [
    turn('system', `${SYSTEM}${instructions}\n\n### Tools\n\n${main.join('\n')}`),
    conversation(CONSOLE_EXAMPLES),
    more.length > 0 ? turn('system', `The examples end here. More tools:\n${more.join('\n')}`) : '',
  ].join('');
}

/** Beside an editor the model gets that editor's tools alone: given the API too, it edits through the API. */
function inEditor(instructions: string, tools: ChatTool[]): string {
  const declared = tools.map((tool) => JSON.stringify(tool.function)).join('\n');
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
  // Each further tool makes a small model likelier to pick a wrong one.
  const offered = (request.tools ?? []).filter(({ hints }) => hints?.role !== 'extra');
  if (offered.length === 0) return { prompt: withoutTools(request) + ASSISTANT, show: (written) => written };
  const [system, ...messages] = request.messages;
  const editorStart = offered.findIndex(({ hints }) => hints?.role === 'draft');
  const tools = offered.slice(Math.max(editorStart, 0));
  const opening = (editorStart < 0 ? onConsole : inEditor)(system?.content ?? '', tools);
  return { prompt: opening + conversation(messages) + ASSISTANT, grammar: grammarFor(tools, messages), show };
};
GUIDED_CALLS.wantsHints = true;
