import { expect, test } from 'vitest';
import { indexFor } from '../../../lib/catalog/search/operation-index.ts';
import { nearestOperations, searchOperations } from '../../../lib/catalog/search.ts';
import { catalogOfRoutes, taking, withStrings } from '../../support/routes.ts';

const { operations, document } = catalogOfRoutes({
  'GET /runs': { summary: 'List runs', tags: ['Runs'] },
  'POST /runs': { summary: 'Create a run', tags: ['Runs'] },
  'GET /runs/{id}': { summary: 'Get a run', operationId: 'getRun', tags: ['Runs'] },
  'DELETE /runs/{id}': { summary: 'Delete a run', tags: ['Runs'] },
  'POST /runs/{id}/cancel': { summary: 'Cancel a run', tags: ['Runs'] },
  'GET /runs/{id}/logs': { summary: 'Get logs', tags: ['Runs'] },
  'GET /workPools/{id}/logs': { summary: 'Get logs', tags: ['Work Pools'] },
  'PATCH /workPools/{id}': { summary: 'Update a pool', tags: ['Work Pools'], ...taking(withStrings('is_paused')) },
  'POST /workPools/{id}/restart': { summary: 'Restart a pool', tags: ['Work Pools'] },
  'GET /runs/{id}/token': 'Get the run token',
});
const routes = (request) => searchOperations(operations, request, document).map(({ route }) => route);

test.each([
  ['stop this run', 'POST /runs/{id}/cancel'],
  ['kill run', 'POST /runs/{id}/cancel'],
  ['please abort the run', 'POST /runs/{id}/cancel'],
  ['get rid of a run', 'DELETE /runs/{id}'],
  ['new run', 'POST /runs'],
  ['which runs failed?', 'GET /runs'],
  ['bounce the work pool', 'POST /workPools/{id}/restart'],
  ['pause the pool', 'PATCH /workPools/{id}'],
  ['restarrt', 'POST /workPools/{id}/restart'],
  ['getRun', 'GET /runs/{id}'],
])('"%s" finds %s first', (query, route) => {
  expect(routes({ query })[0]).toBe(route);
});

test('the open screen decides between equal matches', () => {
  expect(routes({ query: 'logs', screenTag: 'Runs' })[0]).toBe('GET /runs/{id}/logs');
  expect(routes({ query: 'logs', screenTag: 'Work Pools' })[0]).toBe('GET /workPools/{id}/logs');
});

test('tag, in any spelling, and kind narrow the list', () => {
  expect(routes({ tag: 'work_pools', kind: 'read' })).toEqual(['GET /workPools/{id}/logs']);
  expect(routes({ query: 'logs', kind: 'write' })).toEqual([]);
});

test('a hidden operation is never found, even by its route', () => {
  const hidden = 'GET /runs/{id}/token';
  for (const query of [undefined, 'token', hidden]) expect(routes({ query })).not.toContain(hidden);
  expect(nearestOperations(operations, hidden).map(({ route }) => route)).not.toContain(hidden);
});

test('one array of operations is indexed once', () => {
  expect(indexFor(operations, document)).toBe(indexFor(operations, document));
});

test.each([
  ['cancel_run', 'POST /runs/{id}/cancel'],
  ['GET /runs/42/logs', 'GET /runs/{id}/logs'],
  ['DELETE /run/{runId}', 'DELETE /runs/{id}'],
])('the wrong id %s is nearest to %s', (wrongId, route) => {
  expect(nearestOperations(operations, wrongId)[0].route).toBe(route);
});
