import { Failure } from '../domain/failure.ts';
import { type JsonObject, listAt, objectAt } from '../domain/json.ts';
import { fitsTokens } from '../domain/tokens.ts';
import { unknownKey } from './arguments/check-value.ts';
import type { OperationSummary } from './operation.ts';
import { type Detail, Signature, type Use } from './schema/signature.ts';
import { fieldsOf, type Shape, shapeOf, variantsOf } from './schema.ts';
import { brief } from './words.ts';

/** An operation as its connection lays it out for the model. */
export interface Outline {
  operation: OperationSummary;
  /** What the schemas' references resolve against. */
  document: JsonObject;
  /** Its arguments and its `response` as schemas, under the names that the call tools and `part` use. */
  sections: Map<string, JsonObject>;
  labelOf?(section: string): string;
  use: Use;
  /** What it is about. A body field of such a name is written out further. */
  resources: string[];
  warning?: string;
  notes?: string[];
}

const MAX_WRAPPERS = 8;

/** What a list or a map holds: a part's name passes straight through them. */
function contentOf(document: JsonObject, outer: Shape): Shape {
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
function findPart({ document, sections }: Outline, part: string): { at: string; schema: JsonObject } {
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
const start = (at: string) => ({ at, depth: 0, within: [] });

function foldHint(folds: string[]): string[] {
  const examples = [...new Set(folds)].slice(0, 2).map((at) => JSON.stringify(at.slice(0, 120)));
  return folds.length > 0 ? [`To expand a "…", describe again with part, such as ${examples.join(' or ')}.`] : [];
}

function heading({ operation, warning = '' }: Outline, prose: number): string[] {
  const { route, summary, description, access, deprecated } = operation;
  const title = brief(summary, 160);
  const about = brief(description, prose);
  return [
    brief(route, 300) + (title && `: ${title}`),
    about.replace(/\.$/, '').toLowerCase() === title.replace(/\.$/, '').toLowerCase() ? '' : about,
    `${deprecated ? 'Deprecated. ' : ''}Use ${access === 'read' ? 'call_read_operation' : 'call_write_operation'}.`,
    warning,
  ].filter(Boolean);
}

function overview(outline: Outline, level: Level): string {
  const { document, sections, labelOf, use, notes = [] } = outline;
  const resources = outline.resources.map((resource) => `body.${resource}.`);
  const focus = (at: string) => (resources.some((resource) => `${at}.`.startsWith(resource)) ? level.focus : 0);
  const request = new Signature(document, level, use, focus);
  const resultDetail = { depth: level.resultDepth, notes: 0, fields: 40, choices: Math.min(level.choices, 12) };
  const result = new Signature(document, resultDetail, 'result');
  const lines = [...sections].map(([at, schema]) => {
    const type = (at === 'response' ? result : request).type(shapeOf(document, schema), start(at));
    return `${labelOf?.(at) ?? at}: ${type}`;
  });
  const hint = foldHint([...request.folds, ...result.folds]);
  return [...heading(outline, level.prose), ...lines, ...notes, ...hint].join('\n');
}

/** A shape with only some of its variants, choices or fields. */
function sliced(shape: Shape, from: number, to?: number): Shape {
  if (shape.variants.length > 0) return { ...shape, variants: shape.variants.slice(from, to) };
  if (!shape.keywords.enum) return { ...shape, properties: new Map([...shape.properties].slice(from, to)) };
  return { ...shape, keywords: { ...shape.keywords, enum: listAt(shape.keywords.enum).slice(from, to) } };
}

/** `body.state` gives that field. `body.state@40` goes on from its fortieth entry. */
function describePart(outline: Outline, part: string): string {
  const { document, use } = outline;
  const [, name = '', offset = '0'] = /^(.*?)(?:@(\d+))?$/s.exec(part.slice(0, MAX_PART)) ?? [];
  const { at, schema } = findPart(outline, name);
  const whole = shapeOf(document, schema);
  const content = contentOf(document, whole);
  const total = content.variants.length || listAt(content.keywords.enum).length || content.properties.size;
  const from = Number(offset);
  const write = (shape: Shape, detail: Detail, ending: string[] = []) => {
    const signature = new Signature(document, detail, at.startsWith('response') ? 'result' : use);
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
export function describeOutline(outline: Outline, part = ''): string {
  if (part.trim() !== '') return describePart(outline, part.trim());
  let text = '';
  for (const level of LEVELS) {
    text = overview(outline, level);
    if (fits(text)) break;
  }
  return text;
}
