import type { JsonObject } from '../../domain/json.ts';
import { FORM_TYPE, JSON_TYPE, MULTIPART_TYPE, preferredType } from '../media-type.ts';
import type { Operation, RequestBody } from '../operation.ts';
import { objectAt, textAt, textsAt } from './fields.ts';
import { styleOf } from './parameters.ts';
import type { Reader } from './read-operation.ts';

function encodingOf(fields: [string, unknown][]): Pick<RequestBody, 'encoding'> {
  const styles = fields
    .map(([name, field]) => [name, styleOf(objectAt(field))] as const)
    .filter(([, style]) => Object.keys(style).length > 0);
  return styles.length > 0 ? { encoding: Object.fromEntries(styles) } : {};
}

function readSwaggerBody(reader: Reader, source: JsonObject, parameters: JsonObject[]): RequestBody | undefined {
  const consumes = textsAt(source.consumes ?? reader.root.consumes);
  const body = parameters.find((parameter) => parameter.in === 'body');
  if (body) {
    const mediaType = preferredType(consumes) ?? JSON_TYPE;
    return { required: body.required === true, mediaType, schema: reader.schemas.copy(body.schema) };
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

export function readBody(reader: Reader, source: JsonObject, parameters: JsonObject[]): RequestBody | undefined {
  if (!source.requestBody) return readSwaggerBody(reader, source, parameters);
  const body = reader.references.follow(source.requestBody);
  const required = body.required === true;
  if (body.$ref) return { required, mediaType: JSON_TYPE, schema: { unresolved: body.$ref } };
  const mediaType = preferredType(Object.keys(objectAt(body.content)));
  if (mediaType === undefined) return undefined;
  const { schema, encoding } = objectAt(objectAt(body.content)[mediaType]);
  const fields = Object.entries(objectAt(encoding));
  return { required, mediaType, schema: reader.schemas.copy(schema), ...encodingOf(fields) };
}

export function readResponse(
  reader: Reader,
  source: JsonObject,
): Pick<Operation, 'response' | 'produces' | 'upgrades'> {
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
  return {
    ...(mediaType && { response: { mediaType, schema: reader.schemas.copy(objectAt(content[mediaType]).schema) } }),
    ...(produces.length > 0 && { produces }),
    ...('101' in responses && { upgrades: true }),
  };
}
