import { ValueChecker } from '../catalog/arguments/check-value.ts';
import type { CallArguments } from '../catalog/operation.ts';
import { shapeOf, variantsOf } from '../catalog/schema.ts';
import { Failure } from '../domain/failure.ts';
import { isJsonObject, type JsonObject, objectAt, ownField } from '../domain/json.ts';
import { FORM_TYPE, isJsonType, isMergePatch, isXmlType, JSON_TYPE, MULTIPART_TYPE } from './media-type.ts';
import {
  acceptedBody,
  type Catalog,
  type Encoding,
  type Operation,
  type Parameter,
  type RequestBody,
} from './operation.ts';
import { PLACEHOLDER, pathnameOf, placeholderName } from './path-template.ts';
import { buildHeaders } from './request/headers.ts';
import { refuseOtherRoutes } from './request/rivals.ts';
import { encoded, formPairs, joinPairs, type Pair, pathText, textOf } from './request/styles.ts';

const MAX_VALUE = 2000;
const MAX_SEGMENTS = 64;
const SLASHES = { kept: '/', encoded: '%2F', encodedTwice: '%252F' };

type Writer = (name: string, value: unknown) => string;

function fill({ parameters }: Operation, template: string, values: JsonObject, write: Writer): string {
  return template.replace(PLACEHOLDER, (_, inner: string) => {
    const name = placeholderName(inner);
    const parameter = parameters.find((one) => one.in === 'path' && one.name === name);
    const value = ownField(values, name) ?? '';
    const text = pathText(name, value, parameter ?? {}, (one) => write(name, one));
    if (text === '') throw new Failure('bad_input', `parameters.path.${name} must not be empty.`);
    if (text.length > MAX_VALUE) throw new Failure('bad_input', `parameters.path.${name} is too long for an id.`);
    return text;
  });
}

/** Judged as a server behind a decoding proxy would see it, however many times it was encoded. */
function flawOf(text: string, allowsSlashes: boolean): string | undefined {
  const plain = text.replace(/%(?:25)*(2e|2f|5c|3b)/gi, (_, hex: string) => decodeURIComponent(`%${hex}`));
  if (plain.trim() === '') return 'must not be empty';
  if (/\p{Cc}/u.test(plain)) return 'must not hold control characters';
  if (/^\{[\w.-]+\}$/.test(plain) && !/^\{[\da-f-]{36}\}$/i.test(plain)) return 'is a placeholder: give the real value';
  const segments = plain.split(/[/\\]/);
  if (segments.some((segment) => /^\s*\.{1,2}\s*(;|$)/.test(segment))) return 'must not be or hold "." or ".."';
  if (segments.length > 1 && !allowsSlashes) return 'must not hold a slash';
  if (segments.length > MAX_SEGMENTS) return 'holds too many slashes';
  return segments.includes('') ? 'must not start or end with a slash, or hold two in a row' : undefined;
}

/** The parameters whose slashes are sent as they are. `named` are the profile's, which overrule the document. */
function spanningIn({ parameters }: Operation, named: readonly string[]): string[] {
  return [...named, ...parameters.filter(({ slashes }) => slashes === 'kept').map(({ name }) => name)];
}

function buildPath(operation: Operation, values: JsonObject, spanning: readonly string[]): string {
  const path = fill(operation, pathnameOf(operation.path), values, (name, value) => {
    const text = textOf(value);
    const own = operation.parameters.find((one) => one.in === 'path' && one.name === name)?.slashes;
    const slashes = spanning.includes(name) ? 'kept' : own;
    const flaw = flawOf(text, slashes !== undefined);
    if (flaw) throw new Failure('bad_input', `parameters.path.${name} ${flaw}.`);
    return text
      .split('/')
      .map(encoded)
      .join(slashes && SLASHES[slashes]);
  });
  return path.startsWith('/') ? path : `/${path}`;
}

interface Payload {
  contentType: string;
  text: string;
}

const { rawJSON } = JSON as JSON & { rawJSON(text: string): unknown };

/** A call keeps an integer past 2^53 as a string of digits. Only the schema says that it is not text. */
function jsonText({ schema, mediaType }: RequestBody, value: unknown, document?: JsonObject): string {
  const text = JSON.stringify(value);
  if (!document || !/"-?\d{16,}"/.test(text)) return text;
  const exact = new ValueChecker(document, { largeInteger: rawJSON }).check(value, schema, 'body', {
    merges: isMergePatch(mediaType),
  });
  return exact.problems.length === 0 ? JSON.stringify(exact.value) : text;
}

/** A field's pairs, and the media type of its value. An object is JSON unless the document gives it a style. */
function formFields({ encoding, mediaType }: RequestBody, value: unknown): { pairs: Pair[]; type?: string }[] {
  if (!isJsonObject(value)) throw new Failure('bad_input', `body must be an object: it is sent as ${mediaType}.`);
  return Object.entries(value).map(([name, field]) => {
    const { contentType, ...style }: Encoding = objectAt(ownField(encoding, name));
    const hasStyle = style.style !== undefined || style.explode !== undefined;
    const isJson = contentType ? isJsonType(contentType) && !hasStyle : isJsonObject(field) && !hasStyle;
    const pairs = formPairs(name, field, isJson && typeof field !== 'string' ? { style: 'json' } : style);
    if (pairs.length === 0 && field !== undefined) {
      throw new Failure(
        'bad_input',
        `A form cannot carry ${textOf(field)}. Give body.${name} a value or leave it out.`,
      );
    }
    const holdsObjects = isJson || (Array.isArray(field) && field.some(isJsonObject) && !hasStyle);
    return { pairs, type: contentType ?? (holdsObjects ? JSON_TYPE : undefined) };
  });
}

function multipart(fields: ReturnType<typeof formFields>): Payload {
  // A name stays encoded where it could end its header, as in a browser's own forms.
  const header = (name: string) => decodeURIComponent(name).replace(/["\r\n\\]/g, encodeURIComponent);
  const parts = fields.flatMap(({ pairs, type }) =>
    pairs.map(([name, value]) => {
      const label = type ? `Content-Type: ${type}\r\n` : '';
      return `Content-Disposition: form-data; name="${header(name)}"\r\n${label}\r\n${decodeURIComponent(value)}\r\n`;
    }),
  );
  // Not random, so that the same call always gives the same request.
  const taken = new Set(parts.join('').match(/form-boundary-\d{8}/g));
  const numbered = (count: number) => `form-boundary-${String(count).padStart(8, '0')}`;
  let count = 0;
  while (taken.has(numbered(count))) count++;
  const boundary = numbered(count);
  const text = `${parts.map((part) => `--${boundary}\r\n${part}`).join('')}--${boundary}--\r\n`;
  return { contentType: `${MULTIPART_TYPE}; boundary=${boundary}`, text };
}

function buildPayload(body: RequestBody, value: unknown, document?: JsonObject): Payload {
  // `fetch` writes text as UTF-8, whatever the document asks for.
  const mediaType = body.mediaType.replace(/(charset=)"?(?!utf-8)[\w-]+"?/i, '$1utf-8');
  if (mediaType.startsWith(FORM_TYPE)) {
    return { contentType: mediaType, text: joinPairs(formFields(body, value).flatMap(({ pairs }) => pairs)) };
  }
  if (mediaType.startsWith(MULTIPART_TYPE)) return multipart(formFields(body, value));
  if (mediaType.startsWith('text/*') && typeof value === 'string') return { contentType: 'text/plain', text: value };
  if (mediaType.includes('*')) return { contentType: JSON_TYPE, text: jsonText(body, value, document) };
  if (typeof value === 'string' && !isJsonType(mediaType)) return { contentType: mediaType, text: value };
  if (isXmlType(mediaType)) throw new Failure('bad_input', `body must be a string of ${mediaType}.`);
  if (/ndjson|jsonl/.test(mediaType)) {
    return {
      contentType: mediaType,
      text: [value]
        .flat()
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(''),
    };
  }
  return { contentType: mediaType, text: jsonText(body, value, document) };
}

export interface HttpRequest {
  method: string;
  /** The encoded path and query, to follow the installation's API base. */
  target: string;
  headers: Record<string, string>;
  body?: string;
  /** Where the operation has servers of its own: those, and the document's. */
  servers?: { own: string[]; usual?: string };
  outsideApi?: boolean;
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
    ...(operation.outsideApi && { outsideApi: true }),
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
