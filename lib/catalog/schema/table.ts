import { isJsonObject, type JsonObject, listAt, objectAt, ownField, textAt, textsAt } from '../../domain/json.ts';
import { SCHEMA_PREFIX } from '../schema.ts';
import type { References } from './references.ts';
import { Subtypes } from './subtypes.ts';

export const MAX_FIELD_DESCRIPTION = 300;
const FLAGS = ['readOnly', 'writeOnly', 'deprecated', 'nullable', 'uniqueItems'];
const TEXTS = ['format', 'pattern', 'contentMediaType'];
const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'];
const SIZES = ['minLength', 'maxLength', 'minItems', 'maxItems'];
const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']);

function scalarKeywords(source: JsonObject): JsonObject {
  const schema: JsonObject = {};
  const types = textsAt([source.type].flat()).filter((type) => TYPES.has(type));
  if (types.length > 0) schema.type = types.length === 1 ? types[0] : types;
  for (const key of FLAGS) if (source[key] === true) schema[key] = true;
  for (const key of TEXTS) if (typeof source[key] === 'string') schema[key] = source[key];
  for (const key of [...BOUNDS, ...SIZES]) {
    // A bound past 2^53 was rounded by parsing, and only ever says "a 64-bit integer".
    if (typeof source[key] === 'number' && Math.abs(source[key]) <= Number.MAX_SAFE_INTEGER) schema[key] = source[key];
  }
  if (source.exclusiveMinimum === true && 'minimum' in schema) schema.exclusiveMinimum = schema.minimum;
  if (source.exclusiveMaximum === true && 'maximum' in schema) schema.exclusiveMaximum = schema.maximum;
  if (source['x-nullable'] === true) schema.nullable = true;
  if (source.type === 'file') Object.assign(schema, { type: 'string', format: 'binary' });
  if (source['x-kubernetes-int-or-string'] === true || source.format === 'int-or-string') {
    schema.type = ['string', 'integer'];
  }
  const choices = source.const === undefined ? listAt(source.enum) : [source.const];
  if (choices.length > 0) schema.enum = choices;
  if (source.default !== undefined) schema.default = source.default;
  const required = textsAt(source.required);
  if (required.length > 0) schema.required = required;
  const description = textAt(source.description, MAX_FIELD_DESCRIPTION);
  if (description) schema.description = description;
  return schema;
}

/** Copies the schemas that operations reach, in one dialect and without the keywords that nothing reads. */
export class SchemaTable {
  readonly #references: References;
  readonly #subtypes: Subtypes;
  readonly #names = new Map<JsonObject, string>();
  readonly #taken = new Set<string>();
  readonly #copies = new Map<JsonObject, JsonObject>();

  constructor(root: JsonObject, references: References) {
    this.#subtypes = new Subtypes(root, references);
    this.#references = references;
  }

  copy(source: unknown): JsonObject {
    if (!isJsonObject(source)) return {};
    const schema = this.#copies.get(source) ?? { ...scalarKeywords(source), ...this.#subschemas(source) };
    this.#copies.set(source, schema);
    return schema;
  }

  /** What the copies' references resolve against. */
  document(): JsonObject {
    return { components: { schemas: this.named() } };
  }

  /** Every referenced schema by name. Copying one may name more, which the loop then reaches without recursion. */
  named(): JsonObject {
    const entries: [string, JsonObject][] = [];
    for (const [source, name] of this.#names) entries.push([name, this.copy(source)]);
    return Object.fromEntries(entries);
  }

  #subschemas(source: JsonObject): JsonObject {
    const schema: JsonObject = typeof source.$ref === 'string' ? this.#reference(source.$ref) : {};
    // The console decides when a condition holds. Here it is enough that the fields which it brings may be sent.
    const branches = [source.then, source.else, ...Object.values(objectAt(source.dependentSchemas))];
    const conditional = branches
      .flatMap((branch) => Object.entries(objectAt(this.#references.follow(branch).properties)))
      .filter(([name]) => ownField(source.properties, name) === undefined);
    const fields = [
      ...Object.entries(objectAt(source.properties)).map(([name, field]) => [name, this.copy(field)]),
      ...conditional.map(([name]) => [name, {}]),
    ];
    if (isJsonObject(source.properties) || fields.length > 0) schema.properties = Object.fromEntries(fields);
    const places = listAt(source.prefixItems ?? source.items);
    if (places.length > 0) schema.items = this.copy({ anyOf: [...places, ...[source.items].filter(isJsonObject)] });
    else if (isJsonObject(source.items)) schema.items = this.copy(source.items);
    const rest = source.additionalProperties ?? Object.values(objectAt(source.patternProperties))[0];
    if (rest !== undefined) schema.additionalProperties = typeof rest === 'boolean' ? rest : this.copy(rest);
    for (const key of ['anyOf', 'oneOf']) {
      const members = this.#subtypes.labelled(source, listAt(source[key]));
      if (members.length > 0) schema[key] = members.map((member) => this.copy(member));
    }
    const parts = listAt(source.allOf);
    const extend = this.#subtypes.isShared(source);
    if (parts.length > 0) schema.allOf = parts.map((part) => (extend ? this.#base(part) : this.copy(part)));
    const parent =
      typeof source.$ref === 'string'
        ? this.#references.target(source.$ref)
        : source.discriminator && !extend && source;
    const kinds = isJsonObject(parent) ? this.#subtypes.of(parent) : [];
    if (kinds.length > 0) {
      schema.oneOf = kinds.map(({ allOf, ...own }) => ({
        ...this.copy(own),
        allOf: listAt(allOf).map((part) => this.#base(part)),
      }));
    }
    return schema;
  }

  /** A schema as one that another extends: without the choice among its subtypes. */
  #base(part: unknown): JsonObject {
    const { $ref } = objectAt(part);
    const target = typeof $ref === 'string' ? this.#references.target($ref) : undefined;
    return target?.discriminator ? this.#reference(String($ref)) : this.copy(part);
  }

  #reference(reference: string): JsonObject {
    const target = this.#references.target(reference);
    if (!target) return { unresolved: reference };
    if (!this.#names.has(target)) {
      const last = reference.slice(reference.lastIndexOf('/') + 1).replace(/[^\w.-]+/g, '_');
      let name = last;
      for (let suffix = this.#taken.size; this.#taken.has(name); suffix++) name = `${last}_${suffix}`;
      this.#taken.add(name);
      this.#names.set(target, name);
    }
    return { $ref: SCHEMA_PREFIX + this.#names.get(target) };
  }
}
