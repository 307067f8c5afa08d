import { type JSONValue, search } from '@jmespath-community/jmespath';
import { Failure, toProblem } from '../../domain/failure.ts';
import { isJsonObject } from '../../domain/json.ts';
import { listNames } from './fields.ts';
import { findList } from './find-list.ts';

export const QUOTING = "Strings go in 'single quotes', and numbers and booleans in `backticks`.";

/** What a model needs in order to write an expression that fits this response. */
export function outline(data: unknown): string {
  const list = findList(data);
  if (!list) {
    return isJsonObject(data)
      ? `The response is an object with: ${listNames(Object.keys(data))}.`
      : `The response is a ${typeof data}; @ selects it.`;
  }
  const [first] = list.items;
  const where = `The response ${list.path ? `has a list of ${list.items.length} at ${list.path}` : `is a list of ${list.items.length}`}`;
  if (!isJsonObject(first)) return `${where}.`;
  const keys = Object.keys(first);
  return `${where}, each with: ${listNames(keys, 40)}. Example: ${list.path}[?${keys[0]}=='x'].{a: ${keys.at(-1)}}`;
}

/** Runs JMESPath on the whole response. Throws a `bad_input` failure that lets the model fix its expression. */
export function applySelect(data: unknown, expression: string): unknown {
  try {
    return search((data ?? null) as JSONValue, expression);
  } catch (error) {
    const reason = toProblem(error).message.slice(0, 200);
    throw new Failure('bad_input', `select is not JMESPath that fits: ${reason}\n${QUOTING} ${outline(data)}`);
  }
}
