import type { OperationSummary } from '../catalog/operation.ts';
import { type Paging, pagingIn } from '../catalog/pages/next-page.ts';
import { type Wording, wordingOf } from '../catalog/wording.ts';
import type { Access } from '../domain/effect.ts';
import type { JsonObject } from '../domain/json.ts';
import { isXmlType, MULTIPART_TYPE } from './media-type.ts';

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header' | 'cookie';
  required: boolean;
  description?: string;
  schema: JsonObject;
  /** An OpenAPI 3 style, `tabDelimited`, or `json` for a value sent as JSON text. Absent for the place's default. */
  style?: string;
  explode?: boolean;
  /** How a path value's slashes are written, where the document shows that it may hold any. */
  slashes?: 'kept' | 'encoded' | 'encodedTwice';
  allowReserved?: boolean;
  allowEmptyValue?: boolean;
}

export interface Encoding extends Pick<Parameter, 'style' | 'explode' | 'allowReserved'> {
  /** Of a part in a multipart form. */
  contentType?: string;
}

/** What a console's makers say in `x-copilot`. Not trusted: nothing here is applied to `Operation.access`. */
export interface Hints {
  access?: Access;
  routine?: boolean;
  sentence?: string;
  verb?: string;
  title?: string;
}

export interface RequestBody {
  required: boolean;
  mediaType: string;
  schema: JsonObject;
  /** How a form's fields are written, where that is not the default. */
  encoding?: Record<string, Encoding>;
  /** The media types that the document offers as well. */
  otherTypes?: string[];
}

/** Its route is the method and the path as the document spells it. Schemas keep their `$ref`s, which resolve against `Catalog.document`. */
export interface Operation extends OperationSummary {
  method: string;
  path: string;
  parameters: Parameter[];
  body?: RequestBody;
  /** The first success, as JSON where there is a choice. */
  response?: { mediaType: string; schema: JsonObject };
  /** Every media type that a success may have. */
  produces?: string[];
  /** The headers of a success that tell something of their own, in lower case. */
  responseHeaders?: string[];
  /** Its own or its path's servers, where they are not the document's. Each may be relative. */
  servers?: string[];
  /** Its path starts at the console's own address, and not at the API's base. */
  outsideApi?: boolean;
  /** Known only from the page's own requests. */
  learned?: boolean;
  /** The access that the person has given it, which no profile loosens. */
  atLeast?: Access;
  /** What the document asks for that a call cannot do, each as a few words. */
  unsupported?: string[];
  /** It may answer 101, as a WebSocket does. */
  upgrades?: boolean;
  hints?: Hints;
  /** The reference at fault, when only the route is known. */
  unresolved?: string;
}

/** Raise this whenever the same document would give another catalog, so that cached ones are dropped. */
export const CATALOG_FORMAT = 3;

/** Plain data, so that it can be cached. */
export interface Catalog {
  title: string;
  version: string;
  /** The first server's address, which may be relative. */
  server?: string;
  operations: Operation[];
  /** Only `components`: the `schemas` that operations reach, and the `securitySchemes`. */
  document: JsonObject;
  /** What could not be read, each as a sentence. */
  warnings?: string[];
  /** Addresses of referenced files that `loadCatalog` was not given. */
  missingFiles?: string[];
}

/** That of a console with no document. */
export const EMPTY_CATALOG: Catalog = { title: '', version: '', operations: [], document: {} };

/** The body that can be sent. Some documents give one to a GET, which a browser refuses. */
export function acceptedBody({ method, body }: Operation): RequestBody | undefined {
  if (!body || method === 'GET' || method === 'HEAD') return undefined;
  if (isXmlType(body.mediaType)) return { ...body, schema: { type: 'string', description: 'The XML, as text.' } };
  // A form is always named fields. Generators write one whose names are not fixed as a list of parts.
  const isListOfParts = body.mediaType.startsWith(MULTIPART_TYPE) && body.schema.type === 'array';
  return isListOfParts ? { ...body, schema: { type: 'object' } } : body;
}

export type Unclassified = Omit<Operation, 'access'>;

export function wordingOfPath(operation: Unclassified): Wording {
  const parts = operation.path.split(/[/:#]/).filter(Boolean);
  const fixed = parts.map((part) => part.replace(/\{[^{}]*\}/g, ' '));
  return wordingOf(operation, fixed, parts.at(-1)?.endsWith('}') ?? false);
}

export function pagingOf({ document }: Catalog, operation: Operation): Paging {
  const query = operation.parameters.filter((one) => one.in === 'query');
  return pagingIn(document, query, acceptedBody(operation)?.schema);
}
