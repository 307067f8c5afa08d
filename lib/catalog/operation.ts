import type { Access } from '../domain/effect.ts';
import type { JsonObject } from '../domain/json.ts';

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header' | 'cookie';
  required: boolean;
  description?: string;
  schema: JsonObject;
}

/** Schemas keep their `$ref`s, which resolve against `Catalog.document`. */
export interface Operation {
  /** Unique in its catalog. */
  id: string;
  /** The method and the path as the document spells it: `GET /runs/{id}`. */
  route: string;
  method: string;
  path: string;
  summary: string;
  description: string;
  tags: string[];
  access: Access;
  parameters: Parameter[];
  body?: { required: boolean; mediaType: string; schema: JsonObject };
  response?: { mediaType: string; schema: JsonObject };
}

/** Plain data, so that it can be cached. */
export interface Catalog {
  title: string;
  version: string;
  /** The first server's address, which may be relative. */
  server?: string;
  operations: Operation[];
  document: JsonObject;
}

export interface CallArguments {
  parameters?: { path?: JsonObject; query?: JsonObject };
  body?: unknown;
}

export function findOperation(operations: readonly Operation[], idOrRoute: string): Operation | undefined {
  return operations.find(({ id, route }) => id === idOrRoute || route === idOrRoute);
}
