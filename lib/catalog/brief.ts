import type { JsonObject } from '../domain/json.ts';
import { acceptedBody, type Catalog, type Operation } from '../openapi/operation.ts';
import { presetOf, settableHeaders } from '../openapi/request/headers.ts';
import { clip } from './results/fields.ts';
import { shapeOf } from './schema.ts';

const MAX_LENGTH = 160;

/** What the document says that an operation does. Many generators write no summary, only a description. */
export function sentenceOf({ operations }: Catalog, { summary, description, method }: Operation): string | undefined {
  if (summary || !description) return summary || undefined;
  // Words that a GET and a DELETE share are about the resource, and say nothing of the act.
  if (operations.some((other) => other.method !== method && other.description === description)) return undefined;
  const [first = ''] = description.trim().split(/(?<=[.!?])\s+(?=[A-Z])|\n\s*\n/);
  return clip(first.replace(/\s+/g, ' '), MAX_LENGTH);
}

/** Text from the document as one line: whole sentences where they fit, and no markup. */
export function brief(text: unknown, limit: number): string {
  if (typeof text !== 'string' || limit === 0) return '';
  const line = text
    .replace(/\[([^\][]*)\]\([^()]*\)/g, '$1')
    .replace(/<\/?(?:p|br|a|b|i|code|ul|li)\b[^<>]*>|\*\*|`/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (line.length <= limit) return line;
  const end = line.lastIndexOf('. ', limit - 1);
  return end > limit / 4 ? line.slice(0, end + 1) : `${line.slice(0, limit).replace(/ \S*$/, '').toWellFormed()}…`;
}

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
