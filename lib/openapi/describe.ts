import { describeOutline, type Outline } from '../catalog/describe.ts';
import { type ArgumentOutline, outlineFields } from '../catalog/operation.ts';
import { clip } from '../catalog/results/fields.ts';
import { shapeOf } from '../catalog/schema.ts';
import { brief } from '../catalog/words.ts';
import type { JsonObject } from '../domain/json.ts';
import { isJsonType, isMergePatch } from './media-type.ts';
import { acceptedBody, type Catalog, type Operation, type Parameter } from './operation.ts';
import { presetOf, settableHeaders, whyWithheld } from './request/headers.ts';

const MAX_NOTED = 4;
/** The same data in another notation, which would tell nothing new. */
const NOTATION = /json|xml|yaml|html|protobuf|cbor|plain|form-urlencoded|\*/;

function note(before: string, names: readonly string[], after = '.'): string[] {
  const shown = names.slice(0, MAX_NOTED).map((name) => brief(name, 60));
  return names.length > 0 ? [`${before}${shown.join(', ')}${names.length > MAX_NOTED ? ', …' : ''}${after}`] : [];
}

/** What a call does that its types do not show, and what the document offers that a call cannot use. */
function notesOn(document: JsonObject, operation: Operation): string[] {
  const {
    parameters,
    method,
    servers = [],
    response,
    produces = [],
    responseHeaders = [],
    unsupported = [],
  } = operation;
  const body = acceptedBody(operation);
  const withheld = parameters.filter((one) => {
    const reason = whyWithheld(document, one);
    // A model that reads of a way to act as someone else tries it.
    return reason === 'credential' || (reason && one.required && !/^(accept|content-type)$/i.test(one.name));
  });
  const encodedHere = parameters.filter(({ slashes }) => slashes && slashes !== 'kept').map(({ name }) => name);
  const otherTypes = [...(body?.otherTypes ?? []), ...produces.filter((type) => type !== response?.mediaType)];
  return [
    ...note('Give ', encodedHere, ' unencoded, slashes and all.'),
    ...(body && isMergePatch(body.mediaType) ? ['Send only what changes. null removes a field.'] : []),
    ...note('Response headers: ', responseHeaders),
    ...note('Served by ', servers.slice(0, 1)),
    ...note(
      'Cannot be set, so only sent if the sign-in has it: ',
      withheld.map((one) => `${one.in} ${one.name}`),
    ),
    ...(operation.body && !body ? [`Its body cannot be sent: a browser sends none with ${method}.`] : []),
    ...note('Not supported: ', [
      ...unsupported,
      ...new Set(otherTypes.filter((type) => !NOTATION.test(type)).map((type) => `the format ${type}`)),
    ]),
  ];
}

/** It changes no answer, and some documents repeat it on every operation. */
const isTracing = ({ name, in: place, required }: Parameter): boolean =>
  place === 'header' && !required && /(request|trace|correlation)-?id$|^traceparent$/i.test(name);

/** The operation's arguments and result as schemas, under the names that the call tools and `part` use. */
function sectionsOf(document: JsonObject, operation: Operation): Map<string, JsonObject> {
  const sections = new Map<string, JsonObject>();
  for (const place of ['path', 'query', 'header']) {
    const parameters = operation.parameters.filter(
      (one) => one.in === place && !whyWithheld(document, one) && !isTracing(one),
    );
    const fields = parameters.map((one) => {
      const { name, schema, description } = one;
      const preset = presetOf(document, one);
      return [
        name,
        { ...schema, ...(description && { description }), ...(preset !== undefined && { default: preset }) },
      ];
    });
    const required = parameters
      .filter((one) => one.required && presetOf(document, one) === undefined)
      .map(({ name }) => name);
    if (fields.length > 0) sections.set(`parameters.${place}`, { properties: Object.fromEntries(fields), required });
  }
  const body = acceptedBody(operation);
  if (body) sections.set('body', body.schema);
  if (operation.response) sections.set('response', operation.response.schema);
  return sections;
}

function sectionLabel(operation: Operation, at: string): string {
  const body = acceptedBody(operation);
  const mediaType = (at === 'body' ? body : at === 'response' ? operation.response : undefined)?.mediaType;
  const isPlain = !mediaType || mediaType.includes('*') || (isJsonType(mediaType) && !mediaType.includes('patch'));
  return `${at}${at === 'body' && !body?.required ? '?' : ''}${isPlain ? '' : ` (${brief(mediaType, 60)})`}`;
}

export function describeOperation({ document }: Catalog, operation: Operation, part?: string): string {
  const { method, path, unresolved } = operation;
  const outline: Outline = {
    document,
    operation,
    sections: sectionsOf(document, operation),
    labelOf: (at) => sectionLabel(operation, at),
    use: method === 'PATCH' || method === 'PUT' ? 'change' : 'request',
    resources: path.split('/'),
    warning: unresolved && `Only its route is known: the document's reference ${brief(unresolved, 120)} is missing.`,
    notes: notesOn(document, operation),
  };
  return describeOutline(outline, part);
}

const MAX_LENGTH = 160;

/** What the document says that an operation does. Many generators write no summary, only a description. */
export function sentenceOf({ operations }: Catalog, { summary, description, method }: Operation): string | undefined {
  if (summary || !description) return summary || undefined;
  // Words that a GET and a DELETE share are about the resource, and say nothing of the act.
  if (operations.some((other) => other.method !== method && other.description === description)) return undefined;
  const [first = ''] = description.trim().split(/(?<=[.!?])\s+(?=[A-Z])|\n\s*\n/);
  return clip(first.replace(/\s+/g, ' '), MAX_LENGTH);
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

/** An operation's arguments in one flat list. A body with no fields of its own is the one argument `body`. */
export function outlineArguments(document: JsonObject, operation: Operation): ArgumentOutline[] {
  const all = [...sectionsOf(document, operation)].flatMap(([at, schema]): ArgumentOutline[] => {
    if (at === 'response') return [];
    const { properties, types } = shapeOf(document, schema);
    if (properties.size === 0) return [{ name: at, required: operation.body?.required ?? false, types }];
    return outlineFields(document, schema, at.replace('parameters.', '') as ArgumentOutline['place']);
  });
  // A body may repeat an id of the path.
  return all.filter(({ name }, at) => all.findIndex((other) => other.name === name) === at);
}
