import { expect, test } from 'vitest';
import { jobsDocument } from '../../support/console-site.ts';

const { mergeSources } = await import('../../../lib/connections/console/sources.ts');
const { basesFor } = await import('../../../lib/connections/console/site.ts');
const { loadCatalog } = await import('../../../lib/openapi/load.ts');
const { buildRequest } = await import('../../../lib/openapi/request.ts');

const installation = { id: 'https://console.test', apiBase: 'https://console.test/api' };
const documented = loadCatalog(JSON.stringify(jobsDocument({ paths: { '/jobs/search/': { post: {} } } })));
const sourceOf = (accesses, rest) => ({
  document: {},
  operations: Object.entries(accesses).map(([route, access]) => {
    const [method, path] = route.split(' ');
    return { id: route, route, method, path, access, parameters: [], tags: [], summary: '', description: '' };
  }),
  ...rest,
});
const merged = (...sources) => mergeSources({ installation }, documented, sources);
const accessesOf = ({ operations }) => Object.fromEntries(operations.map(({ route, access }) => [route, access]));

test('an operation that two sources know is listed once, with the stricter access', () => {
  const other = sourceOf({
    'POST /api/jobs/': 'confirm',
    'GET /api/jobs/{id}': 'hidden',
    'DELETE /api/jobs/nightly': 'read',
  });
  const before = accessesOf(documented);
  expect(accessesOf(merged(other))).toEqual({ ...before, 'POST /jobs': 'confirm', 'GET /jobs/{job_id}': 'hidden' });
  expect(accessesOf(documented)).toEqual(before);
});

test('a request that is only presumed to write stays a read where the document shows that it is one', () => {
  const accesses = { 'POST /api/jobs/search': 'confirm' };
  expect(accessesOf(merged(sourceOf(accesses, { presumesWrites: true })))['POST /jobs/search/']).toBe('read');
  expect(accessesOf(merged(sourceOf(accesses)))['POST /jobs/search/']).toBe('confirm');
});

test('other operations are sent to where they were found, within the API or beside it', () => {
  const catalog = merged(sourceOf({ 'GET /api/queues': 'read', 'GET /grid/data': 'read' }));
  const addresses = catalog.operations.slice(-2).map((operation) => {
    const request = buildRequest(operation, {}, undefined, catalog);
    return basesFor(installation, request) + request.target;
  });
  expect(addresses).toEqual(['https://console.test/api/queues', 'https://console.test/grid/data']);
});
