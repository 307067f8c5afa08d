import { loadCatalog } from '../../lib/openapi/load.ts';
import { pagingOf } from '../../lib/openapi/operation.ts';

/** A catalog from `{ 'GET /runs': 'A summary' }`, or from a whole operation object in the summary's place. */
export function catalogOfRoutes(routes) {
  const paths = {};
  for (const [route, source] of Object.entries(routes)) {
    const [method, path] = route.split(' ');
    paths[path] = { ...paths[path], [method.toLowerCase()]: typeof source === 'string' ? { summary: source } : source };
  }
  return loadCatalog(JSON.stringify({ openapi: '3.1.0', paths }));
}

export const withStrings = (...names) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
});
export const taking = (schema, type = 'application/json') => ({ requestBody: { content: { [type]: { schema } } } });
export const giving = (schema, type = 'application/json') => ({
  responses: { 200: { content: { [type]: { schema } } } },
});
export const inQuery = (...names) => ({ parameters: names.map((name) => ({ name, in: 'query', schema: {} })) });

/** The first read of a list with these query parameters. Each page's effect holds its `call`, for a test to answer. */
export function listRead(route, names, schema = {}) {
  const paging = pagingOf({ document: {} }, { parameters: names.map((name) => ({ name, in: 'query', schema })) });
  const pageAt = (call) => ({ effect: { operation: route, call }, arguments: call, paging, with: pageAt });
  return pageAt({});
}
