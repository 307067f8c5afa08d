import { Failure } from '../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';
import { ownField } from './document/fields.ts';
import { isJsonType } from './media-type.ts';
import { acceptedBody, type CallArguments, type Catalog, type Operation, type Parameter } from './operation.ts';
import { pathnameOf } from './path-template.ts';
import { buildPayload } from './request/body.ts';
import { buildHeaders } from './request/headers.ts';
import { buildPath, spanningIn } from './request/path.ts';
import { refuseOtherRoutes } from './request/rivals.ts';
import { encoded, formPairs, joinPairs } from './request/styles.ts';
import { shapeOf, variantsOf } from './schema.ts';

export interface HttpRequest {
  method: string;
  /** The encoded path and query, to follow the installation's API base. */
  target: string;
  headers: Record<string, string>;
  body?: string;
  /** Where the operation has servers of its own: those, and the document's. */
  servers?: { own: string[]; usual?: string };
  /** Response headers to report. */
  wantedHeaders?: string[];
  /** The document says that a web page may be the answer. */
  mayBePage?: boolean;
  /** The same path with or without a final slash is another operation. */
  slashMatters?: boolean;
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

function acceptHeader({ response, produces = [] }: Operation): Record<string, string> {
  const hasChoice = produces.length > 1 && response && isJsonType(response.mediaType);
  return hasChoice ? { accept: `${response.mediaType}, */*;q=0.5` } : {};
}

/** What the transport must know of the operation in order to send the request and read its answer. */
function routingOf(
  operation: Operation,
  { server, operations }: Catalog,
): Omit<HttpRequest, 'method' | 'target' | 'headers'> {
  const { servers, method, path, response, responseHeaders = [] } = operation;
  const otherEnding = path.endsWith('/') ? path.slice(0, -1) : `${path}/`;
  const takesTag = (one: Operation): boolean =>
    one.path === path && one.parameters.some(({ name }) => /^if-match$/i.test(name));
  const wantedHeaders = [...new Set([...responseHeaders, ...(operations.some(takesTag) ? ['etag'] : [])])];
  const isAnyFile =
    response?.mediaType.match(/\*|octet-stream/) &&
    !response.schema.$ref &&
    !/object|array/.test(String(response.schema.type));
  return {
    ...(servers && { servers: { own: servers, usual: server } }),
    ...(wantedHeaders.length > 0 && { wantedHeaders }),
    ...((isAnyFile || response?.mediaType.includes('html')) && { mayBePage: true }),
    ...(operations.some((one) => one.method === method && one.path === otherEnding) && { slashMatters: true }),
  };
}

/**
 * `slashes` names the path parameters whose values may hold `/`, beside those of which the document says so.
 * With `catalog`, values that reach another of its operations are refused, and large integers are written as numbers.
 */
export function buildRequest(
  operation: Operation,
  call: CallArguments,
  slashes: readonly string[] = [],
  catalog?: Catalog,
): HttpRequest {
  const { path: pathValues = {}, query: queryValues = {}, header = {} } = call.parameters ?? {};
  const document = catalog?.document ?? {};
  const spanning = spanningIn(operation, slashes);
  const path = buildPath(operation, pathValues, spanning);
  if (catalog) refuseOtherRoutes(catalog, operation, path, spanning);
  const query = buildQuery(operation, queryValues, document);
  const headers = { ...buildHeaders(document, operation, header), ...acceptHeader(operation) };
  const target = query ? `${path}?${query}` : path;
  const request = { method: operation.method, target, headers, ...(catalog && routingOf(operation, catalog)) };
  if (call.body === undefined) return request;
  const body = acceptedBody(operation);
  if (!body) throw new Failure('bad_input', `${operation.route} cannot be sent with a body.`);
  const { contentType, text } = buildPayload(body, call.body, catalog?.document);
  return { ...request, headers: { ...headers, 'content-type': contentType }, body: text };
}
