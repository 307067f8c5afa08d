import { Failure } from '../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';
import { listAt, ownField, textAt } from './document/fields.ts';
import { isJsonType } from './media-type.ts';
import { acceptedBody, type CallArguments, type Catalog, type Operation, type Parameter } from './operation.ts';
import { pathnameOf } from './path-template.ts';
import { buildPayload } from './request/body.ts';
import { buildPath, refuseOtherRoutes } from './request/path.ts';
import { encoded, formPairs, joinPairs } from './request/styles.ts';
import { shapeOf, variantsOf } from './schema.ts';

export interface HttpRequest {
  method: string;
  /** The encoded path and query, to follow the installation's API base. */
  target: string;
  headers: Record<string, string>;
  body?: string;
}

function takesObject(document: JsonObject, { schema, style }: Parameter): boolean {
  const shape = shapeOf(document, schema);
  return (
    style === 'deepObject' || [shape, ...variantsOf(document, shape)].some(({ types }) => types.includes('object'))
  );
}

function buildQuery({ parameters, path }: Operation, values: JsonObject, document: JsonObject): string {
  const declared = parameters.filter((parameter) => parameter.in === 'query');
  const pairs = declared.flatMap((parameter) => {
    const value = ownField(values, parameter.name);
    // Written out, an object's keys become query keys, which only a parameter declared as an object may add.
    if (isJsonObject(value) && parameter.style !== 'json' && !takesObject(document, parameter)) {
      throw new Failure('bad_input', `parameters.query.${parameter.name} must not be an object.`);
    }
    const own = formPairs(parameter.name, value, parameter);
    const clash = declared.find((other) => other !== parameter && own.some(([key]) => key === encoded(other.name)));
    if (!clash) return own;
    throw new Failure('bad_input', `Give "${clash.name}" in parameters.query, not inside "${parameter.name}".`);
  });
  const fixed = /^\?([^#{}]*)(#|$)/.exec(path.slice(pathnameOf(path).length))?.[1];
  return [fixed, joinPairs(pairs)].filter(Boolean).join('&');
}

/** Nothing here comes from the model. Of the document's headers, only a required API version is sent. */
function fixedHeaders({ parameters, response, produces = [] }: Operation): Record<string, string> {
  const versions = parameters
    .filter((one) => one.in === 'header' && one.required && /^[\w-]*version$/i.test(one.name))
    .map(({ name, schema }) => [name.toLowerCase(), textAt(schema.default ?? listAt(schema.enum)[0])])
    .filter(([, value = '']) => /^[\w.-]+$/.test(value));
  const hasChoice = produces.length > 1 && response && isJsonType(response.mediaType);
  return { ...Object.fromEntries(versions), ...(hasChoice && { accept: `${response.mediaType}, */*;q=0.5` }) };
}

/**
 * `slashes` names the path parameters whose values may hold `/`.
 * With `catalog`, values that reach another of its operations are refused, and large integers are written as numbers.
 */
export function buildRequest(
  operation: Operation,
  call: CallArguments,
  slashes: readonly string[] = [],
  catalog?: Catalog,
): HttpRequest {
  const { path: pathValues = {}, query: queryValues = {} } = call.parameters ?? {};
  const path = buildPath(operation, pathValues, slashes);
  if (catalog) refuseOtherRoutes(operation, pathValues, catalog.operations);
  const query = buildQuery(operation, queryValues, catalog?.document ?? {});
  const headers = fixedHeaders(operation);
  const request = { method: operation.method, target: query ? `${path}?${query}` : path, headers };
  if (call.body === undefined) return request;
  const body = acceptedBody(operation);
  if (!body) throw new Failure('bad_input', `${operation.route} cannot be sent with a body.`);
  const { contentType, text } = buildPayload(body, call.body, catalog?.document);
  return { ...request, headers: { ...headers, 'content-type': contentType }, body: text };
}
