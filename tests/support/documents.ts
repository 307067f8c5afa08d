import { checkCall } from '../../lib/openapi/check-call.ts';
import { loadCatalog } from '../../lib/openapi/load.ts';
import { buildRequest } from '../../lib/openapi/request.ts';
import { resolveRoute } from '../../lib/openapi/resolve-route.ts';

export const text = { type: 'string' };
export const integer = { type: 'integer' };
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
export const inQuery = (name, schema, more = {}) => ({ name, in: 'query', schema, ...more });
export const content = (schema, mediaType = 'application/json') => ({ content: { [mediaType]: { schema } } });

export const documentOf = (paths, schemas = {}) => ({
  openapi: '3.0.3',
  info: { title: 'Jobs', version: '1' },
  paths,
  components: { schemas },
});

export const catalogOf = (paths, schemas) => loadCatalog(JSON.stringify(documentOf(paths, schemas)));

/** The request for a call as a model writes it, through every stage that the call tools use. */
export function requestFor(catalog, route, call = {}, slashes = []) {
  const { operation, inRoute } = resolveRoute(catalog, route);
  return buildRequest(operation, checkCall(catalog, operation, call, inRoute), slashes, catalog);
}
