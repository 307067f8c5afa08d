import { expect, test } from 'vitest';
import { checkCall } from '../../../lib/openapi/check-call.ts';
import { resolveRoute } from '../../../lib/openapi/resolve-route.ts';
import { catalogOf, content, inQuery, integer, object, ref, text } from '../../support/documents.ts';

const filter = object({ state: { enum: ['FAILED', 'DONE'] }, after: { ...text, format: 'date-time' } });
const action = (name, more) => object({ action: { const: name }, ...more }, { required: ['action'] });
const post = (schema, more) => ({ post: { requestBody: { ...content(schema), required: true }, ...more } });
const catalog = catalogOf(
  {
    '/runs/{id}': {
      get: {
        parameters: [
          inQuery('limit', { ...integer, maximum: 200 }),
          inQuery('tags', { type: 'array', items: text }),
          inQuery('full', { type: 'boolean' }),
          { name: 'Sudo', in: 'header', schema: text },
        ],
      },
      patch: {
        parameters: [inQuery('name', text)],
        requestBody: content(object({ name: text, note: { ...text, nullable: true }, tries: integer })),
      },
    },
    '/runs/latest': { get: { requestBody: content(filter) } },
    '/runs/bulk_delete': post(object({ runs: filter, limit: integer }, { additionalProperties: true })),
    '/runs': post(object({ id: { ...text, readOnly: true }, name: text }, { required: ['id', 'name'] })),
    '/labels': post({ type: 'object', additionalProperties: text }),
    '/actions': post({ oneOf: [action('scale', { replicas: integer }), action('rename', { name: text })] }),
    '/either': post({ anyOf: [object({ ids: { type: 'array' } }), { type: 'object' }] }),
    '/values': post(object({ value: { anyOf: [integer, text] } })),
    '/pets': post(ref('Pet')),
    '/search': { get: { parameters: [inQuery('query', text), inQuery('path', text)] } },
  },
  {
    Pet: { ...object({ name: text }), oneOf: [ref('Cat'), ref('Dog')] },
    Cat: { allOf: [ref('Pet'), object({ lives: integer })] },
    Dog: { allOf: [ref('Pet')] },
  },
);

function check(route, call) {
  const { operation, inRoute } = resolveRoute(catalog, route);
  return checkCall(catalog, operation, call, inRoute);
}

test.each([
  ['as declared', { parameters: { path: { id: '42' }, query: { limit: 5 } } }],
  ['flat parameters', { parameters: { id: '42', limit: 5 } }],
  ['at the top', { id: '42', limit: 5 }],
  ['without the wrapper', { path: { id: '42' }, query: { limit: 5 } }],
  ['a path value under query', { parameters: { query: { id: '42', limit: 5 } } }],
  ['in a body', { body: { id: '42', limit: 5 } }],
  ['as JSON text', { parameters: '{"path":{"id":"42"},"query":{"limit":5}}' }],
  ['with a query string', { parameters: { path: { id: '42' }, query: '?limit=5' } }],
  ['with the types swapped', { parameters: { path: { id: 42 }, query: { limit: '5' } } }],
  ['with blanks', { parameters: { path: { id: '42' }, query: { limit: 5, full: null } }, body: {} }],
])('arguments given %s come to the same call', (_, call) => {
  expect(check('GET /runs/{id}', call)).toEqual({ parameters: { path: { id: '42' }, query: { limit: 5 } } });
});

test.each([
  ['POST /runs/bulk_delete', '{"runs":{"state":"failed"},"limit":"5"}', { runs: { state: 'FAILED' }, limit: 5 }],
  ['POST /runs/bulk_delete', { runs: '{"state":"DONE"}' }, { runs: { state: 'DONE' } }],
  ['POST /runs/bulk_delete', undefined, {}],
  ['POST /runs/bulk_delete', { runs: { state_: 'DONE' } }, { runs: { state: 'DONE' } }],
  [
    'POST /runs/bulk_delete',
    { runs: { after: '2025-01-31T09:30+02:00' } },
    { runs: { after: '2025-01-31T09:30:00+02:00' } },
  ],
  ['POST /runs', { name: 'x' }, { name: 'x' }],
  ['POST /labels', { team: 'data', tier: 1 }, { team: 'data', tier: '1' }],
  ['POST /actions', { action: 'scale', replicas: '2' }, { action: 'scale', replicas: 2 }],
  ['POST /values', { value: '5' }, { value: '5' }],
  ['POST /pets', { name: 'Tom', lives: 9 }, { name: 'Tom', lives: 9 }],
  ['PATCH /runs/a', { note: null }, { note: null }],
])('%s takes the body %j as %j, and checking again changes nothing', (route, given, sent) => {
  const call = check(route, { body: given });
  expect(call.body).toEqual(sent);
  expect(check(route, call)).toEqual(call);
});

test.each([
  ['POST /runs/bulk_delete', { body: { ids: ['a'] } }, 'body has no "ids". It takes: runs, limit.'],
  ['POST /runs/bulk_delete', { body: { run: {} } }, 'Did you mean "runs"?'],
  ['POST /runs/bulk_delete', { body: '{"__proto__":{"a":1}}' }, 'has no "__proto__"'],
  ['POST /runs/bulk_delete', { body: '{"runs":' }, 'body must be object'],
  ['POST /runs/bulk_delete', { filter: {} }, 'has no "filter"'],
  ['POST /runs/bulk_delete', { body: { runs: { state: 'BAD' } } }, 'body.runs.state must be one of "FAILED", "DONE"'],
  ['POST /runs/bulk_delete', { body: { runs: { after: 'today' } } }, 'like "2025-01-31T09:00:00Z"'],
  ['POST /runs/bulk_delete', { body: { runs: null } }, 'body.runs must be object, not null'],
  ['POST /runs/bulk_delete', { body: { runs: { State: 'DONE', state: 'FAILED' } } }, 'has no "State"'],
  ['POST /runs/bulk_delete', { body: { runs: { State: 'DONE', STATE: 'FAILED' } } }, 'has no "STATE"'],
  ['POST /runs/bulk_delete', { body: { runs: { 'state!': 'DONE' } } }, 'has no "state!"'],
  ['POST /runs', { body: { Name: 'y' } }, 'has no "Name"'],
  ['POST /either', { body: { id: ['a'] } }, 'body has no "id"'],
  ['POST /runs', {}, 'body.name is required'],
  ['POST /actions', { body: { action: 'scale', replicas: 'two' } }, 'body.replicas must be integer'],
  ['POST /actions', { body: { action: 'scale', name: 'x' } }, 'body has no "name"'],
  ['POST /actions', { body: { action: 'stop' } }, /"scale".* Or: .*"rename"/],
  ['GET /runs/{id}', {}, 'parameters.path.id is required'],
  ['GET /runs/a', { parameters: { query: { limt: 5 } } }, 'Did you mean "limit"?'],
  ['GET /runs/a', { limit: 500 }, 'parameters.query.limit must be at most 200'],
  ['GET /runs/a', { limit: 1.5 }, 'must be integer'],
  ['GET /runs/a', { tags: [] }, 'is an empty list'],
  ['GET /runs/a', { sudo: 'root' }, '"sudo" cannot be set'],
  ['GET /runs/a', { parameters: { path: { id: 'b' } } }, 'given twice'],
  ['GET /runs/latest', { body: { state: 'DONE' } }, 'cannot send a body with GET'],
  ['PATCH /runs/a', { name: 'x' }, 'could be parameters.query.name or body.name'],
  ['PATCH /runs/a', { body: { tries: 2 ** 60 } }, 'Send its digits as a string'],
])('%s refuses %j and says how to fix it', (route, call, advice) => {
  expect(() => check(route, call)).toThrow(advice);
});

test('parameters that are themselves named query and path stay values', () => {
  const query = { query: '{"a":"b=c"}', path: 'src' };
  expect(check('GET /search', { parameters: { query } })).toEqual({ parameters: { query } });
  expect(check('GET /search', { query: 'a=b', path: 'src' }).parameters.query).toEqual({ query: 'a=b', path: 'src' });
});

test('a route with values in it resolves to the most literal operation and its arguments', () => {
  expect(check('get /runs/a%20b/?limit=5&tags=x&full=True', {})).toEqual({
    parameters: { path: { id: 'a b' }, query: { limit: 5, tags: ['x'], full: true } },
  });
  expect(resolveRoute(catalog, 'GET /runs/latest?x=1').operation.route).toBe('GET /runs/latest');
  expect(check('GET /runs/{run_id}', { id: 'a' })).toEqual({ parameters: { path: { id: 'a' } } });
  expect(resolveRoute({ ...catalog, server: 'https://host.test/api' }, 'GET /api/runs/a').operation.path).toBe(
    '/runs/{id}',
  );
});

test('a route that fits two operations equally, or none, resolves to nothing', () => {
  const crossed = catalogOf({ '/{team}/runs': { get: {} }, '/teams/{name}': { get: {} } });
  expect(resolveRoute(crossed, 'GET /teams/runs')).toBeUndefined();
  expect(resolveRoute(crossed, 'DELETE /teams/a')).toBeUndefined();
});
