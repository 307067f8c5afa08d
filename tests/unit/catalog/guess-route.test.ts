import { expect, test } from 'vitest';
import { guessRoute } from '../../../lib/openapi/resolve-route.ts';
import { catalogOf } from '../../support/documents.ts';

const catalog = catalogOf({
  '/api/projects/{project}': { delete: {} },
  '/api/projects/{project}/agents/{id}': { delete: {} },
  '/api/projects/{project}/runs': { get: {}, delete: {} },
  '/api/projects/{project}/runs/{id}/logs': { get: {} },
  '/api/admin/users/{id}': { delete: {} },
  '/api/v1/jobs': { get: {} },
  '/api/v2/jobs': { get: {} },
});
const guess = (text) => guessRoute(catalog, text, 'project');

test.each([
  ['read GET /api/projects/{project}/runs', 'GET /api/projects/{project}/runs'],
  ['GET /api/projects/{project}/runs: runs and their total', 'GET /api/projects/{project}/runs'],
  ['GET /runs', 'GET /api/projects/{project}/runs'],
  ['GET /api/runs', 'GET /api/projects/{project}/runs'],
  ['GET /api/production/runs', 'GET /api/projects/{project}/runs'],
  ['GET /api/projects/p/run/7/logs', 'GET /api/projects/{project}/runs/{id}/logs'],
  ['DELETE /agents/{agentId}', 'DELETE /api/projects/{project}/agents/{id}'],
])('%s can only mean %s', (text, route) => {
  expect(guess(text).operation.route).toBe(route);
});

test('values in a shortened route are kept', () => {
  expect(guess('GET /runs/7/logs?tail=5').inRoute.parameters).toEqual({ path: { id: '7' }, query: { tail: '5' } });
});

test.each([
  ['fits two versions', 'GET /jobs'],
  ['leaves out whose they are', 'GET /logs'],
  ['leaves out a word that matters', 'DELETE /users/7'],
  ['would make its one word a project', 'DELETE /api/agents'],
  ['would turn one into all', 'DELETE /api/projects/p/run'],
  ['has another method', 'POST /runs'],
])('a route that %s is not guessed', (_why, text) => {
  expect(guess(text)).toBeUndefined();
});
