import { expect, test } from 'vitest';
import { consoleOperations } from '../../../lib/connections/console/calls/operations.ts';
import { describeOperation } from '../../../lib/tools/describe-operation.ts';
import { listOperations } from '../../../lib/tools/list-operations.ts';
import { catalogOfRoutes, inQuery, taking, withStrings } from '../../support/routes.ts';

const catalog = catalogOfRoutes({
  ...Object.fromEntries(
    Array.from({ length: 40 }, (_, n) => [`GET /reports/r${n}`, { summary: 'Get a report', tags: ['Reports'] }]),
  ),
  'GET /runs': { summary: 'List runs', tags: ['Runs'], ...inQuery('state', 'sudo', 'raw_values') },
  'POST /runs/filter': { tags: ['Runs'], ...taking(withStrings('name', 'include_secrets')) },
  'DELETE /runs/{id}': { summary: 'Delete a run', tags: ['Runs'] },
  'GET /runs/{id}/token': { tags: ['Tokens'] },
});
const profile = { forbiddenParameters: ['rawValues'], operations: [{ match: 'DELETE *', roles: ['admin'] }] };

async function use(definition, input, { role = 'admin', writeMode = 'ask' } = {}) {
  const tool = definition.offer({
    operations: consoleOperations({ session: { catalog, profile, installation: { writeMode } } }, role),
  });
  return (await tool.prepare(input)).result.output;
}

test('a search gives the true count and the first ten', async () => {
  const [heading, ...lines] = (await use(listOperations, { query: 'report' })).split('\n');
  expect(heading).toMatch(/^40 matches; the first 10/);
  expect(lines).toHaveLength(10);
  expect(lines[0]).toBe('read GET /reports/r0: Get a report');
});

test.each([{}, { query: 'zebra' }, { tag: 'Tokens' }])(
  '%j gives the tags, but none of hidden operations',
  async (input) => {
    expect(await use(listOperations, input)).toMatch(/43 operations.*Reports \(40\), Runs \(3\)\.$/);
  },
);

test.each([
  [{ role: 'viewer' }, 'the viewer role cannot use it'],
  [{ writeMode: 'read_only' }, 'set to read only'],
])('with %j a write is neither listed nor described', async (who, reason) => {
  expect(await use(listOperations, { query: 'delete run' })).toContain('write DELETE /runs/{id}');
  expect(await use(listOperations, { query: 'delete run' }, who)).not.toContain('DELETE');
  await expect(use(describeOperation, { operationId: 'DELETE /runs/{id}' }, who)).rejects.toThrow(reason);
});

test('a hidden operation is not described', async () => {
  await expect(use(describeOperation, { operationId: 'GET /runs/{id}/token' })).rejects.toThrow('no operation');
});

test.each([
  ['GET /runs', 'state'],
  ['POST /runs/filter', 'name'],
])('the description of %s leaves forbidden parameters out', async (operationId, allowed) => {
  const text = await use(describeOperation, { operationId });
  expect(text).toContain(allowed);
  expect(text).not.toMatch(/sudo|raw_values|include_secrets/);
});
