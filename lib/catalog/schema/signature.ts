import { type JsonObject, objectAt } from '../../domain/json.ts';
import { type Shape, shapeOf, variantsOf } from '../schema.ts';
import { brief } from '../words.ts';

/** How much of a schema is written out. */
export interface Detail {
  /** Levels of objects. */
  depth: number;
  /** Characters of each note on the first level. */
  notes: number;
  /** Fields or variants of one object. As many again are given by name. */
  fields: number;
  choices: number;
}

/** Only in a change does `null` differ from leaving a field out. */
export type Use = 'request' | 'change' | 'result';

interface Position {
  /** As `part` names it. */
  at: string;
  depth: number;
  /** The shared schemas that enclose this one. */
  within: (string | undefined)[];
}

/** Past this many types no description fits, so writing more would only cost time. */
const MAX_TYPES = 1500;
const QUIET_FORMATS = /^(u?int\d*|float|double|string|enum)$/;
const bare = (text: string) => text.toLowerCase().replace(/[\W_]/g, '');
const literal = (value: unknown) => brief(JSON.stringify(value), 80);
const fieldName = (name: string) => (/^[\w$.[\]-]{1,80}$/.test(name) ? name : literal(name));

function scalarType(type: string, { format, minimum, maximum, exclusiveMinimum, pattern }: JsonObject): string {
  const low = exclusiveMinimum === undefined ? minimum : `>${exclusiveMinimum}`;
  const isBounded = /integer|number/.test(type) && (low !== undefined || maximum !== undefined);
  if (isBounded) return `${type}<${low ?? ''}..${maximum ?? ''}>`;
  if (type !== 'string') return type;
  if (typeof format === 'string' && !QUIET_FORMATS.test(format)) return `string<${brief(format, 24)}>`;
  return typeof pattern === 'string' && /^[ -~]{1,30}$/.test(pattern) ? `string</${pattern}/>` : type;
}

/** Writes schemas as TypeScript-like types, and remembers where it folded them. */
export class Signature {
  readonly folds: string[] = [];
  readonly #document: JsonObject;
  readonly #detail: Detail;
  readonly #use: Use;
  readonly #opensFurther: (at: string) => number;
  #types = 0;

  /** `opensFurther` gives the extra levels to write out under a field. */
  constructor(document: JsonObject, detail: Detail, use: Use, opensFurther = (_at: string) => 0) {
    this.#document = document;
    this.#detail = detail;
    this.#use = use;
    this.#opensFurther = opensFurther;
  }

  type(shape: Shape, position: Position): string {
    const { name, variants, keywords, types } = shape;
    const { at, within } = position;
    if (++this.#types > MAX_TYPES || within.length > 12 || (name && within.includes(name)))
      return this.#fold(at, '{…}');
    const inner = { ...position, within: [...within, name] };
    if (variants.length > 0) {
      const all = variantsOf(this.#document, shape);
      const shown = all.slice(0, this.#detail.fields).map((variant) => this.type(variant, inner));
      return this.#union([...new Set(shown)], all.length - shown.length, at);
    }
    if (Array.isArray(keywords.enum) && !types.includes('array')) {
      const shown = keywords.enum.slice(0, this.#detail.choices).map(literal);
      return this.#union(shown, keywords.enum.length - shown.length, at);
    }
    const written = types.map((type) => {
      if (type === 'object') return this.#object(shape, inner);
      if (type !== 'array') return scalarType(type, this.#use === 'result' ? { format: keywords.format } : keywords);
      const item = this.type(this.#shape(keywords.items), inner);
      return item.includes('|') && !/^\{((?!\}\|).)*\}$/s.test(item) ? `(${item})[]` : `${item}[]`;
    });
    return written.join('|') || 'any';
  }

  #shape(schema: unknown): Shape {
    return shapeOf(this.#document, objectAt(schema));
  }

  #fold(at: string, text: string): string {
    this.folds.push(at);
    return text;
  }

  #union(members: string[], left: number, at: string): string {
    return members.join('|') + (left > 0 ? this.#fold(at, `|…${left} more`) : '');
  }

  #object({ properties, required, keywords }: Shape, position: Position): string {
    if (properties.size === 0) {
      const values = this.type(this.#shape(keywords.additionalProperties), position);
      return values === 'any' ? 'object' : `Record<string, ${values}>`;
    }
    if (position.depth >= this.#detail.depth + this.#opensFurther(position.at)) return this.#fold(position.at, '{…}');
    const fields = [...properties]
      .map(([name, schema]) => ({ name, shape: this.#shape(schema), isRequired: required.has(name) }))
      .filter(({ shape }) => !shape.keywords[this.#use === 'result' ? 'writeOnly' : 'readOnly']);
    const { fields: limit } = this.#detail;
    // Lookups such as `name__icontains` come by the dozen, and would crowd out the plain filters.
    const rank = ({ name, isRequired, shape }: (typeof fields)[number]) =>
      isRequired ? 0 : shape.keywords.deprecated || /\w__\w/.test(name) ? 2 : 1;
    const ranked = fields.length > limit ? fields.toSorted((a, b) => rank(a) - rank(b)) : fields;
    const lines = ranked.slice(0, limit).map((one) => this.#field(one.name, one.shape, one.isRequired, position));
    const rest = ranked.slice(limit).map(({ name }) => fieldName(name));
    const named = rest.slice(0, limit).join(', ') + (rest.length > limit ? ', …' : '');
    if (rest.length > 0) lines.push([this.#fold(position.at, `…${rest.length} more: ${named}`), '']);
    if (lines.every(([, note]) => !note) && (position.depth > 0 || this.#use === 'result' || lines.length < 4)) {
      return `{${lines.map(([line]) => line).join(', ')}}`;
    }
    return `{\n${lines.map(([line, note]) => ` ${line}${note && ` // ${note}`}\n`).join('')}}`;
  }

  #field(name: string, shape: Shape, isRequired: boolean, { at, depth, within }: Position): [string, string] {
    const type = this.type(shape, { at: `${at}.${name}`, depth: depth + 1, within });
    const { description, default: fallback, deprecated } = shape.keywords;
    const text = depth === 0 ? brief(description, this.#detail.notes) : '';
    const note = [deprecated && depth === 0 && 'Deprecated.', bare(text) !== bare(name) && text]
      .filter(Boolean)
      .join(' ');
    if (this.#use === 'result') return [`${fieldName(name)}: ${type}`, note];
    const orNull =
      shape.nullable && (isRequired || (depth === 0 && this.#use === 'change' && at.startsWith('body'))) ? '|null' : '';
    const hasDefault = fallback !== undefined && fallback !== null;
    return [
      `${fieldName(name)}${isRequired ? '' : '?'}: ${type}${orNull}${hasDefault ? ` = ${literal(fallback)}` : ''}`,
      note,
    ];
  }
}
