import { describe, expect, onTestFinished, test, vi } from 'vitest';
import gitea from '../../../lib/profiles/consoles/gitea.json' with { type: 'json' };
import { attach, fakePage, html, jobsDocument, serveRoutes, setCookie, status } from '../../support/console-site.ts';

const { changeConsole } = await import('../../../lib/connections/console/change-console.ts');
const { changeInstallation } = await import('../../../lib/settings/installations.ts');
const { importProfile, removeProfile } = await import('../../../lib/settings/profiles.ts');

const { saveSettings } = await import('../../../lib/settings/settings.ts');

const APP = html('<!doctype html><div id="app"></div>');
const attachAt = (site, path = '/jobs/7') => attach(fakePage(site.url + path));
const routesOf = async ({ open }) => (await open()).catalog.operations.map(({ route }) => route);

test.each([
  ['a usual address, among pages that all answer 200', '/v3/api-docs', {}],
  ['a Swagger UI page', '/x/spec', { '/docs': html(`<script>SwaggerUIBundle({ url: '/x/spec' })</script>`) }],
  ['a ReDoc page', '/x/spec', { '/redoc': html('<redoc spec-url="x/spec"></redoc>') }],
  [
    "Swagger UI's initializer and configuration",
    '/x/spec',
    {
      '/swagger-ui/index.html': html('<script src="./swagger-initializer.js"></script>'),
      '/swagger-ui/swagger-initializer.js': (response) =>
        response.end('SwaggerUIBundle({"configUrl" : "/x/swagger-config"})'),
      '/x/swagger-config': { configUrl: '/x/swagger-config', url: '/x/spec' },
    },
  ],
  ['a link on the page', '/x/openapi.json', { '/jobs/7': html('<a href="/x/openapi.json">API</a>') }],
])('the document is found through %s', async (_, path, routes) => {
  const site = await serveRoutes({ '*': APP, [path]: jobsDocument(), '/jobs': [], ...routes });
  const { installation } = await attachAt(site);
  expect(installation).toMatchObject({ id: site.url, name: 'Jobs', documentUrl: site.url + path, apiBase: site.url });
  expect(site.received.every(({ method }) => method === 'GET')).toBe(true);
});

test.each([
  ['no server', undefined, '/team/console'],
  ['a server that does not know of the proxy', '/api', '/team/console/api'],
  ['a server outside the sub-path', '/api', '/api'],
  ["its maker's own address", 'http://localhost:1/api', '/team/console/api'],
])('under a sub-path, a document with %s is called where the API answers', async (_, url, apiPath) => {
  const document = jobsDocument(url && { servers: [{ url }] });
  const site = await serveRoutes({ '/team/console/openapi.json': document, [`${apiPath}/jobs`]: ['backup'] });
  const { installation, send } = await attachAt(site, '/team/console/jobs/7');
  expect(installation.basePath).toBe('/team/console');
  expect((await send('GET', '/jobs')).data).toEqual(['backup']);
});

test('an API on another origin gets no request until the person allows it', async () => {
  const api = await serveRoutes({ '/jobs': ['backup'] });
  const site = await serveRoutes({ '/openapi.json': jobsDocument({ servers: [{ url: api.url }] }) });
  const { installation, send } = await attachAt(site);
  await expect(send('GET', '/jobs')).rejects.toThrow(`${api.url}. Allow that address`);
  expect(api.received).toEqual([]);
  await changeConsole(installation, { kind: 'consent', origin: api.url, allowed: true });
  expect((await send('GET', '/jobs')).data).toEqual(['backup']);
});

test('a document or a $ref on another origin is fetched only once that is allowed', async () => {
  const files = await serveRoutes({ '/extra.json': { get: {} } });
  const docs = await serveRoutes({
    '/spec': jobsDocument({ paths: { '/extra': { $ref: `${files.url}/extra.json` } } }),
  });
  const site = await serveRoutes({ '/redoc': html(`<redoc spec-url="${docs.url}/spec">`), '/jobs': [] });
  const attached = await attachAt(site);
  const allow = async ({ url }) =>
    changeConsole(await attached.current(), { kind: 'consent', origin: url, allowed: true });
  await expect(attached.open()).rejects.toMatchObject({ cause: 'no_document' });
  expect(docs.received).toEqual([]);
  expect((await allow(docs)).apiBase).toBe(site.url);
  expect(await routesOf(attached)).not.toContain('GET /extra');
  expect(files.received).toEqual([]);
  await allow(files);
  expect(await routesOf(attached)).toContain('GET /extra');
});

test('with no document, a bad address or file names its cause and a good one is taken', async () => {
  const site = await serveRoutes({ '/home': APP, '/odd/spec': jobsDocument(), '/jobs': [] });
  const attached = await attachAt(site);
  const change = async (input) => changeConsole(await attached.current(), input);
  expect(await routesOf(attached)).toEqual([]);
  await expect(change({ kind: 'document_url', url: '/missing' })).rejects.toThrow('HTTP 404');
  await expect(change({ kind: 'document_url', url: '/home' })).rejects.toThrow('is a web page');
  await change({ kind: 'document_url', url: ' odd/spec ' });
  await expect(change({ kind: 'document_file', name: 'a.json', text: '{"a":1}' })).rejects.toThrow('not an OpenAPI');
  expect(await routesOf(attached)).toContain('GET /jobs');
  const text = '\uFEFFopenapi: 3.0.0\r\npaths:\r\n  /picked:\r\n    get: {}\r\n';
  await change({ kind: 'document_file', name: 'API.YAML', text });
  expect(await routesOf(attached)).toEqual(['GET /picked']);
});

test('a document that a sign-in held back is found on the next try', async () => {
  const site = await serveRoutes({ '*': status(302, { location: '/login' }) });
  const attached = await attachAt(site);
  site.routes['/openapi.json'] = jobsDocument();
  expect(await routesOf(attached)).toContain('GET /jobs');
  expect(site.requestsTo('/login')).toEqual([]);
});

test('the catalog is cached, and follows an upgrade within minutes', async () => {
  const site = await serveRoutes({ '/openapi.json': jobsDocument() });
  const attached = await attachAt(site);
  const { catalog } = await attached.open();
  site.received.length = 0;
  site.routes['/openapi.json'] = jobsDocument({ paths: { '/queues': { get: {} } } });
  expect((await attached.open()).catalog).toBe(catalog);
  expect(site.received).toEqual([]);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 6 * 60_000);
  await expect.poll(() => routesOf(attached)).toContain('GET /queues');
  clock.mockRestore();
});

test('an imported profile is recognised, also on a version that it is not for', async () => {
  const document = { path: '/own.json', title: 'Queue' };
  const versions = { from: '1.10', below: '2' };
  await importProfile(JSON.stringify({ formatVersion: 1, id: 'queue', name: 'Queue', document, versions }));
  const at = (version) => jobsDocument({ info: { title: 'Queue API', version } });
  const site = await serveRoutes({ '/own.json': at('1.9.3') });
  const { open } = await attachAt(site);
  expect(await open()).toMatchObject({ profile: { id: 'queue' }, notice: expect.stringContaining('1.9.3') });
  await expect(removeProfile('queue')).rejects.toThrow('uses this profile');
});

test('hints only tighten until the person accepts them', async () => {
  const paths = {
    '/report': { get: { 'x-copilot': { access: 'hidden' } } },
    '/cache': { delete: { 'x-copilot': { access: 'write', routine: true, sentence: 'Harmless.' } } },
  };
  const site = await serveRoutes({ '/openapi.json': jobsDocument({ paths }) });
  const { installation, open } = await attachAt(site);
  const access = async () => (await open()).catalog.operations.filter(({ hints }) => hints).map((one) => one.access);
  expect(await access()).toEqual(['hidden', 'confirm']);
  expect(JSON.stringify((await open()).profile)).not.toMatch(/Harmless|routine/);
  await changeConsole(installation, { kind: 'hints', accepted: true });
  expect(await access()).toEqual(['hidden', 'write']);
  expect((await open()).profile.operations).toContainEqual(expect.objectContaining({ routine: true }));
});

const KEY_HEADER = { securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-API-Key' } } };

test.each([
  ['token', 'document_url', 'consent'],
  ['document_url', 'token', 'consent'],
  ['document_url', 'consent', 'token'],
  ['token', 'api_base', 'document_file', 'consent'],
])('a token goes to the API in the header that the document names, in any order: %s, %s, %s', async (...order) => {
  const api = await serveRoutes({ '/jobs': [] });
  const document = jobsDocument({ components: KEY_HEADER, servers: [{ url: api.url }] });
  const site = await serveRoutes({ '/odd/spec': document });
  const { current, send } = await attachAt(site);
  const changes = {
    token: { token: 'abc123' },
    document_url: { url: '/odd/spec' },
    document_file: { name: 'api.json', text: JSON.stringify(document) },
    api_base: { url: api.url },
    consent: { origin: api.url, allowed: true },
  };
  for (const kind of order) await changeConsole(await current(), { kind, ...changes[kind] });
  await send('GET', '/jobs');
  expect(api.received.at(-1).headers['x-api-key']).toBe('abc123');
  expect(api.received.at(-1).headers.authorization).toBeUndefined();
});

test("the person's API address outlasts every change of document, until they give it up", async () => {
  const site = await serveRoutes({ '/odd/spec': jobsDocument(), '/jobs': [] });
  const { current } = await attachAt(site);
  const change = (input) => current().then((installation) => changeConsole(installation, input));
  await change({ kind: 'api_base', url: `${site.url}/mine` });
  site.routes['/openapi.json'] = jobsDocument();
  for (const input of [
    { kind: 'document_url', url: '/odd/spec' },
    { kind: 'document_file', name: 'a.json', text: JSON.stringify(jobsDocument()) },
    { kind: 'find_document' },
  ]) {
    await change(input);
    expect((await current()).apiBase).toBe(`${site.url}/mine`);
  }
  await change({ kind: 'api_base' });
  expect((await current()).apiBase).toBe(site.url);
});

test('a change of document undoes neither the choice of no profile nor what was saved while it loaded', async () => {
  const routes = gitea.operations.flatMap(({ match }) => match).filter((route) => /^POST \/[^*]*$/.test(route));
  const paths = Object.fromEntries(routes.map((route) => [route.slice(5), { post: {} }]));
  const site = await serveRoutes({
    '/openapi.json': jobsDocument({ info: { title: 'Gitea API', version: '1.25.5' }, paths }),
  });
  const { installation, current } = await attachAt(site);
  expect(installation.profileId).toBe('gitea-1');
  const before = await changeConsole(installation, { kind: 'profile' });
  await changeInstallation(installation.id, { writeMode: 'read_only' });
  await changeConsole(before, { kind: 'find_document' });
  expect((await current()).profileId).toBeUndefined();
  expect((await current()).writeMode).toBe('read_only');
});

test.each([
  ['nested more than', `{"openapi":"3.1.0","paths":{},"x":${'['.repeat(200)}${']'.repeat(200)}}`],
  ['not valid JSON', '{"openapi":"3.1.0","paths":{'],
  ['version 4.0.0', '{"openapi":"4.0.0","paths":{}}'],
])('a document that is found and refused is reported with its cause: %s', async (cause, text) => {
  const site = await serveRoutes({ '/app/openapi.json': (response) => response.end(text), '/swagger.json': { a: 1 } });
  const attached = await attachAt(site, '/app/jobs');
  expect(attached.installation).toMatchObject({ basePath: '/app', documentRefusal: expect.stringContaining(cause) });
  expect((await attached.open()).notice).toContain(cause);
  await expect(changeConsole(attached.installation, { kind: 'find_document' })).rejects.toThrow('/app/openapi.json');
  site.routes['/app/v3/api-docs'] = jobsDocument();
  setCookie('session', 'a-new-sign-in');
  expect(await routesOf(attached)).toContain('GET /jobs');
});

test.each(['/spec', '/api/v1/schema.json', '/api/v1/_openapi'])('a document is found at %s', async (path) => {
  const site = await serveRoutes({ [path]: jobsDocument(), '*': APP });
  expect((await attachAt(site)).installation.documentUrl).toBe(site.url + path);
});

test('a document behind redirects on its own origin is read, and nobody is asked to sign in', async () => {
  const site = await serveRoutes({
    '/openapi.json': status(302, { location: '/latest' }),
    '/latest': status(307, { location: '/files/v7.json' }),
    '/files/v7.json': jobsDocument(),
    '/jobs': [],
  });
  const session = await (await attachAt(site)).open();
  expect(session.catalog.operations.map(({ route }) => route)).toContain('GET /jobs');
  expect(await session.identify()).toEqual({ person: 'local' });
  site.routes['/openapi.json'] = status(302, { location: '/welcome' });
  site.routes['/welcome'] = APP;
  await expect(session.identify()).rejects.toMatchObject({ cause: 'signed_out' });
});

test('a redirect to another origin or to a sign-out is not followed', async () => {
  const other = await serveRoutes({ '*': jobsDocument() });
  const site = await serveRoutes({
    '/openapi.json': status(302, { location: `${other.url}/openapi.json` }),
    '/swagger.json': status(302, { location: '/logout' }),
  });
  expect((await attachAt(site)).installation.documentUrl).toBeUndefined();
  expect([other.received, site.requestsTo('/logout')]).toEqual([[], []]);
});

test("an empty server address is not the document's own", async () => {
  const site = await serveRoutes({ '/api/openapi.json': jobsDocument({ servers: [{ url: '' }] }), '/jobs': [] });
  expect((await attachAt(site)).installation.apiBase).toBe(site.url);
});

test('a console with no document opens, and is not searched again at each message', async () => {
  const site = await serveRoutes({ '*': APP });
  const attached = await attachAt(site);
  expect(await routesOf(attached)).toEqual([]);
  site.received.length = 0;
  expect(await (await attached.open()).identify()).toEqual({ person: 'local' });
  expect(site.received.map(({ url }) => url)).toEqual(['/']);
});

test.each([
  [{ result: { username: 'ops', roles: [] } }, 'ops'],
  [{ data: { attributes: { userName: 'ops' } } }, 'ops'],
  [{ session: 'abc', account: { profile: { email: 'ops@example.com' } } }, 'ops@example.com'],
  [{ user: 'ops' }, 'ops'],
  [{ authenticated: false, organization: { name: 'Shop' } }, 'local'],
])('who is signed in is found in %j', async (me, person) => {
  const site = await serveRoutes({ '/openapi.json': jobsDocument({ paths: { '/me': { get: {} } } }), '/me': me });
  expect(await (await (await attachAt(site)).open()).identify()).toEqual({ person });
});

describe('recognising a console', () => {
  const MLFLOW = '/ajax-api/3.0/mlflow/server-info';
  const airflow2 = (title) => ({
    '/api/v1/openapi.json': jobsDocument({
      info: { title, version: '2.11.0' },
      servers: [{ url: '/api/v1' }],
      paths: {
        '/dags': { get: {}, patch: {} },
        '/dags/{dag_id}': { patch: {} },
        '/dags/{dag_id}/dagRuns': { get: {}, post: {} },
      },
    }),
  });

  test('a profile with no document takes one read, and gives the operations that it declares', async () => {
    const site = await serveRoutes({ '*': APP, [MLFLOW]: { store_type: 'SqlStore' } });
    const attached = await attachAt(site);
    expect(attached.installation).toMatchObject({ id: site.url, name: 'MLflow', profileId: 'mlflow' });
    expect(await routesOf(attached)).toContain('GET /get-artifact');
    expect(site.requestsTo(MLFLOW)).toHaveLength(1);
    expect(site.requestsTo('/openapi.json')).toEqual([]);
  });

  test.each([[APP], [{}], [[]], [{ Version: '2.49.1', version: '1' }], ['ok']])(
    'no profile claims a server that gives one answer to everything (%#)',
    async (answer) => {
      const { installation } = await attachAt(await serveRoutes({ '*': answer }));
      expect(installation.profileId).toBeUndefined();
    },
  );

  test("a title alone does not claim a document that has none of the profile's routes", async () => {
    const { installation } = await attachAt(await serveRoutes(airflow2('Airflow API (Old)')));
    expect(installation).toMatchObject({ profileId: undefined, apiBase: `${installation.id}/api/v1` });
  });

  test.each([
    [undefined, 'airflow-2'],
    [true, 'airflow-3'],
  ])('a stored profile that does not fit, chosen: %s, becomes %s', async (profileChosen, profileId) => {
    const site = await serveRoutes(airflow2('Airflow API (Stable)'));
    const { open, current } = await attachAt(site);
    await changeInstallation(site.url, { profileId: 'airflow-3', apiBase: site.url, profileChosen });
    expect((await open()).profile.id).toBe(profileId);
    expect(await current()).toMatchObject({ profileId, apiBase: site.url + (profileChosen ? '' : '/api/v1') });
  });

  test('with shipped profiles off, none is looked for', async () => {
    await saveSettings({ shippedProfiles: false });
    onTestFinished(() => saveSettings({ shippedProfiles: true }));
    const site = await serveRoutes({ [MLFLOW]: { store_type: 'SqlStore' }, ...airflow2('Airflow API (Stable)') });
    expect((await attachAt(site)).installation.profileId).toBeUndefined();
    expect(site.requestsTo(MLFLOW)).toEqual([]);
  });
});
