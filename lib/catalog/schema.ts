import { isJsonObject, type JsonObject, listAt, objectAt, ownField, textsAt } from '../domain/json.ts';

export const SCHEMA_PREFIX = '#/components/schemas/';
const MAX_PARTS = 200;

/** A schema with its references and `allOf` merged in, one level deep. */
export interface Shape {
  /** The name under which the document shares it. */
  name?: string;
  /** Empty when any type will do. Never holds `null`: see `nullable`. */
  types: string[];
  nullable: boolean;
  properties: Map<string, JsonObject>;
  required: Set<string>;
  /** The members of `anyOf` or `oneOf`, when there are several. */
  variants: JsonObject[];
  /** The other keywords. The outermost schema wins. */
  keywords: JsonObject;
}

/** What a schema is made of, outermost first. Each part comes once, so that a circle ends. */
function partsOf(document: JsonObject, schema: JsonObject): Set<JsonObject> {
  const parts = new Set([schema]);
  for (const part of parts) {
    if (parts.size > MAX_PARTS) break;
    const target = ownField(objectAt(document.components).schemas, nameIn(part) ?? '');
    const variants = variantsIn(part);
    const members = [target, ...listAt(part.allOf), variants.length === 1 && variants[0]];
    for (const member of members) if (isJsonObject(member)) parts.add(member);
  }
  return parts;
}

const nameIn = ({ $ref }: JsonObject) => (typeof $ref === 'string' ? $ref.slice(SCHEMA_PREFIX.length) : undefined);
const membersIn = (schema: JsonObject) => listAt(schema.oneOf ?? schema.anyOf).map(objectAt);
const variantsIn = (schema: JsonObject) => membersIn(schema).filter(({ type }) => type !== 'null');

export function shapeOf(document: JsonObject, schema: JsonObject): Shape {
  const shape: Shape = {
    types: [],
    nullable: false,
    properties: new Map(),
    required: new Set(),
    variants: [],
    keywords: {},
  };
  for (const part of partsOf(document, schema)) {
    const { $ref, allOf, anyOf, oneOf, type, properties, required, nullable, ...keywords } = part;
    const types = textsAt([type].flat());
    const variants = variantsIn(part);
    shape.name ??= nameIn(part);
    shape.nullable ||= nullable === true || types.includes('null') || variants.length < membersIn(part).length;
    if (shape.types.length === 0) shape.types = types.filter((one) => one !== 'null');
    if (shape.variants.length === 0 && variants.length > 1) shape.variants = variants;
    for (const name of textsAt(required)) shape.required.add(name);
    for (const [name, field] of Object.entries(objectAt(properties))) {
      const earlier = shape.properties.get(name);
      shape.properties.set(name, earlier ? { allOf: [earlier, field] } : objectAt(field));
    }
    shape.keywords = { ...keywords, ...shape.keywords };
  }
  if (shape.types.length === 0 && (shape.properties.size > 0 || shape.keywords.additionalProperties)) {
    shape.types = ['object'];
  }
  if (shape.types.length === 0 && shape.keywords.items) shape.types = ['array'];
  return shape;
}

/** Each variant, with what the schema says beside its `anyOf` or `oneOf`. */
export function variantsOf(document: JsonObject, shape: Shape): Shape[] {
  return shape.variants.map((variant) => {
    const own = shapeOf(document, variant);
    return {
      ...own,
      types: own.types.length > 0 ? own.types : shape.types,
      properties: new Map([...shape.properties, ...own.properties]),
      required: shape.required.union(own.required),
      // A variant that inherits from its own union would offer that union again.
      variants: own.variants.includes(variant) ? [] : own.variants,
      keywords: { ...shape.keywords, ...own.keywords },
    };
  });
}

/** The fields of an object, or of any of its variants. */
export function fieldsOf(document: JsonObject, shape: Shape): Map<string, JsonObject> {
  return new Map([...variantsOf(document, shape), shape].flatMap(({ properties }) => [...properties]));
}

export function isFile(document: JsonObject, schema: JsonObject): boolean {
  const { keywords } = shapeOf(document, schema);
  const { format, contentMediaType } = keywords.items ? shapeOf(document, objectAt(keywords.items)).keywords : keywords;
  return format === 'binary' || contentMediaType === 'application/octet-stream';
}
