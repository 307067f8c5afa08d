import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { type Shape, shapeOf } from '../schema.ts';
import { phraseOf } from '../words.ts';

export interface Field {
  /** As words. */
  name: string;
  shape: Shape;
  required: boolean;
}

const MAX_ENVELOPE_FIELDS = 5;
const WRAPPER = /^(items|data|results?|value)$/;
const MAX_VISITS = 60;
/** Many operations share a schema, and several rules ask about each. */
const knownFields = new WeakMap<JsonObject, Map<unknown, Field[]>>();

function itemOf(document: JsonObject, shape: Shape): Shape {
  return isJsonObject(shape.keywords.items) ? shapeOf(document, shape.keywords.items) : shape;
}

function ownFields(document: JsonObject, shape: Shape): Field[] {
  return [shape, ...shape.variants.map((variant) => shapeOf(document, variant))].flatMap(({ properties, required }) =>
    [...properties].map(([name, schema]) => ({
      name: phraseOf(name),
      shape: shapeOf(document, schema),
      required: required.has(name),
    })),
  );
}

function readFields(document: JsonObject, schema: JsonObject): Field[] {
  const fields = ownFields(document, itemOf(document, shapeOf(document, schema)));
  const wrapper = fields.length <= MAX_ENVELOPE_FIELDS ? fields.find(({ name }) => WRAPPER.test(name)) : undefined;
  const wrapped = wrapper ? ownFields(document, itemOf(document, wrapper.shape)) : [];
  return wrapped.length > 0 ? wrapped : fields;
}

/** The fields of the thing that a schema describes, or of each thing when it describes a list or an envelope. */
export function payloadFields(document: JsonObject, schema: JsonObject | undefined): readonly Field[] {
  if (!schema) return [];
  const known = knownFields.get(document) ?? new Map();
  knownFields.set(document, known);
  const key = schema.$ref ?? schema;
  if (!known.has(key)) known.set(key, readFields(document, schema));
  return known.get(key);
}

/** The values that a body's `action` fields may take, as in a bulk call that creates, updates or deletes. */
export function actionsIn(document: JsonObject, schema: JsonObject | undefined): string[] {
  const fields = [...payloadFields(document, schema)];
  const actions: string[] = [];
  for (const [visited, { name, shape }] of fields.entries()) {
    if (visited > MAX_VISITS) break;
    if (!/^(action|op|operation|command|cmd)s?$/.test(name)) continue;
    const values = [shape.keywords.enum, shape.keywords.const].flat();
    actions.push(...values.filter((value) => typeof value === 'string').map(phraseOf));
    fields.push(...ownFields(document, itemOf(document, shape)));
  }
  return actions;
}
