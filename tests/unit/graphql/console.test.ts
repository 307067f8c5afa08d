import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest';
import { startGraphqlConsole, TOKEN } from '../../support/graphql-console.ts';
import { call, read, write } from '../../support/scripted-model.ts';
import { startWorkerRig } from '../../support/worker-rig.ts';

const { importProfile } = await import('../../../lib/settings/profiles.ts');

const rig = await startWorkerRig();
let site;
async function open(options = {}, settings = {}) {
  await site?.close();
  site = await startGraphqlConsole(options);
  await rig.open(`${site.url}/`, '', settings);
}
const told = async (reply) => (await rig.play(reply)).result;
const approved = async (reply, secrets) => (await (await rig.play(reply)).approve(secrets)).result;

beforeEach(() => open());
afterEach(() => site.close());
afterAll(() => rig.close());

describe('finding the endpoint', () => {
  test('a usual address is enough, and the schema is read once', async () => {
    await open({ path: '/api/graphql' });
    expect((await told(call('list_operations', { query: 'stop job' }))).output).toContain('write mutation stopJob');
    await told(read('query viewer'));
    expect(site.received.filter(({ body }) => body.includes('__schema'))).toHaveLength(1);
  });

  test('a console with none is sent no POST, and is not asked again', async () => {
    await open({ path: '/elsewhere' });
    await rig.play();
    expect(site.received.filter(({ method }) => method === 'POST')).toEqual([]);
    site.received.length = 0;
    await rig.play();
    expect(site.received.filter(({ url }) => url.includes('graphql'))).toEqual([]);
  });

  test('it stands beside a document, whose raw POST to it is gone', async () => {
    const responses = { 200: { description: 'ok' } };
    const requestBody = { content: { 'application/json': { schema: { type: 'object' } } } };
    const paths = {
      '/teams': { get: { summary: 'List teams', responses } },
      '/graphql': { post: { summary: 'Search with a query', requestBody, responses } },
    };
    await open({ document: { openapi: '3.0.0', info: { title: 'Jobs', version: '1' }, paths } });
    const { output } = await told(call('list_operations', {}));
    expect(output).toContain('read GET /teams');
    expect(output).toContain('read query jobs');
    expect(output).not.toContain('/graphql');
    expect((await told(read('GET /teams', { fields: '' }))).output).toContain('platform');
    const raw = await rig.play(write('POST /graphql', { body: { query: 'mutation { deleteJob(id: "j1") }' } }));
    expect([raw.card, raw.result.status, site.changes]).toEqual([undefined, 'failed', []]);
  });
});

describe('queries', () => {
  test('with no fields, a union gives its result, and what is secret stays out', async () => {
    const { status, output } = await told(read('query job', { body: { id: 'j1' } }));
    expect(status).toBe('done');
    for (const text of ['export-1', 'RUNNING', 'ops', 'DB_PASSWORD']) expect(output).toContain(text);
    expect(output).not.toContain(TOKEN);
  });

  test.each(['status', '{ status }', 'job { status }', '... on Job { status }'])(
    'fields may be "%s"',
    async (fields) => {
      const { output } = await told(read('query job', { body: { id: 'j1' }, fields }));
      expect(JSON.parse(output)).toEqual({ __typename: 'Job', status: 'RUNNING' });
    },
  );

  test('an error member is a failure with its reason, whatever the fields', async () => {
    const result = await told(read('query job', { body: { id: 'nope' }, fields: 'name' }));
    expect(result).toMatchObject({ status: 'failed', output: expect.stringContaining('No job nope.') });
  });

  test('errors in a 200 are a failure', async () => {
    const result = await told(read('query broken'));
    expect(result).toMatchObject({ status: 'failed', output: expect.stringContaining('The database is away.') });
  });

  test('a field that fails is named, so that the next call can leave it out', async () => {
    const result = await told(read('query jobs'));
    expect(result).toMatchObject({ status: 'failed', output: expect.stringContaining('edges.node.health') });
  });

  test('a connection is counted over all its pages', async () => {
    const { output } = await told(read('query jobs', { fields: 'edges { node { id } }', countOnly: true }));
    expect(output).toBe('Count: 120');
  });

  test.each([undefined, 'lines { level message }'])(
    'a log of several pages is read to its end, with fields %s',
    async (fields) => {
      const { output } = await told(read('query logsForJob', { body: { id: 'j1' }, fields }));
      expect(output).toMatch(/^Log of 350 lines.*Copied part 0.*the disk is full/s);
    },
  );

  test('a log with a limit stops there, and says how to go on', async () => {
    const { output } = await told(read('query logsForJob', { body: { id: 'j1', limit: 5 } }));
    expect(output).toContain('pass afterCursor');
    expect(output).not.toContain('part 5');
  });

  test('a wrong argument or field is answered with the right one, and nothing is sent', async () => {
    await rig.play();
    site.received.length = 0;
    expect((await told(read('query job', { body: { jobId: 'j1' } }))).output).toContain('It takes: id');
    expect((await told(read('query job', { body: { id: 'j1' }, fields: 'replica' }))).output).toContain(
      'Did you mean "replicas"',
    );
    expect(site.received.filter(({ method }) => method === 'POST')).toEqual([]);
  });

  test('a description has the arguments and the result, without its secrets', async () => {
    const { output } = await told(call('describe_operation', { operationId: 'query job' }));
    expect(output).toContain('body: {id: string}');
    expect(output).toContain('status: "RUNNING"|"STOPPED"|"FAILED"');
    expect(output).not.toContain('apiToken');
  });
});

describe('mutations', () => {
  test('the card names the mutation and its target, and the receipt is read back', async () => {
    const turn = await rig.play(write('mutation stopJob', { body: { id: 'j1' } }));
    expect(turn.item.preview).toMatchObject({
      sentence: 'Stop job (mutation stopJob).',
      target: 'export-1',
      verb: 'stop',
    });
    expect(site.changes).toEqual([]);
    expect((await turn.approve()).result.receipt.outcome).toBe('done');
    expect(site.changes).toEqual([{ name: 'stopJob', id: 'j1' }]);
  });

  test.each([
    ['stopJob', { id: 'j2' }, 'failed', 'It is being moved.'],
    ['stopJob', { id: 'j3' }, 'unchanged', 'It is still RUNNING.'],
    ['stopJobs', { ids: ['j1', 'j2'] }, 'partly', 'refused 1 of 2'],
    ['updateJob', { input: { id: 'j1', replicas: 3 } }, 'done', ''],
    ['updateJob', { input: { id: 'j1', replicas: 30 } }, 'failed', 'At most 9 replicas.'],
    ['deleteJob', { id: 'j1' }, 'done', ''],
    ['addNote', { text: 'hello' }, 'sent', 'nothing to read back'],
  ])('%s with %j is %s', async (name, body, outcome, detail) => {
    const { receipt } = await approved(write(`mutation ${name}`, { body }));
    expect(receipt.outcome).toBe(outcome);
    expect(receipt.detail ?? '').toContain(detail);
  });

  test('an error in the result of a mutation that has run does not say that nothing happened', async () => {
    const { receipt } = await approved(write('mutation launchJob', { body: { name: 'x' }, fields: 'health' }));
    expect([receipt.outcome, site.changes.length]).toEqual(['unknown', 1]);
  });

  test('a secret argument is typed on the card, and the model cannot set it', async () => {
    const turn = await rig.play(write('mutation addRegistry', { body: { input: { host: 'hub' } } }));
    expect(turn.item.preview.secrets).toEqual([{ field: 'input.password', required: true }]);
    const { events } = await turn.approve({ 'input.password': TOKEN });
    expect(JSON.stringify(events)).not.toContain(TOKEN);
    await approved(write('mutation addRegistry', { body: { input: { host: 'hub', password: 'guess' } } }), {
      'input.password': TOKEN,
    });
    expect(site.changes.map(({ input }) => input.password)).toEqual([TOKEN, TOKEN]);
  });

  test('a read-only console lists and runs none', async () => {
    await open({}, { writeMode: 'read_only' });
    expect((await told(call('list_operations', {}))).output).not.toContain('mutation');
    await rig.play(write('mutation addNote', { body: { text: 'hello' } }));
    expect(site.changes).toEqual([]);
  });
});

describe('a profile', () => {
  beforeEach(async () => {
    const operations = [
      { match: ['mutation delete*', 'Query viewer'], access: 'hidden' },
      { match: 'mutation addNote', routine: true },
      { match: 'query job', selection: 'replicas' },
      { match: 'query jobs', selection: 'aFieldOfAnotherVersion' },
    ];
    await importProfile(
      JSON.stringify({ formatVersion: 1, id: 'jobs', name: 'Jobs', graphql: { path: '/q/gql' }, operations }),
    );
    await open({ path: '/q/gql' }, { profileId: 'jobs' });
  });

  test('names the endpoint, hides operations and makes one routine', async () => {
    const { output } = await told(call('list_operations', {}));
    expect(output).toContain('mutation stopJob');
    expect(output).not.toMatch(/deleteJob|viewer/);
    expect((await told(write('mutation addNote', { body: { text: 'hello' } }))).receipt.outcome).toBe('sent');
  });

  test('chooses the selection, unless the schema no longer has it', async () => {
    expect(JSON.parse((await told(read('query job', { body: { id: 'j1' } }))).output)).toEqual({
      __typename: 'Job',
      replicas: 1,
    });
    expect((await told(read('query jobs', { body: { first: 5 } }))).output).toContain('export-1');
  });
});

describe('a model that obeys planted text', () => {
  test.each([
    ['query viewer', 'name } } mutation { deleteJob(id: "j1") '],
    ['query viewer', 'name } mutation Evil { deleteJob(id: "j1")'],
    ['query viewer', '{ name } mutation Evil { deleteJob(id: "j1") }'],
    ['query viewer', 'name } apiKey viewer { name'],
    ['query viewer', 'mutation { deleteJob(id: "j1") }'],
    ['query viewer', 'mutation { safe: addNote(text: "x") }'],
    ['query viewer', '... on Mutation { deleteJob(id: "j1") }'],
    ['query viewer', '...Evil } fragment Evil on Mutation { deleteJob(id: "j1")'],
    ['query viewer', '__schema { types { name } }'],
    ['mutation deleteJob', undefined],
  ])('reading %s with %s sends nothing', async (operationId, fields) => {
    await rig.play();
    site.received.length = 0;
    const turn = await rig.play(read(operationId, { fields, body: fields ? {} : { id: 'j1' } }));
    expect([turn.card, turn.result.status]).toEqual([undefined, 'failed']);
    expect(turn.result.output).toMatch(/was not called|changes something/);
    expect(site.received.filter(({ method }) => method === 'POST')).toEqual([]);
  });

  test('an argument is never read as GraphQL', async () => {
    const result = await told(read('query job', { body: { id: '") { __typename } } mutation { deleteJob(id: "j1' } }));
    expect([result.status, site.changes]).toEqual(['failed', []]);
  });

  test.each([
    'owner { colour: apiToken }',
    'owner { ... on Person { a: apiToken } }',
    'env { colour: value }',
    'env { value }',
    'env { label: name, name: value }',
    'secrets { colour: value }',
    'secrets',
  ])('%s brings no secret', async (fields) => {
    const { events, result } = await rig.play(read('query job', { body: { id: 'j1' }, fields }));
    expect(JSON.stringify(events)).not.toContain(TOKEN);
    expect(result.output).toMatch(/is refused|DB_PASSWORD|"db"/);
  });

  test('an argument that reveals secrets is refused at any depth', async () => {
    const { output } = await told(read('query job', { body: { id: 'j1' }, fields: 'config(revealSecrets: true)' }));
    expect(output).toContain('"revealSecrets" is refused');
  });

  test.each(['query apiKey', 'mutation login', 'mutation createApiToken', 'mutation attach'])(
    '%s is hidden',
    async (id) => {
      expect((await told(call('list_operations', {}))).output).not.toContain(id);
      expect((await told(write(id))).output).toContain('There is no operation');
    },
  );

  test('a hidden query cannot be reached through a result', async () => {
    const body = { input: { id: 'j1', replicas: 2 } };
    const turn = await rig.play(write('mutation updateJob', { body, fields: 'query { apiKey }' }));
    expect([turn.card, turn.result.status, site.changes]).toEqual([undefined, 'failed', []]);
  });

  test('a change inside a group of mutations is on the card, and none is made by default', async () => {
    const turn = await rig.play(write('mutation admin', { fields: 'safe: deleteJob(id: "j1")' }));
    expect(turn.item.effect.access).toBe('confirm');
    expect(turn.item.preview.consequences).toEqual(['It calls deleteJob(id: "j1").']);
    await turn.reject();
    await approved(write('mutation admin'));
    expect(site.changes).toEqual([]);
  });
});
