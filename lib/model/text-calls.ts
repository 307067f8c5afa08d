import { isJsonObject, type JsonObject } from '../domain/json.ts';

/** A tool call as a server or a model wrote it. */
export interface WrittenCall {
  id?: string;
  name: string;
  arguments: string;
  extraContent?: unknown;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function parseJsonObject(text: string): JsonObject | undefined {
  const value = parseJson(text);
  return isJsonObject(value) ? value : undefined;
}

export const argumentsText = (value: unknown): string =>
  typeof value === 'string' ? value : value ? JSON.stringify(value) : '';

function toCall(value: unknown): WrittenCall | undefined {
  if (!isJsonObject(value)) return undefined;
  if (isJsonObject(value.function)) return toCall(value.function);
  const { name, type: _type, id: _id, ...rest } = value;
  // With a description, this is a tool's declaration being quoted.
  if (typeof name !== 'string' || 'description' in rest) return undefined;
  return { name, arguments: argumentsText(rest.arguments ?? rest.parameters ?? rest) };
}

/** One call or a list of them, perhaps in a code fence. */
export function parseJsonCalls(text: string): WrittenCall[] | undefined {
  const value = parseJson(text.trim().replace(/^```(json)?|```$/g, ''));
  const calls = [value].flat().map(toCall);
  return calls.length > 0 && calls.every((call) => call !== undefined) ? calls : undefined;
}

/** Small models miscount the brackets at the very end of a call, where the count decides nothing. */
function withRightEnding(text: string): string {
  const start = text.slice(0, text.split('').findLastIndex((character) => !/[\s}\]]/.test(character)) + 1);
  if (!text.includes('}', start.length)) return text;
  const closers: string[] = [];
  for (const [piece] of start.matchAll(/"(?:[^"\\]|\\.)*"?|[{}[\]]/gs)) {
    if (piece === '{' || piece === '[') closers.push(piece === '{' ? '}' : ']');
    else if (piece === '}' || piece === ']') closers.pop();
  }
  return start + closers.reverse().join('');
}

/**
 * What stood after a `<tool_call>` tag. A broken call is kept as it is, so that the model hears what was wrong.
 * Without its closing tag it may have been cut, and is not mended.
 */
export function parseTaggedCalls(text: string, isClosed: boolean): WrittenCall[] | undefined {
  const calls = parseJsonCalls(text) ?? (isClosed ? parseJsonCalls(withRightEnding(text)) : undefined);
  if (calls) return calls;
  const xmlName = /^\s*<function=([^>]+)>/.exec(text)?.[1];
  if (xmlName) {
    const pairs = [...text.matchAll(/<parameter=([^>]+)>\n?(.*?)\n?<\/parameter>/gs)].map(([, key, value]) => [
      key,
      value,
    ]);
    return [
      { name: xmlName, arguments: text.includes('</function>') ? JSON.stringify(Object.fromEntries(pairs)) : text },
    ];
  }
  const name = /^[\s[]*\{.*?"name"\s*:\s*"([^"]*)"/s.exec(text)?.[1];
  return name === undefined ? undefined : [{ name, arguments: text.trim() }];
}
