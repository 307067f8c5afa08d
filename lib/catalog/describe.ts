import { Failure } from '../domain/failure.ts';
import type { JsonObject } from '../domain/json.ts';
import { fitsTokens } from '../domain/tokens.ts';
import { brief } from './description/brief.ts';
import { notesOn } from './description/notes.ts';
import { contentOf, findPart, sectionsOf } from './description/parts.ts';
import { type Detail, Signature, type Use } from './description/signature.ts';
import { listAt } from './document/fields.ts';
import { isJsonType } from './media-type.ts';
import { acceptedBody, type Catalog, type Operation } from './operation.ts';
import { type Shape, shapeOf } from './schema.ts';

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
