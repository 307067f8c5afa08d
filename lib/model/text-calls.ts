import { isJsonObject, type JsonObject, jsonIn } from '../domain/json.ts';
import type { ToolDeclaration } from '../domain/model.ts';

/** A tool call as a server or a model wrote it. */
export interface WrittenCall {
  id?: string;
  name: string;
  arguments: string;
  extraContent?: unknown;
}

/** The marks that open models put around their calls, each with those that may close it. */
export const CALL_MARKS: Record<string, readonly string[]> = {
  '<tool_call>': ['</tool_call>'],
  '<tool_calls>': ['</tool_calls>'],
  '<TOOLCALL>': ['</TOOLCALL>'],
  '<function=': ['</function>'],
  '<function_call>': ['</function_call>'],
  '<function_calls>': ['</function_calls>'],
  '<invoke name=': ['</invoke>'],
  '<minimax:tool_call>': ['</minimax:tool_call>'],
  '<seed:tool_call>': ['</seed:tool_call>'],
  '[TOOL_CALLS]': ['</s>'],
  '[TOOL_REQUEST]': ['[END_TOOL_REQUEST]'],
  '<|python_tag|>': ['<|eom_id|>', '<|eot_id|>'],
  '<|python_start|>': ['<|python_end|>'],
  '<|tool_call|>': ['<|/tool_call|>'],
  '<|tool_call>': ['<tool_call|>'],
  '<|tool_call_start|>': ['<|tool_call_end|>'],
  '<|tool_calls_section_begin|>': ['<|tool_calls_section_end|>'],
  '<｜tool▁calls▁begin｜>': ['<｜tool▁calls▁end｜>'],
  '<｜DSML｜function_calls>': ['</｜DSML｜function_calls>'],
  '<|channel|>commentary to=': ['<|call|>'],
};

/** What stands before each call's JSON arguments, where the name is outside them: Mistral, Llama, Kimi, DeepSeek, Harmony. */
const NAME_BEFORE_JSON =
  /(?:\[TOOL_CALLS\]|<function=|<\|tool_call_begin\|>|<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?|commentary to=)\s*(?:functions\.)?([\w.-]+)(?::\d+|\[CALL_ID\]\w+|\[ARGS\]|<[^<>]{1,40}>|```|json|[>\s]){0,12}(?=\{)/g;
/** A call whose arguments are elements: Qwen, MiniMax, DeepSeek and GLM. */
const ELEMENT_CALL =
  /<function=([^<>]{1,80})>|<(?:｜DSML｜)?invoke name="([^"]{1,80})">|^<tool_call>\s*([\w.-]+)\s*(?=<|$)/g;
const ELEMENT_ARGUMENT =
  /(?:<parameter=([^<>]{1,80})>|<(?:｜DSML｜)?parameter name="([^"]{1,80})"[^<>]*>|<arg_key>([^<>]{1,80})<\/arg_key>\s*<arg_value>)\n?(.*?)\n?(?:<\/(?:(?:｜DSML｜)?parameter|arg_value)>|(?=<parameter=|<\/function>|$))/gs;
const ELEMENT_END = /<\/(?:function|(?:｜DSML｜)?invoke|tool_call)>/;
const PYTHON_TOKEN =
  /"""[\s\S]*?"""|(?<!\\)"(?:[^"\\]|\\.)*"|(?<!\\)'(?:[^'\\]|\\.)*'|-?\d[\d.e+-]*|[\w.]+(?:\s*[(=])?|\S/gs;
/** Gemma's strings stand between two marks, with nothing escaped, and its keys are bare. */
const GEMMA_TOKEN = /<\|"\|>(.*?)<\|"\|>|(?<!\\)"(?:[^"\\]|\\.)*"|(?=[\w$.-])(?<=[{,]\s*)([\w$.-]+)(?=\s*:)/gs;
const PYTHON_WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null', ')': '}}' };

export function parseJsonObject(text: string): JsonObject | undefined {
  const value = jsonIn(text);
  return isJsonObject(value) ? value : undefined;
}

export const argumentsText = (value: unknown): string =>
  typeof value === 'string' ? value : value ? JSON.stringify(value) : '';

/** Where the JSON value that starts `text` ends, and the brackets that it still lacks if it does not. */
function scanBrackets(text: string): { end: number; lacking: string } {
  const closers: string[] = [];
  for (const { 0: piece, index } of text.matchAll(/"(?:[^"\\]|\\.)*"?|[{}[\]]/gs)) {
    if (piece === '{' || piece === '[') closers.push(piece === '{' ? '}' : ']');
    else if ((piece === '}' || piece === ']') && closers.pop() && closers.length === 0) {
      return { end: index + 1, lacking: '' };
    }
  }
  return { end: text.length, lacking: closers.reverse().join('') };
}

/** Small models miscount the brackets at the very end of a call, where the count decides nothing. */
function withRightEnding(text: string): string {
  const start = text.slice(0, text.split('').findLastIndex((character) => !/[\s}\]]/.test(character)) + 1);
  return text.includes('}', start.length) ? start + scanBrackets(start).lacking : text;
}

function toCall(value: unknown): WrittenCall | undefined {
  if (!isJsonObject(value)) return undefined;
  if (isJsonObject(value.function)) return toCall(value.function);
  const { name, type: _type, id: _id, ...rest } = value;
  // With a description, this is a tool's declaration being quoted.
  if (typeof name !== 'string' || 'description' in rest) return undefined;
  return { name, arguments: argumentsText(rest.arguments ?? rest.parameters ?? rest) };
}

/** Calls or lists of them, one after another and nothing else. */
function jsonCalls(text: string): WrittenCall[] | undefined {
  const calls: (WrittenCall | undefined)[] = [];
  for (let rest = text.trim(); rest !== ''; ) {
    const { end } = scanBrackets(rest);
    const value = jsonIn(rest.slice(0, end));
    const listed = isJsonObject(value) && Array.isArray(value.tool_calls) ? value.tool_calls : value;
    calls.push(...[listed].flat().map(toCall));
    rest = rest.slice(end).replace(/^[\s;,]+/, '');
  }
  return calls.length > 0 && calls.every((call) => call !== undefined) ? calls : undefined;
}

function pythonTokenAsJson(token: string): string {
  if (token.startsWith('"""')) return JSON.stringify(token.slice(3, -3));
  if (/^["']./s.test(token)) {
    const respell = (piece: string): string =>
      piece === "\\'" ? "'" : piece.length > 1 ? piece : JSON.stringify(piece).slice(1, -1);
    return `"${token.slice(1, -1).replace(/\\.|["\n\t]/gs, respell)}"`;
  }
  const name = JSON.stringify(token.slice(0, -1).trim());
  if (token.length > 1 && token.endsWith('(')) return `{"name":${name},"arguments":{`;
  if (token.length > 1 && token.endsWith('=')) return `${name}:`;
  return Object.hasOwn(PYTHON_WORDS, token) ? (PYTHON_WORDS[token] ?? token) : token;
}

/** `[read(id=1), write(note='x')]`, which differs from JSON token by token. */
function pythonCalls(text: string): WrittenCall[] | undefined {
  return jsonCalls((text.match(PYTHON_TOKEN) ?? []).map(pythonTokenAsJson).join(''));
}

/** Calls with no marks around them, in JSON or Python, perhaps in a code fence. */
export function parseBareCalls(text: string): WrittenCall[] | undefined {
  const bare = text.trim().replace(/^```(json)?|^functools|```$/g, '');
  return jsonCalls(bare) ?? pythonCalls(bare);
}

/** `call:read{id:1,note:<|"|>x<|"|>}` */
function gemmaCall(body: string): WrittenCall | undefined {
  const [, name, written = ''] = /^\s*call:([\w.-]+)\s*(\{.*)$/s.exec(body) ?? [];
  const asJson = (token: string, text?: string, key?: string): string =>
    (text ?? key) === undefined ? token : JSON.stringify(text ?? key);
  return name === undefined ? undefined : { name, arguments: written.trim().replace(GEMMA_TOKEN, asJson) };
}

function namedJsonCalls(text: string): WrittenCall[] {
  const calls: WrittenCall[] = [];
  let taken = 0;
  for (const { 0: lead, 1: name = '', index } of text.matchAll(NAME_BEFORE_JSON)) {
    // A mark inside another call's arguments is their text.
    if (index < taken) continue;
    const rest = text.slice(index + lead.length);
    const { end } = scanBrackets(rest);
    calls.push({ name, arguments: rest.slice(0, end) });
    taken = index + lead.length + end;
  }
  return calls;
}

/** An element holds only text, so the tool's schema says whether `5` is a number. */
function typedArgument(text: string, name: string, tool: ToolDeclaration | undefined): unknown {
  const schema = isJsonObject(tool?.parameters.properties) ? tool.parameters.properties[name] : undefined;
  const value = isJsonObject(schema) && schema.type === 'string' ? undefined : jsonIn(text);
  const isRounded = typeof value === 'number' && String(value) !== text.trim();
  return value === undefined || isRounded ? text : value;
}

function elementCalls(text: string, tools: readonly ToolDeclaration[]): WrittenCall[] {
  const heads = [...text.matchAll(ELEMENT_CALL)];
  return heads.map((head, at) => {
    const name = head[1] ?? head[2] ?? head[3] ?? '';
    const body = text.slice(head.index + head[0].length, heads[at + 1]?.index);
    // With no end, its last value may have been cut.
    if (!ELEMENT_END.test(body)) return { name, arguments: text };
    const tool = tools.find((one) => one.name === name);
    const pairs = [...body.matchAll(ELEMENT_ARGUMENT)].map(([, first, second, third, value = '']) => {
      const key = first ?? second ?? third ?? '';
      return [key, typedArgument(value, key, tool)];
    });
    return { name, arguments: JSON.stringify(Object.fromEntries(pairs)) };
  });
}

export interface MarkedText {
  opening: string;
  body: string;
  /** Empty when it never came. The call may then have been cut, and is not mended. */
  closing: string;
}

/** The calls between two marks. A broken one is kept as it is, so that the model hears what was wrong. */
export function parseMarkedCalls(
  { opening, body, closing }: MarkedText,
  tools: readonly ToolDeclaration[],
): WrittenCall[] | undefined {
  const gemma = gemmaCall(body);
  if (gemma) return [gemma];
  const bare = parseBareCalls(body) ?? (closing ? jsonCalls(withRightEnding(body)) : undefined);
  if (bare) return bare;
  const broken = /^[\s[]*\{.*?"name"\s*:\s*"([^"]*)"/s.exec(body)?.[1];
  if (broken !== undefined) return [{ name: broken, arguments: body.trim() }];
  const whole = opening + body + closing;
  const named = namedJsonCalls(whole);
  const calls = named.length > 0 ? named : elementCalls(whole, tools);
  // Prose can hold a mark and then a word, so there the name has to be a tool's.
  const isCall =
    /<(?:function=|arg_key)/.test(whole) || calls.some(({ name }) => tools.some((one) => one.name === name));
  return calls.length > 0 && isCall ? calls : undefined;
}
