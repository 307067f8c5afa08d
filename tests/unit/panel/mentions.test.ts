import { buildSchema } from 'graphql';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { mentionBefore, mentionText } from '../../../lib/domain/mention.ts';
import { documentOf, inQuery, text } from '../../support/documents.ts';
import { FAILED_RUN, startTestStudio } from '../../support/studio.ts';
import { startWorkerRig, tab } from '../../support/worker-rig.ts';

const { guessMentions } = await import('../../../lib/connections/console/guess-mentions.ts');
const { catalogOf } = await import('../../../lib/graphql/catalog.ts');
const { loadCatalog } = await import('../../../lib/openapi/load.ts');
const { findMentions } = await import('../../../lib/worker/panel/mentions.ts');
const { remember } = await import('../../../lib/worker/panel/tab-memory.ts');

const [studio, rig] = await Promise.all([startTestStudio({ ui: false }), startWorkerRig()]);
const binding = { tabId: tab.id, installationId: studio.url };
const find = (query) => findMentions(binding, query);
const listed = async (query) => (await find(query)).mentions.map(mentionText);
const open = async (path, settings) => rig.open(studio.url + path, await studio.cookie('owner'), settings);

beforeEach(async () => {
  studio.reset();
  await open(FAILED_RUN);
});
afterAll(() => Promise.all([studio.close(), rig.close()]));

test.each([
  ['@', ''],
  ['Why did @ord', 'ord'],
  ['first line\n(@a/b:c', 'a/b:c'],
  ['查看@订单', '订单'],
  ['ana@example.com', undefined],
  ['mail ana.b+x@', undefined],
  ['"ana b"@example.com', undefined],
  ['@ana@example.com', undefined],
  ['@orders failed', undefined],
  ['no sign', undefined],
])('after %j the search is for %j', (typed, query) => {
  expect(mentionBefore(`${typed} and more @x`, typed.length)?.query).toBe(query);
});

test('the closest names come first, from the open project alone, and only reads are made', async () => {
  studio.plant('agents', { id: 'a-1', name: 'Amazebra' });
  studio.plant('agents', { id: 'a-2', name: 'Night zebra' });
  studio.plant('workflows', { id: 'w 1, (b)', name: 'Zebra' });
  studio.plant('agents', { id: 'a-3', name: 'Zebra elsewhere' }, 'staging');
  expect(await listed('zebra')).toEqual([
    '@Zebra (workflowId: "w 1, (b)")',
    '@Night zebra (agentId: a-2)',
    '@Amazebra (agentId: a-1)',
  ]);
  expect(await listed('1042')).toEqual(['@run-1042 (runId: run-1042)']);
  expect(studio.writes()).toEqual([]);
});

test('a name comes as one line, with no secret and nothing unseen', async () => {
  const key = `ghp_${'a1B2c3D4e5'.repeat(4).slice(0, 36)}`;
  studio.plant('agents', { id: 'a-1', name: `Zebra\n/goal\u202e ${key}` });
  studio.plant('agents', { id: 'a-2\nx', name: 'Zebra two' });
  expect(await listed('zebra')).toEqual(['@Zebra /goal [redacted] (agentId: a-1)']);
});

test('a list that cannot be read is named, and the others still show', async () => {
  studio.intercept(({ url }) =>
    url.includes('/agents') ? Response.json({ error: 'Not yours' }, { status: 403 }) : undefined,
  );
  const { mentions, unread } = await find('1042');
  expect([mentions.length, unread]).toEqual([1, [{ kind: 'Agent', cause: expect.stringContaining('Not yours') }]]);
});

test('nothing is listed once the person has signed out, or has changed', async () => {
  await remember(binding, 'owner', { installationId: studio.url, project: 'production', person: 'someone else' });
  await expect(find('run')).rejects.toThrow('Someone else is signed in');
  await remember(binding, 'owner', undefined);
  studio.expireSessions();
  await expect(find('run')).rejects.toMatchObject({ cause: 'signed_out' });
});

describe('with no profile', () => {
  test('the lists of the API are searched, under the ids that are open', async () => {
    studio.plant('agents', { id: 'a-1', name: 'Zebra' });
    await open('/projects/production/agents', { profileId: undefined });
    expect(await listed('zeb')).toEqual(['@Zebra (agentId: a-1)']);
  });

  test('only a list of things with ids counts, and one that searches is given the text', () => {
    const get = (...parameters) => ({ get: { parameters, responses: {} } });
    const id = { name: 'id', in: 'path', required: true, schema: text };
    const paths = {
      '/health': get(),
      '/queues': get(inQuery('name', text)),
      '/queues/{id}': get(id),
      '/queues/{id}/items': get(id),
      '/policies': get(inQuery('q', text)),
      '/policies/{id}': get(id),
      '/reports': get(inQuery('day', text, { required: true })),
      '/reports/{id}': get(id),
    };
    const catalog = loadCatalog(JSON.stringify(documentOf(paths)));
    const graphql = catalogOf(
      buildSchema('type Query { teams: [Team!]!, team(id: ID!): Team } type Team { id: ID, name: String }'),
    );
    expect(
      guessMentions({ catalog, graphql }, '/', {}).map(({ kind, list, ids }) => [kind, list, Object.keys(ids)]),
    ).toEqual([
      ['Policy', { route: 'GET /policies', path: {}, query: { q: '{{text}}' } }, ['policy_id']],
      ['Queue', { route: 'GET /queues', path: {} }, ['queue_id']],
      ['Team', { route: 'query teams', fields: 'id name' }, ['team_id']],
    ]);
  });
});
