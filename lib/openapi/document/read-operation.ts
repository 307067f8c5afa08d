import type { References } from '../../catalog/schema/references.ts';
import { MAX_FIELD_DESCRIPTION, type SchemaTable } from '../../catalog/schema/table.ts';
import { phraseOf } from '../../catalog/words.ts';
import { accessSchema } from '../../domain/effect.ts';
import { type JsonObject, listAt, objectAt, ownField, textAt, textsAt } from '../../domain/json.ts';
import { isSecretName } from '../../domain/secrets.ts';
import { z } from '../../domain/zod.ts';
import { FORM_TYPE, isJsonType, isMergePatch, JSON_TYPE, MULTIPART_TYPE, preferredType } from '../media-type.ts';
import type { Encoding, Operation, Parameter, RequestBody } from '../operation.ts';
import { PLACEHOLDER, pathnameOf, placeholderName, placeholdersOf } from '../path-template.ts';

const PLACES = ['path', 'query', 'header', 'cookie'];
const COLLECTION_STYLES = new Map([
  ['ssv', 'spaceDelimited'],
  ['tsv', 'tabDelimited'],
  ['pipes', 'pipeDelimited'],
]);

function styleOf(source: JsonObject): Encoding {
  if (source.content) return Object.keys(objectAt(source.content)).some(isJsonType) ? { style: 'json' } : {};
  // Only Swagger 2 puts a type on the parameter itself, and there lists are comma-separated by default.
  if (source.type === 'array') {
    const style = COLLECTION_STYLES.get(textAt(source.collectionFormat));
    return { ...(style && { style }), explode: source.collectionFormat === 'multi' };
  }
  const { style, explode, allowReserved } = source;
  return {
    ...(typeof style === 'string' && { style }),
    ...(typeof explode === 'boolean' && { explode }),
    ...(allowReserved === true && { allowReserved }),
  };
}

const ENCODED = /\b(?:ur[il]|percent)[- ]?(?:encod|escap)|%2F/i;
const ENCODED_TWICE = /%252F|\b(?:double|doubly)[- ](?:url[- ])?encod|\bencod\w* (?:it )?twice/i;
const HOLDS_SLASHES = /\b(?:may|can) (?:contain|include|hold) (?:forward )?slash/i;
/** `{+path}`, `{*path}`, `{path*}`, `{name=**}`, `{path:.*}` and `{name:path}`. */
const CATCH_ALL = /^[+*]|[+*]$|:path$/;

/** What the document shows of a path value's slashes. Without a sign, a value that holds one is refused. */
function slashesOf(path: string, { name, description = '', schema, allowReserved }: Parameter): Parameter['slashes'] {
  if (ENCODED_TWICE.test(description)) return 'encodedTwice';
  if (ENCODED.test(description)) return 'encoded';
  const pathname = pathnameOf(path);
  const placeholder = [...pathname.matchAll(PLACEHOLDER)].find(([, inner = '']) => placeholderName(inner) === name);
  const [whole = '', inner = ''] = placeholder ?? [];
  // `{id:\d+}` ends as a catch-all does, but is a pattern that admits no slash.
  if (allowReserved || CATCH_ALL.test(inner.replace(/:(?!path$|\.[*+]$).*/, ''))) return 'kept';
  const isPath = /path$/.test(phraseOf(name)) || /^\^?\.[*+]\$?$/.test(textAt(schema.pattern));
  return pathname.endsWith(`/${whole}`) && (isPath || HOLDS_SLASHES.test(description)) ? 'kept' : undefined;
}

function readParameter(reader: Reader, source: JsonObject): Parameter {
  const [media] = Object.values(objectAt(source.content));
  const { description: own, ...schema } = reader.schemas.copy(source.schema ?? objectAt(media).schema ?? source);
  const description = textAt(source.description, MAX_FIELD_DESCRIPTION) || textAt(own);
  const parameter: Parameter = {
    name: source.in === 'path' ? placeholderName(textAt(source.name)) : textAt(source.name),
    in: source.in as Parameter['in'],
    required: source.in === 'path' || source.required === true,
    ...(description && { description }),
    schema: shared(reader, source.deprecated === true ? { ...schema, deprecated: true } : schema),
    ...styleOf(source),
    ...(source['x-ms-skip-url-encoding'] === true && { allowReserved: true }),
    ...(source.allowEmptyValue === true && { allowEmptyValue: true }),
  };
  return shared(reader, parameter);
}

/** Generated documents repeat the same filters on hundreds of operations. A structured clone keeps them shared. */
function shared<Value>({ sharedValues }: Reader, value: Value): Value {
  const key = JSON.stringify(value);
  if (!sharedValues.has(key)) sharedValues.set(key, value);
  return sharedValues.get(key) as Value;
}

/** The path's own placeholders decide which path parameters there are, whatever was declared. */
function readParameters(reader: Reader, path: string, sources: JsonObject[]): Parameter[] {
  const declared = sources
    .filter((source) => PLACES.includes(textAt(source.in)) && textAt(source.name))
    .map((source) => readParameter(reader, source));
  const inPath = placeholdersOf(path).map(
    (name): Parameter =>
      declared.find((one) => one.in === 'path' && one.name === name) ?? {
        name,
        in: 'path',
        required: true,
        schema: { type: 'string' },
      },
  );
  const withSlashes = inPath.map((one) => {
    const slashes = slashesOf(path, one);
    return slashes ? shared(reader, { ...one, slashes }) : one;
  });
  return [...withSlashes, ...declared.filter((one) => one.in !== 'path')];
}

/** Headers that paging and the transport read themselves, that every response has, or that hold a credential. */
const QUIET_HEADER =
  /^(link|location|date|vary|server|pragma|expires|cache-control|content-(type|length|encoding)|x-total(-count)?)$|^access-control-|(request|trace|correlation)-?id$|rate-?limit|cookie|auth|csrf|session/;

function fieldEncoding(field: JsonObject): Encoding {
  const contentType = textAt(field.contentType).split(',')[0]?.trim();
  return { ...styleOf(field), ...(contentType && /^[\w.+-]+\/[\w.+-]+$/.test(contentType) && { contentType }) };
}

/** Only a merge patch can clear a field, so an update that offers one is sent as one. */
function bodyTypes(offered: string[]): Partial<Pick<RequestBody, 'mediaType' | 'otherTypes'>> {
  const mediaType = preferredType(offered.some(isMergePatch) ? offered.filter(isMergePatch) : offered);
  const otherTypes = offered.filter((type) => type !== mediaType);
  return { ...(mediaType && { mediaType }), ...(otherTypes.length > 0 && { otherTypes }) };
}

function encodingOf(fields: [string, unknown][]): Pick<RequestBody, 'encoding'> {
  const styles = fields
    .map(([name, field]) => [name, fieldEncoding(objectAt(field))] as const)
    .filter(([, style]) => Object.keys(style).length > 0);
  return styles.length > 0 ? { encoding: Object.fromEntries(styles) } : {};
}

function readSwaggerBody(
  reader: Reader,
  source: JsonObject,
  parameters: JsonObject[],
  isPatch: boolean,
): RequestBody | undefined {
  const consumes = textsAt(source.consumes ?? reader.root.consumes);
  const body = parameters.find((parameter) => parameter.in === 'body');
  if (body) {
    // A document's own list covers all its operations, so a merge patch in it is only for those that patch.
    const offered = consumes.filter((type) => source.consumes || isPatch || !isMergePatch(type));
    return {
      required: body.required === true,
      mediaType: JSON_TYPE,
      ...bodyTypes(offered),
      schema: reader.schemas.copy(body.schema),
    };
  }
  const fields = parameters
    .filter((parameter) => parameter.in === 'formData')
    .map((field): [string, JsonObject] => [textAt(field.name), field]);
  if (fields.length === 0) return undefined;
  const required = fields.filter(([, field]) => field.required === true).map(([name]) => name);
  const hasFile = fields.some(([, field]) => field.type === 'file');
  const isMultipart = hasFile || (consumes.includes(MULTIPART_TYPE) && !consumes.includes(FORM_TYPE));
  return {
    required: required.length > 0,
    mediaType: isMultipart ? MULTIPART_TYPE : FORM_TYPE,
    schema: reader.schemas.copy({ type: 'object', properties: Object.fromEntries(fields), required }),
    ...encodingOf(fields),
  };
}

function readBody(
  reader: Reader,
  source: JsonObject,
  parameters: JsonObject[],
  method: string,
): RequestBody | undefined {
  if (!source.requestBody) return readSwaggerBody(reader, source, parameters, method === 'PATCH');
  const body = reader.references.follow(source.requestBody);
  const required = body.required === true;
  if (body.$ref) return { required, mediaType: JSON_TYPE, schema: { unresolved: body.$ref } };
  const { mediaType, ...others } = bodyTypes(Object.keys(objectAt(body.content)));
  if (mediaType === undefined) return undefined;
  const { schema, encoding } = objectAt(objectAt(body.content)[mediaType]);
  const fields = Object.entries(objectAt(encoding));
  return { required, mediaType, ...others, schema: reader.schemas.copy(schema), ...encodingOf(fields) };
}

function readResponse(
  reader: Reader,
  source: JsonObject,
): Pick<Operation, 'response' | 'produces' | 'responseHeaders' | 'upgrades'> {
  const responses = objectAt(source.responses);
  const successes = Object.keys(responses).filter((status) => status.startsWith('2'));
  const swaggerTypes = textsAt(source.produces ?? reader.root.produces);
  const contents = (successes.length > 0 ? successes : ['default']).map((status) => {
    const { content, schema } = reader.references.follow(responses[status]);
    if (!schema) return objectAt(content);
    return Object.fromEntries((swaggerTypes.length > 0 ? swaggerTypes : [JSON_TYPE]).map((type) => [type, { schema }]));
  });
  const content = contents.find((one) => Object.keys(one).length > 0) ?? {};
  const mediaType = preferredType(Object.keys(content));
  const produces = [...new Set([...contents.flatMap(Object.keys), ...textsAt(source.produces)])];
  const headers = successes
    .flatMap((status) => Object.keys(objectAt(reader.references.follow(responses[status]).headers)))
    .map((name) => name.toLowerCase())
    .filter((name) => /^[\w-]+$/.test(name) && !QUIET_HEADER.test(name) && !isSecretName(name));
  return {
    ...(headers.length > 0 && { responseHeaders: [...new Set(headers)] }),
    ...(mediaType && { response: { mediaType, schema: reader.schemas.copy(objectAt(content[mediaType]).schema) } }),
    ...(produces.length > 0 && { produces }),
    ...('101' in responses && { upgrades: true }),
  };
}

/** What reading one document shares among its operations. */
export interface Reader {
  root: JsonObject;
  /** The document's own server. */
  server?: string;
  references: References;
  schemas: SchemaTable;
  sharedValues: Map<string, unknown>;
}

const MAX_SUMMARY = 300;
const MAX_DESCRIPTION = 1500;

const hintsSchema = z
  .object({
    access: accessSchema,
    routine: z.boolean(),
    sentence: z.string().max(500),
    verb: z.string().max(40),
    title: z.string().max(120),
  })
  .partial();

function readHints({ references }: Reader, route: string, source: unknown): Pick<Operation, 'hints'> {
  if (source === undefined) return {};
  const { data, error } = hintsSchema.safeParse(source);
  if (data) return { hints: data };
  const [issue] = error.issues;
  references.warnings.add(`${route}: ${['x-copilot', ...(issue?.path ?? [])].join('.')}: ${issue?.message}.`);
  // A mistyped title must not undo the `hidden` beside it.
  const access = z.object({ access: accessSchema }).safeParse(source);
  return access.success ? { hints: access.data } : {};
}

/** Each server's address, with its variables at their defaults. */
export function readServers({ servers }: JsonObject): string[] {
  return listAt(servers)
    .map(objectAt)
    .flatMap(({ url, variables }) => {
      if (typeof url !== 'string') return [];
      return url.replace(PLACEHOLDER, (_, name: string) => {
        const variable = objectAt(ownField(variables, name));
        return textAt(variable.default ?? listAt(variable.enum)[0]);
      });
    });
}

function ownServers({ server = '/' }: Reader, source: JsonObject, item: JsonObject): Pick<Operation, 'servers'> {
  const servers = [source, item].map(readServers).find((some) => some.length > 0);
  return servers && !servers.includes(server) ? { servers } : {};
}

function unsupportedIn(
  { references }: Reader,
  source: JsonObject,
  parameters: JsonObject[],
): Pick<Operation, 'unsupported'> {
  const inParameters = parameters.flatMap(({ $ref, name, in: place, items, type }) => {
    if ($ref) return `the missing parameter ${textAt($ref)}`;
    if (![...PLACES, 'body', 'formData'].includes(textAt(place)))
      return `${textAt(place) || 'the'} parameter ${textAt(name)}`;
    return type === 'array' && objectAt(items).type === 'array' ? `lists within ${textAt(name)}` : [];
  });
  const inParts = Object.values(objectAt(references.follow(source.requestBody).content))
    .flatMap((media) => Object.entries(objectAt(objectAt(media).encoding)))
    .flatMap(([name, encoding]) => (objectAt(encoding).headers ? `headers on the part ${name}` : []));
  const hasCallbacks = Object.keys(objectAt(source.callbacks)).length > 0;
  const unsupported = [...inParameters, ...inParts, ...(hasCallbacks ? ['receiving its callbacks'] : [])];
  return unsupported.length > 0 ? { unsupported } : {};
}

export function readOperation(reader: Reader, path: string, key: string, item: JsonObject): Omit<Operation, 'access'> {
  const method = key.toUpperCase();
  const route = `${method} ${path}`;
  const source = reader.references.follow(item[key]);
  const declared = [...listAt(item.parameters), ...listAt(source.parameters)].map((one) =>
    reader.references.follow(one),
  );
  // An operation's parameter replaces the path's of the same name and place.
  const parameters = [...new Map(declared.map((one) => [`${textAt(one.in)} ${textAt(one.name)}`, one])).values()];
  const body = readBody(reader, source, parameters, method);
  return {
    id: textAt(source.operationId) || route,
    route,
    method,
    path,
    summary: textAt(source.summary ?? item.summary, MAX_SUMMARY),
    description: textAt(source.description ?? item.description, MAX_DESCRIPTION),
    tags: textsAt([source.tags].flat()),
    parameters: readParameters(reader, path, parameters),
    ...(body && { body }),
    ...readResponse(reader, source),
    ...ownServers(reader, source, item),
    ...unsupportedIn(reader, source, parameters),
    ...(source.deprecated === true && { deprecated: true }),
    ...readHints(reader, route, source['x-copilot'] ?? item['x-copilot']),
    ...(typeof source.$ref === 'string' && { unresolved: source.$ref }),
  };
}
