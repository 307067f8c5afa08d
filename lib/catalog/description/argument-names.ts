import type { JsonObject } from '../../domain/json.ts';
import { acceptedBody, type Operation } from '../operation.ts';
import { presetOf, settableHeaders } from '../request/headers.ts';
import { shapeOf } from '../schema.ts';
import { brief } from './brief.ts';

const MAX_NAMES = 8;
const NAME_LENGTH = 40;

interface Argument {
  name: string;
  required?: boolean;
}

function group(label: string, all: Argument[], hasMore = all.length > MAX_NAMES): string {
  const names = all
    .toSorted((one, other) => Number(other.required ?? false) - Number(one.required ?? false))
    .slice(0, MAX_NAMES)
    .map(({ name, required }) => brief(name, NAME_LENGTH) + (required ? '' : '?'));
  return all.length === 0 ? '' : `; ${label} {${names.join(', ')}${hasMore ? ', …' : ''}}`;
}

/** `; query {limit?}; body {name, notes?}`: enough to make a simple call without its description. */
export function argumentNames(document: JsonObject, operation: Operation): string {
  const { properties, required, variants } = shapeOf(document, acceptedBody(operation)?.schema ?? {});
  const fields = [...properties]
    .filter(([, schema]) => !shapeOf(document, schema).keywords.readOnly)
    .map(([name]) => ({ name, required: required.has(name) }));
  const headers = settableHeaders(document, operation).filter(
    (one) => one.required && presetOf(document, one) === undefined,
  );
  return (
    group(
      'query',
      operation.parameters.filter((one) => one.in === 'query'),
    ) +
    group('header', headers) +
    group('body', fields, fields.length > MAX_NAMES || variants.length > 0)
  );
}
