import { Failure } from '../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';
import type { Catalog, Operation, Parameter } from './operation.ts';

const METHODS = ['get', 'post', 'put', 'patch', 'delete'];
const objectAt = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});
const listAt = <Item>(value: unknown): Item[] => (Array.isArray(value) ? value : []);

function firstContent(holder: unknown): { mediaType: string; schema: JsonObject } | undefined {
  const [first] = Object.entries(objectAt(objectAt(holder).content));
  return first && { mediaType: first[0], schema: objectAt(objectAt(first[1]).schema) };
}

function readOperation(path: string, method: string, source: JsonObject): Operation {
  const route = `${method} ${path}`;
  const body = firstContent(source.requestBody);
  return {
    id: String(source.operationId ?? route),
    route,
    method,
    path,
    summary: String(source.summary ?? ''),
    description: String(source.description ?? ''),
    tags: listAt<string>(source.tags),
    access: method === 'GET' ? 'read' : method === 'DELETE' ? 'confirm' : 'write',
    parameters: listAt<Parameter>(source.parameters),
    body: body && { ...body, required: objectAt(source.requestBody).required === true },
    response: firstContent(objectAt(source.responses)['200']),
  };
}

/** Throws a `no_document` failure that names the cause. */
export function loadCatalog(text: string): Catalog {
  const document = objectAt(JSON.parse(text));
  if (!isJsonObject(document.paths)) throw new Failure('no_document', 'This is not an OpenAPI document.');
  const operations = Object.entries(document.paths).flatMap(([path, item]) =>
    Object.entries(objectAt(item))
      .filter(([method]) => METHODS.includes(method))
      .map(([method, source]) => readOperation(path, method.toUpperCase(), objectAt(source))),
  );
  const { title, version } = objectAt(document.info);
  const server = listAt<{ url: string }>(document.servers)[0]?.url;
  return { title: String(title ?? ''), version: String(version ?? ''), server, operations, document };
}
