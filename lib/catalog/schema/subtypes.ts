import { isJsonObject, type JsonObject, listAt, objectAt, ownField, textAt } from '../../domain/json.ts';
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
export class Subtypes {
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
