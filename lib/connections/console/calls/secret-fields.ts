import { isEmpty, valueAt } from '../../../catalog/results/fields.ts';
import { type Shape, shapeOf } from '../../../catalog/schema.ts';
import { phraseOf } from '../../../catalog/words.ts';
import type { SecretSlot, TypedSecrets } from '../../../domain/effect.ts';
import { type JsonObject, objectAt } from '../../../domain/json.ts';
import { namesSecretVariable, slotsIn, withoutSecretValues, withTyped } from '../../../domain/secret-slots.ts';
import { isSecretName, TYPED_ON_CARD } from '../../../domain/secrets.ts';
import type { Catalog, Operation } from '../../../openapi/operation.ts';
import type { OperationRule } from '../../../profiles/rules.ts';

const MAX_SCHEMAS = 400;
const markedBySchema = new WeakMap<JsonObject, string[]>();
const lastName = (field: string): string => field.slice(field.lastIndexOf('.') + 1);

function marksSecret({ keywords, types }: Shape): boolean {
  const isFlagged = [keywords['x-secret'], keywords['x-sensitive']].includes(true);
  return isFlagged || keywords.format === 'password' || (keywords.writeOnly === true && types.includes('string'));
}

/** The names of the fields, at any depth, that a schema marks as secret. */
function markedNames({ document }: Catalog, root: JsonObject | undefined): string[] {
  if (!root) return [];
  const known = markedBySchema.get(root);
  if (known) return known;
  const names: string[] = [];
  markedBySchema.set(root, names);
  const schemas = new Set([root]);
  const seen = new Set<string>();
  for (const schema of schemas) {
    const { name, properties, variants, keywords } = shapeOf(document, schema);
    if (name !== undefined && seen.has(name)) continue;
    if (name !== undefined) seen.add(name);
    for (const [field, inner] of properties) if (marksSecret(shapeOf(document, inner))) names.push(field);
    if (seen.size > MAX_SCHEMAS || schemas.size > MAX_SCHEMAS * 50) break;
    for (const inner of [...properties.values(), ...variants]) schemas.add(inner);
    for (const inner of [keywords.items, keywords.additionalProperties]) if (inner) schemas.add(objectAt(inner));
  }
  return names;
}

/** Field names that hold a secret in this operation's body or result. */
export function secretNames(catalog: Catalog, operation: Operation, rule: OperationRule): string[] {
  const isSecretStore = /\b(secrets?|credentials?)\b/.test(phraseOf(operation.path));
  return [
    ...(rule.secretFields ?? []).map(lastName),
    ...(isSecretStore ? ['value'] : []),
    ...markedNames(catalog, operation.body?.schema),
    ...markedNames(catalog, operation.response?.schema),
  ];
}

/** The secret fields that a card offers even when the call leaves them out. */
export function declaredSlots(
  catalog: Catalog,
  operation: Operation,
  rule: OperationRule,
  given: unknown,
): SecretSlot[] {
  const { properties, required } = shapeOf(catalog.document, operation.body?.schema ?? {});
  const names = secretNames(catalog, operation, { secretFields: [] });
  const inSchema = [...properties]
    .filter(([name]) => names.includes(name) || (isSecretName(name) && required.has(name)))
    .filter(([, schema]) => shapeOf(catalog.document, schema).types.every((type) => type === 'string'))
    .map(([name]) => name);
  const ofVariable = properties.has('value') && namesSecretVariable(given) ? ['value'] : [];
  const fields = new Set([...(rule.secretFields ?? []), ...inSchema, ...ofVariable]);
  return [...fields].map((field) => ({ field, required: required.has(field) }));
}

/** The operation with no demands on its secret fields, whose values do not exist yet when the call is checked. */
export function leniently(catalog: Catalog, operation: Operation, slots: readonly SecretSlot[]): Operation {
  const { body } = operation;
  const { properties, required, variants, keywords } = shapeOf(catalog.document, body?.schema ?? {});
  const secret = slots.map(({ field }) => field).filter((field) => properties.has(field));
  if (!body || secret.length === 0 || variants.length > 0) return operation;
  const schema = {
    ...keywords,
    type: 'object',
    properties: Object.fromEntries([...properties].map(([name, field]) => [name, secret.includes(name) ? {} : field])),
    required: [...required].filter((name) => !secret.includes(name)),
  };
  const needsBody = body.required && schema.required.length > 0;
  return { ...operation, body: { ...body, schema, required: needsBody } };
}

function withField(holder: unknown, [name, ...rest]: string[], value: string): unknown {
  if (name === undefined) return value;
  return { ...objectAt(holder), [name]: withField(objectAt(holder)[name], rest, value) };
}

/** A profile may list several secrets for one free-form object, of which each body has its own few. */
function isOneOfSeveral(body: unknown, { field }: SecretSlot, declared: readonly SecretSlot[]): boolean {
  const holder = field.slice(0, field.lastIndexOf('.') + 1);
  const several = declared.filter((slot) => slot.field.startsWith(holder)).length > 1;
  return holder !== '' && several && !isEmpty(valueAt(body, holder.slice(0, -1)));
}

/** The body with no secret's value in it, and a slot on the card for each secret that it has. */
export function maskSecrets(
  given: unknown,
  declared: readonly SecretSlot[],
  names: readonly string[],
): { body: unknown; slots: SecretSlot[] } {
  const absent = declared.filter(({ field, required }) =>
    [undefined, ...(required ? [null] : [])].some((nothing) => valueAt(given, field) === nothing),
  );
  const whole = absent.reduce(
    (body, { field, required }) => (required ? withField(body, field.split('.'), TYPED_ON_CARD) : body),
    given,
  );
  const body = withoutSecretValues(
    whole,
    (field, name) => names.includes(name) || declared.some((slot) => `${field}.`.startsWith(`${slot.field}.`)),
  );
  const optional = absent.filter((slot) => !slot.required && !isOneOfSeveral(body, slot, declared));
  return { body, slots: [...optional, ...slotsIn(body)] };
}

export function fillSecrets(masked: unknown, slots: readonly SecretSlot[], typed: TypedSecrets): unknown {
  let body = withTyped(masked, typed);
  for (const { field, required } of slots) {
    const value = typed[field];
    if (!required && value) body = withField(body, field.split('.'), value);
  }
  return body;
}
