import { loadCatalog } from '../../lib/openapi/load.ts';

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
