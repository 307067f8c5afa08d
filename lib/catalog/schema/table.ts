import { isJsonObject, type JsonObject, listAt, objectAt, ownField, textAt, textsAt } from '../../domain/json.ts';
import { SCHEMA_PREFIX } from '../schema.ts';
import type { References } from './references.ts';

interface Named {
  name: string;
  reference: string;
}

const MAX_SUBTYPES = 200;

const propertyOf = ({ discriminator }: JsonObject): string =>
  textAt(objectAt(discriminator).propertyName ?? discriminator);
const pinned = (property: string, values: unknown[]): JsonObject => ({
  properties: { [property]: { enum: values } },
  required: [property],
});

/** Turns a `discriminator` into what the rest of the catalog knows: a union whose members each fix one field. */
class Subtypes {
  readonly #references: References;
  readonly #prefix: string;
  readonly #named = new Map<JsonObject, Named>();
  readonly #children = new Map<JsonObject, JsonObject[]>();
  readonly #unions = new Map<JsonObject, JsonObject[]>();

  constructor(root: JsonObject, references: References) {
    this.#references = references;
    this.#prefix = root.definitions ? '#/definitions/' : '#/components/schemas/';
    for (const [name, schema] of Object.entries(objectAt(root.definitions ?? objectAt(root.components).schemas))) {
      if (!isJsonObject(schema)) continue;
      this.#named.set(schema, { name, reference: this.#prefix + name.replaceAll('~', '~0').replaceAll('/', '~1') });
    }
    const byReference = new Map([...this.#named].map(([schema, { reference }]) => [reference, schema]));
    for (const schema of this.#named.keys()) {
      for (const member of listAt(schema.allOf)) {
        const parent = byReference.get(textAt(objectAt(member).$ref));
        if (parent) this.#children.set(parent, [...(this.#children.get(parent) ?? []), schema]);
      }
    }
  }

  /** A shared schema that extends another takes that one's own fields, and not the choice among its subtypes. */
  isShared(schema: JsonObject): boolean {
    return this.#named.has(schema);
  }

  /** The members of a `oneOf` or `anyOf`, each with the value that the discriminator's mapping gives it. */
  labelled(union: JsonObject, members: unknown[]): unknown[] {
    const property = propertyOf(union);
    if (!property) return members;
    const mapping = this.#mapping(union);
    return members.map((member) => {
      const values = mapping.filter(([, reference]) => reference === objectAt(member).$ref).map(([value]) => value);
      return values.length > 0 ? { allOf: [member], ...pinned(property, values) } : member;
    });
  }

  /** What a value of this schema may really be. Empty unless it is a parent that lists no members itself. */
  of(parent: JsonObject): JsonObject[] {
    if (!propertyOf(parent) || parent.oneOf || parent.anyOf) return [];
    const members = this.#unions.get(parent) ?? this.#members(parent);
    this.#unions.set(parent, members);
    return members;
  }

  #mapping({ discriminator }: JsonObject): [value: string, reference: string][] {
    return Object.entries(objectAt(objectAt(discriminator).mapping)).map(([value, target]) => [
      value,
      /[#/]|\.(json|ya?ml)$/.test(textAt(target)) ? textAt(target) : this.#prefix + textAt(target),
    ]);
  }

  #members(parent: JsonObject): JsonObject[] {
    const property = propertyOf(parent);
    const choicesIn = (schema: JsonObject): unknown[] =>
      [schema, ...listAt(schema.allOf)].flatMap((part) => {
        const field = this.#references.follow(ownField(objectAt(part).properties, property));
        return field.const === undefined ? listAt(field.enum) : [field.const];
      });
    const kinds = new Map<JsonObject, { reference: string; values: unknown[] }>();
    for (const [value, reference] of this.#mapping(parent)) {
      const target = this.#references.target(reference);
      if (target) kinds.set(target, { reference, values: [...(kinds.get(target)?.values ?? []), value] });
    }
    const allowed = choicesIn(parent);
    const isMapped = kinds.size > 0;
    const family = new Set([parent]);
    for (const schema of family) {
      if (family.size < MAX_SUBTYPES) for (const child of this.#children.get(schema) ?? []) family.add(child);
      const named = this.#named.get(schema);
      if (!named || kinds.has(schema) || schema === parent) continue;
      const label = textAt(schema['x-discriminator-value'] ?? schema['x-ms-discriminator-value']) || named.name;
      const own = choicesIn(schema);
      const alike = allowed.filter((one) => String(one).toLowerCase() === label.toLowerCase());
      // Where the parent lists its values and none is this one's name, any of them may mean it.
      const values = [own, alike, allowed].find((some) => some.length > 0) ?? [label];
      kinds.set(schema, { reference: named.reference, values });
    }
    if (kinds.size === 0) return [];
    const taken = [...kinds.values()].flatMap(({ values }) => values);
    const itself = allowed.length > 0 || isMapped ? allowed : [this.#named.get(parent)?.name ?? []].flat();
    const rest = itself.filter((value) => !taken.includes(value));
    return [
      ...[...kinds].map(([schema, { reference, values }]) => ({
        ...(schema !== parent && { allOf: [{ $ref: reference }] }),
        ...pinned(property, values),
      })),
      ...(rest.length > 0 ? [pinned(property, rest)] : []),
    ];
  }
}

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
