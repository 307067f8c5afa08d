import { parseDocument, refuseOversize } from '../catalog/schema/parse.ts';
import { type DocumentSource, References } from '../catalog/schema/references.ts';
import { SchemaTable } from '../catalog/schema/table.ts';
import { Failure } from '../domain/failure.ts';
import { isJsonObject, type JsonObject, objectAt, textAt, textsAt } from '../domain/json.ts';
import { classify } from './classify.ts';
import { type Reader, readOperation, readServers } from './document/read-operation.ts';
import type { Catalog, Operation } from './operation.ts';

export { MAX_DOCUMENT_BYTES } from '../catalog/schema/parse.ts';

type Unclassified = Omit<Operation, 'access'>;

const METHODS = new Set(['get', 'post', 'put', 'patch', 'delete', 'head', 'options']);
/** What a browser would resolve to another path than the one written. */
const ESCAPING_PATH = /\\|^\/\/|\/(\.|%2e){1,2}([/?#]|$)|[\t\r\n]/i;

function requireOpenApi(root: unknown): JsonObject {
  const version = textAt(objectAt(root).openapi ?? objectAt(root).swagger ?? objectAt(root).swaggerVersion);
  if (version && !/^[23](\.|$)/.test(version)) {
    throw new Failure('no_document', `The document is of version ${version}. Swagger 2 and OpenAPI 3 can be read.`);
  }
  if (isJsonObject(root) && isJsonObject(root.paths)) return root;
  const lack = version ? 'The document has no "paths"' : 'This is not an OpenAPI document: it has no "paths"';
  throw new Failure('no_document', `${lack}, so there is nothing to call.`);
}

function readPath(reader: Reader, path: string, source: unknown): Unclassified[] {
  const { warnings } = reader.references;
  if (ESCAPING_PATH.test(path)) {
    warnings.add(`The path ${JSON.stringify(path)} was left out: it leads outside the API.`);
    return [];
  }
  const item = reader.references.follow(source);
  if (item.trace) warnings.add(`TRACE ${path} was left out: a browser cannot send it.`);
  return Object.keys(item)
    .filter((key) => METHODS.has(key.toLowerCase()))
    .flatMap((key) => {
      if (isJsonObject(item[key])) return [readOperation(reader, path, key, item)];
      warnings.add(`${key.toUpperCase()} ${path} was left out: it is not an object.`);
      return [];
    });
}

/** An id that could mean two operations names neither: each goes by its route. */
function withUniqueIds(all: Unclassified[]): Unclassified[] {
  const byRoute = new Map(all.map((operation) => [operation.route, operation]));
  const byId = Map.groupBy(byRoute.values(), ({ id }) => id);
  return [...byRoute.values()].map((operation) =>
    byId.get(operation.id)?.length === 1 && !byRoute.has(operation.id)
      ? operation
      : { ...operation, id: operation.route },
  );
}

/** A document may list production first, even where it is served by staging. */
function readServer(root: JsonObject, address?: string): string | undefined {
  const servers = readServers(root);
  const home = address && URL.parse(address)?.host;
  const url = servers.find((server) => home && URL.parse(server, address)?.host === home) ?? servers[0];
  // An empty address would mean the document's own, which nobody who writes it intends.
  if (url !== undefined) return url || undefined;
  const host = textAt(root.host);
  const [scheme] = textsAt(root.schemes);
  return `${host && `${scheme ? `${scheme}:` : ''}//${host}`}${textAt(root.basePath)}` || undefined;
}

/** Reads Swagger 2 or OpenAPI 3, as JSON or YAML. Throws a `no_document` failure that names the cause. */
export function loadCatalog(text: string, source: DocumentSource = {}): Catalog {
  const root = requireOpenApi(parseDocument(text));
  const references = new References(root, source);
  const server = readServer(root, source.url);
  const reader: Reader = {
    root,
    server,
    references,
    schemas: new SchemaTable(root, references),
    sharedValues: new Map(),
  };
  const operations = Object.entries(references.follow(root.paths))
    .filter(([path]) => !path.startsWith('x-') && path !== '$ref')
    .flatMap(([path, item]) => readPath(reader, path, item));
  const securitySchemes = references.follow(objectAt(root.components).securitySchemes ?? root.securityDefinitions);
  const document = { components: { schemas: reader.schemas.named(), securitySchemes } };
  return {
    title: textAt(objectAt(root.info).title),
    version: textAt(objectAt(root.info).version),
    server,
    operations: withUniqueIds(operations).map((one) => ({ ...one, access: classify(one, document) })),
    document,
    warnings: [...references.warnings],
    missingFiles: [...references.missingFiles],
  };
}

const MAX_FILES = 1000;
const MAX_ROUNDS = 12;
const AT_ONCE = 6;

/**
 * Loads a document with the files that it refers to. `read` decides which addresses may be read, and gives nothing
 * for the others, which stay in `missingFiles`.
 */
export async function loadLinkedCatalog(
  text: string,
  url: string,
  read: (address: string) => Promise<string | undefined>,
): Promise<Catalog> {
  const files: Record<string, string> = {};
  const asked = new Set<string>();
  let size = text.length;
  for (let round = 0; ; round++) {
    const catalog = loadCatalog(text, { url, files });
    const wanted = (catalog.missingFiles ?? []).filter((address) => !asked.has(address));
    if (wanted.length === 0 || round === MAX_ROUNDS || asked.size + wanted.length > MAX_FILES) return catalog;
    const sizeBefore = size;
    const queue = wanted.values();
    const readQueue = async () => {
      for (const address of queue) {
        asked.add(address);
        const file = await read(address);
        if (file === undefined) continue;
        size += file.length;
        refuseOversize(size);
        files[address] = file;
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, readQueue));
    if (size === sizeBefore) return catalog;
  }
}
