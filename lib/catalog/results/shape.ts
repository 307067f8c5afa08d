import { type JSONValue, search } from '@jmespath-community/jmespath';
import type { CallArguments, Operation } from '../operation.ts';

export interface ShapeOptions {
  operation: Operation;
  call: CallArguments;
  /** The model's JMESPath. It runs on the whole response. */
  select?: string;
  /** The profile's useful fields, most useful first. A dot reaches into an object. */
  fields?: readonly string[];
  /** The profile's JMESPath that turns the response into log lines. */
  log?: string;
}

const MAX_LENGTH = 6000;

/** A bounded text for the model that says what was cut. */
export function shapeResult(data: unknown, { select, log }: ShapeOptions): string {
  const expression = select ?? log;
  const text = JSON.stringify(expression ? search(data as JSONValue, expression) : data) ?? '';
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}\n[Cut. Narrow it with select.]` : text;
}
