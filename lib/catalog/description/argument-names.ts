import type { JsonObject } from '../../domain/json.ts';
import { acceptedBody, type Operation } from '../operation.ts';
import { shapeOf } from '../schema.ts';
import { brief } from './brief.ts';

const MAX_NAMES = 8;
const NAME_LENGTH = 40;

interface Argument {
  name: string;
  required?: boolean;
}

function group(label: string, all: Argument[]): string {
  const names = all
    .toSorted((one, other) => Number(other.required ?? false) - Number(one.required ?? false))
    .slice(0, MAX_NAMES)
    .map(({ name, required }) => brief(name, NAME_LENGTH) + (required ? '' : '?'));
  return all.length === 0 ? '' : `; ${label} {${names.join(', ')}${all.length > MAX_NAMES ? ', …' : ''}}`;
}

/** `; query {limit?}; body {name, notes?}`: enough to make a simple call without its description. */
export function argumentNames(document: JsonObject, operation: Operation): string {
  const { properties, required } = shapeOf(document, acceptedBody(operation)?.schema ?? {});
  const fields = [...properties]
    .filter(([, schema]) => !shapeOf(document, schema).keywords.readOnly)
    .map(([name]) => ({ name, required: required.has(name) }));
  return (
    group(
      'query',
      operation.parameters.filter((one) => one.in === 'query'),
    ) + group('body', fields)
  );
}
