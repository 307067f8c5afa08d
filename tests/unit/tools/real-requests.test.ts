import { describe, expect, test } from 'vitest';
import { attach, fakePage, html, jobsDocument, serveRoutes, setCookie, status } from '../../support/console-site.ts';
import { content, inQuery, integer, object, text } from '../../support/documents.ts';
import { sendJson } from '../../support/serve.ts';

const { consoleConnection } = await import('../../../lib/connections/console/connection.ts');
const { prepareCall } = await import('../../../lib/connections/console/calls/prepare-call.ts');
const { openChannel } = await import('../../../lib/gate/channel.ts');
const { changeInstallation } = await import('../../../lib/settings/installations.ts');
const { callReadOperation } = await import('../../../lib/tools/call-read-operation.ts');
const { callWriteOperation } = await import('../../../lib/tools/call-write-operation.ts');
const { testOutlet } = await import('../../support/test-gate.ts');

/** The call tools on a real server. Each gives what the model would read. */
async function start(paths, routes, more = {}) {
  const site = await serveRoutes({ '/openapi.json': jobsDocument({ paths, ...more }), '/jobs': [], ...routes });
  const page = fakePage(`${site.url}/`);
  const { open, installation, current } = await attach(page);
  const use =
    (definition) =>
    async (operationId, input = {}) => {
      const session = await open();
      const { signal } = new AbortController();
      const connections = [{ ...consoleConnection({ session, project: '' }, page), side: 'own' }];
      const owner = { installationId: installation.id };
      const channel = openChannel({ connections, outlet: testOutlet(connections), owner }, signal);
      const tool = definition.offer({ session, operations: connections[0] });
      const { effect, present } = await tool.prepare({ operationId, ...input }, signal, {});
      return present(await channel.send(effect), channel.read);
    };
  return { site, page, open, installation, current, read: use(callReadOperation), write: use(callWriteOperation) };
}

test('the model learns a new id from Location, and never a credential', async () => {
  const secret = 'q8w7e6r5t4y3u2i1o0p9';
  const { write } = await start({}, { '/jobs': status(201, { location: `/jobs/j%207?s=${secret}` }) });
  setCookie('session', secret);
  const { output } = await write('POST /jobs');
  expect(output).toContain('/jobs/j%207?s=[redacted]');
  expect(output).toContain('GET /jobs/{job_id} with {"job_id":"j 7"}');
  expect(output).not.toContain('empty');
});

test('an ETag reaches the model and goes back in If-Match', async () => {
  const put = { parameters: [{ name: 'If-Match', in: 'header', required: true, schema: text }] };
  const { site, read, write } = await start(
    { '/config': { get: {}, put } },
    { '/config': status(200, { etag: '"v1"' }) },
  );
  expect((await read('GET /config')).output).toContain('etag: "v1"');
  await write('PUT /config', { parameters: { header: { 'if-match': '"v1"' } } });
  expect(site.requestsTo('/config').at(-1).headers['if-match']).toBe('"v1"');
});

test("a card shows a write's headers, and reads its target with them", async () => {
  const parameters = [{ name: 'X-Tenant', in: 'header', required: true, schema: text }];
  const { site, page, open } = await start(
    { '/notes/{id}': { parameters, get: {}, delete: {} } },
    { '/notes/1': { name: 'Plan' } },
  );
  const reach = { session: await open(), project: '' };
  const { effect } = prepareCall(reach, 'write', { operationId: 'DELETE /notes/1', 'X-Tenant': 'acme' });
  const connection = consoleConnection(reach, page);
  const card = await connection.preview(effect, (read) => connection.send(read, new AbortController().signal));
  expect(card).toMatchObject({ target: 'Plan', changes: [{ field: 'X-Tenant', after: 'acme' }] });
  expect(card.request).toBe(`DELETE ${site.url}/notes/1\nx-tenant: acme`);
  expect(site.requestsTo('/notes/1')[0].headers['x-tenant']).toBe('acme');
});

test('a header cannot name another project, and is given the open one', async () => {
  const get = { parameters: [{ name: 'X-Project-Id', in: 'header', schema: text }] };
  const { open } = await start({ '/notes': { get } }, {});
  const profile = { project: { parameter: 'projectId' }, forbiddenParameters: [], operations: [] };
  const reach = { session: { ...(await open()), profile }, project: 'ours' };
  const prepare = (input) => prepareCall(reach, 'read', { operationId: 'GET /notes', ...input });
  expect(prepare({}).effect.request.call.parameters).toEqual({ header: { 'X-Project-Id': 'ours' } });
  expect(() => prepare({ 'X-Project-Id': 'theirs' })).toThrow('cannot reach another');
});

test('a write says which of its fields the document calls read-only', async () => {
  const post = { requestBody: content(object({ name: text, state: { ...text, readOnly: true } })) };
  const { write } = await start({ '/notes': { post } }, { '/notes': {} });
  expect((await write('POST /notes', { body: { name: 'a', state: 'done' } })).output).toMatch(/read-only.*: state\./);
});

test('a plain read names the page that only Link gives', async () => {
  const link = '</notes?page=2>; rel="next"';
  const notes = (response) => response.writeHead(200, { link }).end('[1,2,3]');
  const { read } = await start({ '/notes': { get: { parameters: [inQuery('page', integer)] } } }, { '/notes': notes });
  expect((await read('GET /notes')).output).toContain('More pages follow, so the total is higher. Next page: page=2.');
});

describe("the app's own page", () => {
  const app = html('<!doctype html><div id="root"></div>');

  test('fails a read, and leaves a write unknown', async () => {
    const { read, write } = await start({}, { '/jobs/1': app });
    expect(await read('GET /jobs/1')).toMatchObject({
      status: 'failed',
      output: expect.stringContaining('a web page'),
    });
    expect((await write('DELETE /jobs/1')).status).toBe('unknown');
  });

  test('is not seen in a declared page, or in JSON that is labelled HTML', async () => {
    const paths = { '/report': { get: { responses: { 200: content(text, 'text/html') } } } };
    const { read } = await start(paths, { '/report': app, '/jobs/1': html('{"note":"<html>"}') });
    for (const route of ['GET /report', 'GET /jobs/1']) expect((await read(route)).status).toBe('done');
  });
});

describe('a redirect', () => {
  test.each(['/notes/?q=other', 'http://127.0.0.1/notes/'])(
    'to %s is read at our own address, with our query and body',
    async (location) => {
      const post = {
        summary: 'Search notes',
        parameters: [inQuery('q', text)],
        requestBody: content(object({ n: integer })),
      };
      const { site, read } = await start(
        { '/notes/search': { post } },
        {
          '/notes/search': status(307, { location: location.replace('/notes', '/notes/search') }),
          '/notes/search/': ['found'],
        },
      );
      expect((await read('POST /notes/search', { q: 'a', n: 1 })).output).toContain('found');
      expect(site.requestsTo('/notes/search/?q=a')).toMatchObject([{ method: 'POST', body: '{"n":1}' }]);
    },
  );

  test.each([
    ['another path', {}, '/jobs/2'],
    ['another host', {}, 'http://localhost/notes/'],
    ['a slash that makes another operation', { '/notes/': { get: {} } }, '/notes/'],
  ])('to %s is not followed', async (_, paths, location) => {
    const { site, read } = await start({ '/notes': { get: {} }, ...paths }, { '/notes': status(307, { location }) });
    await read('GET /jobs');
    expect((await read('GET /notes')).status).toBe('failed');
    expect([...site.requestsTo('/notes/'), ...site.requestsTo('/jobs/2')]).toEqual([]);
  });
});

describe("an operation's own server", () => {
  test("comes before its path's, with its variables, wherever the document's host really is", async () => {
    const own = [{ url: 'https://docs.invalid/{version}', variables: { version: { default: 'v3' } } }];
    const paths = { '/notes': { servers: [{ url: '/v2' }], get: {}, post: { servers: own } } };
    const routes = { '/v1/jobs': [], '/v2/notes': ['two'], '/v3/notes': ['three'] };
    const { read, write } = await start(paths, routes, { servers: [{ url: 'https://docs.invalid/v1' }] });
    expect((await read('GET /notes')).output).toContain('two');
    expect((await write('POST /notes')).output).toContain('three');
  });

  test('on another origin gets nothing until it is allowed, and no CSRF token then', async () => {
    const elsewhere = await serveRoutes({ '/notes': ['there'] });
    const { write, installation, current } = await start(
      { '/notes': { servers: [{ url: elsewhere.url }], post: {} } },
      {},
    );
    setCookie('csrftoken', 'django');
    await expect(write('POST /notes')).rejects.toThrow(`served by ${elsewhere.url}`);
    expect(elsewhere.received).toEqual([]);
    expect((await current()).wantedOrigins).toEqual([elsewhere.url]);
    await changeInstallation(installation.id, { allowedOrigins: [elsewhere.url] });
    expect((await write('POST /notes')).output).toContain('there');
    expect(elsewhere.received[0].headers['x-csrftoken']).toBeUndefined();
  });
});

describe('countOnly', () => {
  const ROWS = Array.from({ length: 230 }, (_, id) => ({ id, state: id % 10 ? 'done' : 'failed' }));
  const listing = (...names) => ({ get: { parameters: names.map((name) => inQuery(name, {})) } });
  const paged = (wrap) => (response, request) => {
    const { limit = 50, offset = 0 } = Object.fromEntries(new URL(request.url, 'http://127.0.0.1').searchParams);
    sendJson(response, wrap(ROWS.slice(Number(offset), Number(offset) + Number(limit))));
  };
  const notes = { '/notes': listing('limit', 'offset', 'state', 'owner') };
  async function count(paths, routes, input = {}) {
    const { site, read } = await start(paths, routes);
    const { output } = await read('GET /notes', { countOnly: true, ...input });
    return { output, asked: site.received.map(({ url }) => url).filter((url) => url.startsWith('/notes')) };
  }

  test('asks for one row where the list gives its total', async () => {
    const routes = { '/notes': paged((rows) => ({ rows, total: 230 })) };
    expect(await count(notes, routes, { limit: 5, offset: 20 })).toEqual({
      output: 'Count: 230',
      asked: ['/notes?limit=1'],
    });
  });

  test("uses the console's own count, but only if that takes every filter", async () => {
    const paths = { ...notes, '/notes/count': listing('state') };
    const routes = { '/notes': paged((rows) => rows), '/notes/count': { count: 23 } };
    expect(await count(paths, routes, { state: 'failed' })).toEqual({
      output: 'Count: 23',
      asked: ['/notes/count?state=failed'],
    });
    expect((await count(paths, routes, { owner: 'ada' })).output).toBe('Count: 230');
  });

  test('counts what select keeps, on every page', async () => {
    const routes = { '/notes': paged((rows) => ({ rows, total: 230 })) };
    expect((await count(notes, routes, { select: "rows[?state=='failed']" })).output).toBe('Count: 23');
    await expect(count(notes, routes, { select: 'total' })).rejects.toThrow('must give the rows');
  });

  test('says when the count may be short', async () => {
    expect((await count({ '/notes': listing('limit') }, { '/notes': paged((rows) => rows) })).output).toMatch(
      /^At least 50\./,
    );
  });

  test('reports an error as any read does', async () => {
    expect((await count(notes, { '/notes': status(403) })).output).toContain('HTTP 403');
  });
});
