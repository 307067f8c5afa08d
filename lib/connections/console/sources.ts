import { objectAt } from '../../domain/json.ts';
import { namesGraphql } from '../../graphql/rules.ts';
import { loadCatalog } from '../../openapi/load.ts';
import type { Catalog, Operation } from '../../openapi/operation.ts';
import { literalLength, matchPath, segmentsOf } from '../../openapi/path-template.ts';
import { stricter } from '../../profiles/rules.ts';
import type { Routes } from '../../profiles/schema/attachment.ts';
import { correctedSource, learnedSource } from './learned/store.ts';
import type { Site } from './site.ts';

/** HTTP operations that are known apart from the console's document. Their paths start at the installation's address. */
export interface Source extends Pick<Catalog, 'operations' | 'document'> {
  /** Changes whenever the operations do. */
  key: string;
  /** Its `confirm` says only that nothing is known of a request, so a source that shows it to be a read is believed. */
  presumesWrites?: boolean;
}

/** A profile's route as an OpenAPI operation, so that one reader serves both. */
function asOpenApi({ summary, tag, query = {}, body, required = [], produces }: Routes[string]): object {
  const schemas = (fields: typeof query) =>
    Object.entries(fields).map(
      ([name, field]) => [name, typeof field === 'string' ? { type: 'string', description: field } : field] as const,
    );
  const schema = body && {
    type: 'object',
    properties: Object.fromEntries(schemas(body)),
    required: required.filter((name) => name in body),
  };
  return {
    summary,
    tags: tag && [tag],
    parameters: schemas(query).map(([name, { description, ...rest }]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      description,
      schema: rest,
    })),
    requestBody: schema && { required: true, content: { 'application/json': { schema } } },
    responses: produces && { 200: { content: { [produces]: {} } } },
  };
}

const declaredSources = new WeakMap<Routes, Source>();

function declaredSource({ profile: { routes } = {} }: { profile?: { routes?: Routes } }): Source | undefined {
  if (!routes || declaredSources.has(routes)) return routes && declaredSources.get(routes);
  const paths: Record<string, object> = {};
  for (const [route, declared] of Object.entries(routes)) {
    const [method = '', path = ''] = route.split(' ');
    paths[path] = { ...paths[path], [method]: asOpenApi(declared) };
  }
  const key = JSON.stringify({ openapi: '3.1.0', paths });
  const source = { ...loadCatalog(key), key };
  declaredSources.set(routes, source);
  return source;
}

/** A document's operations with those that the profile declares, and none that only a running console could show. */
export function withDeclared(site: Site, documented: Catalog): Catalog {
  return mergeSources(site, documented, [declaredSource(site) ?? []].flat());
}

/** Where a console's operations come from beside its document, the best informed first. None may wait on the console. */
const SOURCES: ((site: Site) => Promise<Source | undefined>)[] = [
  async (site) => declaredSource(site),
  correctedSource,
  learnedSource,
];

export async function sourcesOf(site: Site): Promise<Source[]> {
  return (await Promise.all(SOURCES.map((open) => open(site)))).filter((source) => source !== undefined);
}

/** What lies below the API's base is spelled as the document spells it. */
function rebased({ installation: { id, apiBase = id } }: Site, operation: Operation): Operation {
  const prefix = apiBase.startsWith(id) ? apiBase.slice(id.length) : undefined;
  if (prefix === '') return operation;
  if (prefix === undefined || !operation.path.startsWith(`${prefix}/`)) return { ...operation, outsideApi: true };
  const path = operation.path.slice(prefix.length);
  const route = `${operation.method} ${path}`;
  return { ...operation, path, route, id: operation.id === operation.route ? route : operation.id };
}

const shapeOf = ({ method, path }: Operation): string => `${method} ${segmentsOf(path).length}`;
const schemasOf = ({ document }: Pick<Catalog, 'document'>): object => objectAt(objectAt(document.components).schemas);

/** Lists each operation once, as its best source describes it, with the strictest access that any source gives it. */
export function mergeSources(site: Site, documented: Catalog, sources: readonly Source[]): Catalog {
  if (sources.every(({ operations }) => operations.length === 0)) return documented;
  const operations = documented.operations.map((operation) => ({ ...operation }));
  for (const source of sources) {
    const earlier = Map.groupBy(operations, shapeOf);
    const names = new Set(operations.flatMap(({ id, route }) => [id, route]));
    for (const operation of source.operations.map((one) => rebased(site, one))) {
      const segments = segmentsOf(operation.path);
      // As in a router, the most literal of the routes that fit takes the request.
      const [same] = (earlier.get(shapeOf(operation)) ?? [])
        .filter((one) => one.outsideApi === operation.outsideApi && matchPath(one, segments))
        .sort((a, b) => literalLength(b.path) - literalLength(a.path));
      if (!same) {
        const id = names.has(operation.id) ? operation.route : operation.id;
        if (!names.has(operation.route)) operations.push({ ...operation, id });
      } else if (!(source.presumesWrites && same.access === 'read' && operation.access === 'confirm')) {
        same.access = stricter(same.access, operation.access);
        if (operation.atLeast) same.atLeast = stricter(operation.atLeast, same.atLeast);
      }
    }
  }
  const schemas = Object.assign({}, ...sources.map(schemasOf), schemasOf(documented));
  const document = { ...documented.document, components: { ...objectAt(documented.document.components), schemas } };
  return { ...documented, operations, document };
}

/** Search keeps its index by catalog, so the same inputs must give the same object. */
const withoutEndpoints = new WeakMap<Catalog, { endpoint?: string; catalog: Catalog }>();

/** A raw request to a GraphQL endpoint could hold any mutation, whatever a document or a profile says of it. */
export function withoutEndpoint({ installation }: Site, whole: Catalog, endpoint?: string): Catalog {
  const known = withoutEndpoints.get(whole);
  if (known && known.endpoint === endpoint) return known.catalog;
  const { id, apiBase = id } = installation;
  const operations = whole.operations.filter(
    ({ path, outsideApi }) => !namesGraphql(path) && (outsideApi ? id : apiBase) + path !== endpoint,
  );
  const catalog = operations.length === whole.operations.length ? whole : { ...whole, operations };
  withoutEndpoints.set(whole, { endpoint, catalog });
  return catalog;
}
