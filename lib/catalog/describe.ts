import { Failure } from '../domain/failure.ts';
import { type JsonObject, listAt, objectAt } from '../domain/json.ts';
import { fitsTokens } from '../domain/tokens.ts';
import { isJsonType, isMergePatch } from '../openapi/media-type.ts';
import { acceptedBody, type Catalog, type Operation, type Parameter } from '../openapi/operation.ts';
import { presetOf, whyWithheld } from '../openapi/request/headers.ts';
import { unknownKey } from './arguments/check-value.ts';
import { brief } from './brief.ts';
import { type Detail, Signature, type Use } from './schema/signature.ts';
import { fieldsOf, type Shape, shapeOf, variantsOf } from './schema.ts';

const MAX_NAMES = 4;
/** The same data in another notation, which would tell nothing new. */
const NOTATION = /json|xml|yaml|html|protobuf|cbor|plain|form-urlencoded|\*/;

function note(before: string, names: readonly string[], after = '.'): string[] {
  const shown = names.slice(0, MAX_NAMES).map((name) => brief(name, 60));
  return names.length > 0 ? [`${before}${shown.join(', ')}${names.length > MAX_NAMES ? ', …' : ''}${after}`] : [];
}

/** What a call does that its types do not show, and what the document offers that a call cannot use. */
export function notesOn(document: JsonObject, operation: Operation): string[] {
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

const MAX_WRAPPERS = 8;

/** It changes no answer, and some documents repeat it on every operation. */
const isTracing = ({ name, in: place, required }: Parameter): boolean =>
  place === 'header' && !required && /(request|trace|correlation)-?id$|^traceparent$/i.test(name);

/** The operation's arguments and result as schemas, under the names that the call tools and `part` use. */
export function sectionsOf(document: JsonObject, operation: Operation): Map<string, JsonObject> {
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

/** What a list or a map holds: a part's name passes straight through them. */
export function contentOf(document: JsonObject, outer: Shape): Shape {
  let shape = outer;
  for (let wrappers = 0; wrappers < MAX_WRAPPERS && shape.properties.size === 0; wrappers++) {
    const inner = shape.keywords.items ?? shape.keywords.additionalProperties;
    if (typeof inner !== 'object') break;
    shape = shapeOf(document, objectAt(inner));
  }
  return shape;
}

/** Names may hold dots, so the longest one that starts the path is taken. */
function firstStep(fields: Map<string, JsonObject>, path: string): [string, JsonObject] | undefined {
  const fitting = [...fields].filter(([name]) => `${path}.`.startsWith(`${name}.`));
  return fitting.sort(([a], [b]) => b.length - a.length)[0];
}

function fieldsWithin(document: JsonObject, schema: JsonObject): Map<string, JsonObject> {
  const content = contentOf(document, shapeOf(document, schema));
  const shapes = [...variantsOf(document, content).map((variant) => contentOf(document, variant)), content];
  return new Map(shapes.flatMap((shape) => [...fieldsOf(document, shape)]));
}

/** The schema at a dotted path such as `body.filter.state`. The section's name may be left out. */
export function findPart(document: JsonObject, operation: Operation, part: string): { at: string; schema: JsonObject } {
  const sections = sectionsOf(document, operation);
  const written = part.replace(/\[\d*\](?=\.|$)/g, '').replace(/^(?=(path|query|header)(\.|$))/, 'parameters.');
  const holder = firstStep(sections, written)
    ? undefined
    : [...sections].find(([, schema]) => firstStep(fieldsWithin(document, schema), part));
  let rest = holder ? `${holder[0]}.${part}` : written;
  let found = { at: '', schema: {} };
  for (let fields = sections; rest !== ''; fields = fieldsWithin(document, found.schema)) {
    const step = firstStep(fields, rest) ?? firstStep(fields, `${rest}[]`);
    if (!step) throw new Failure('bad_input', unknownKey(found.at || 'part', rest, [...fields.keys()]));
    found = { at: found.at ? `${found.at}.${step[0]}` : step[0], schema: step[1] };
    rest = rest.slice(step[0].length + 1);
  }
  return found;
}

/** Short of 1,000, because the count is an estimate. */
const BUDGET = 850;
const MAX_PART = 500;

interface Level extends Detail {
  /** Characters of the operation's description. */
  prose: number;
  resultDepth: number;
  /** Extra levels under a body field that is named after the path's own resource. */
  focus: number;
}

/** The first that fits is used. What a call needs goes last. */
const LEVELS: Level[] = [
  { depth: 4, notes: 160, fields: 60, choices: 40, prose: 600, resultDepth: 2, focus: 0 },
  { depth: 3, notes: 100, fields: 60, choices: 24, prose: 400, resultDepth: 2, focus: 0 },
  { depth: 2, notes: 100, fields: 60, choices: 24, prose: 400, resultDepth: 1, focus: 2 },
  { depth: 1, notes: 80, fields: 60, choices: 20, prose: 300, resultDepth: 1, focus: 3 },
  { depth: 1, notes: 0, fields: 60, choices: 20, prose: 300, resultDepth: 1, focus: 3 },
  { depth: 1, notes: 0, fields: 60, choices: 20, prose: 200, resultDepth: 0, focus: 3 },
  { depth: 1, notes: 0, fields: 60, choices: 20, prose: 200, resultDepth: 0, focus: 1 },
  { depth: 1, notes: 0, fields: 40, choices: 12, prose: 200, resultDepth: 0, focus: 0 },
  { depth: 1, notes: 0, fields: 24, choices: 12, prose: 200, resultDepth: 0, focus: 0 },
  { depth: 1, notes: 0, fields: 10, choices: 6, prose: 100, resultDepth: 0, focus: 0 },
  { depth: 0, notes: 0, fields: 1, choices: 1, prose: 0, resultDepth: 0, focus: 0 },
];

const fits = (text: string) => fitsTokens(text, BUDGET);
const useOf = ({ method }: Operation): Use => (method === 'PATCH' || method === 'PUT' ? 'change' : 'request');
const start = (at: string) => ({ at, depth: 0, within: [] });

function foldHint(folds: string[]): string[] {
  const examples = [...new Set(folds)].slice(0, 2).map((at) => JSON.stringify(at.slice(0, 120)));
  return folds.length > 0 ? [`To expand a "…", describe again with part, such as ${examples.join(' or ')}.`] : [];
}

function heading({ route, summary, description, access, deprecated, unresolved }: Operation, prose: number): string[] {
  const title = brief(summary, 160);
  const about = brief(description, prose);
  return [
    brief(route, 300) + (title && `: ${title}`),
    about.replace(/\.$/, '').toLowerCase() === title.replace(/\.$/, '').toLowerCase() ? '' : about,
    `${deprecated ? 'Deprecated. ' : ''}Use ${access === 'read' ? 'call_read_operation' : 'call_write_operation'}.`,
    unresolved ? `Only its route is known: the document's reference ${brief(unresolved, 120)} is missing.` : '',
  ].filter(Boolean);
}

function sectionLabel(operation: Operation, at: string): string {
  const body = acceptedBody(operation);
  const mediaType = (at === 'body' ? body : at === 'response' ? operation.response : undefined)?.mediaType;
  const isPlain = !mediaType || mediaType.includes('*') || (isJsonType(mediaType) && !mediaType.includes('patch'));
  return `${at}${at === 'body' && !body?.required ? '?' : ''}${isPlain ? '' : ` (${brief(mediaType, 60)})`}`;
}

function overview(document: JsonObject, operation: Operation, level: Level): string {
  const resources = operation.path.split('/').map((segment) => `body.${segment}.`);
  const focus = (at: string) => (resources.some((resource) => `${at}.`.startsWith(resource)) ? level.focus : 0);
  const request = new Signature(document, level, useOf(operation), focus);
  const resultDetail = { depth: level.resultDepth, notes: 0, fields: 40, choices: Math.min(level.choices, 12) };
  const result = new Signature(document, resultDetail, 'result');
  const lines = [...sectionsOf(document, operation)].map(([at, schema]) => {
    const type = (at === 'response' ? result : request).type(shapeOf(document, schema), start(at));
    return `${sectionLabel(operation, at)}: ${type}`;
  });
  const hint = foldHint([...request.folds, ...result.folds]);
  return [...heading(operation, level.prose), ...lines, ...notesOn(document, operation), ...hint].join('\n');
}

/** A shape with only some of its variants, choices or fields. */
function sliced(shape: Shape, from: number, to?: number): Shape {
  if (shape.variants.length > 0) return { ...shape, variants: shape.variants.slice(from, to) };
  if (!shape.keywords.enum) return { ...shape, properties: new Map([...shape.properties].slice(from, to)) };
  return { ...shape, keywords: { ...shape.keywords, enum: listAt(shape.keywords.enum).slice(from, to) } };
}

/** `body.state` gives that field. `body.state@40` goes on from its fortieth entry. */
function describePart(document: JsonObject, operation: Operation, part: string): string {
  const [, name = '', offset = '0'] = /^(.*?)(?:@(\d+))?$/s.exec(part.slice(0, MAX_PART)) ?? [];
  const { at, schema } = findPart(document, operation, name);
  const whole = shapeOf(document, schema);
  const content = contentOf(document, whole);
  const total = content.variants.length || listAt(content.keywords.enum).length || content.properties.size;
  const from = Number(offset);
  const write = (shape: Shape, detail: Detail, ending: string[] = []) => {
    const signature = new Signature(document, detail, at.startsWith('response') ? 'result' : useOf(operation));
    const type = signature.type(shape, start(at));
    const about = brief(whole.keywords.description, 300);
    const fallback =
      whole.keywords.default === undefined ? '' : ` = ${brief(JSON.stringify(whole.keywords.default), 80)}`;
    return [`${at}: ${type}${fallback}`, about, ...foldHint(signature.folds), ...ending].filter(Boolean).join('\n');
  };
  if (from > 0 && from >= total) throw new Failure('bad_input', `${at} has only ${total} entries.`);
  for (const level of from === 0 ? LEVELS.slice(0, 5) : []) {
    const text = write(whole, {
      ...level,
      fields: Math.max(total, 60),
      choices: content.keywords.enum ? total : level.choices,
    });
    if (fits(text)) return text;
  }
  for (let count = Math.min(total - from, 200); count > 0; count = Math.floor(count * 0.8)) {
    const to = from + count;
    const next = to < total ? [`Entries ${from + 1} to ${to} of ${total}. For more, part "${at}@${to}".`] : [];
    const choices = content.keywords.enum ? count : 12;
    const text = write(sliced(content, from, to), { depth: 1, notes: 60, fields: Math.max(count, 24), choices }, next);
    if (fits(text)) return text;
  }
  return write(whole, { depth: 1, notes: 0, fields: 3, choices: 3 });
}

/** What the model reads before it calls an operation, in at most 1,000 tokens. `part` expands what was folded. */
export function describeOperation({ document }: Catalog, operation: Operation, part = ''): string {
  if (part.trim() !== '') return describePart(document, operation, part.trim());
  let text = '';
  for (const level of LEVELS) {
    text = overview(document, operation, level);
    if (fits(text)) break;
  }
  return text;
}
