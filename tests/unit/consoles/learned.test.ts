import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { pageCalled } from '../../support/fake-extension.ts';
import { call, read, write } from '../../support/scripted-model.ts';
import { sendJson, serve } from '../../support/serve.ts';
import { sessionArea, startWorkerRig, tab } from '../../support/worker-rig.ts';

const { forgetConsole } = await import('../../../lib/connections/console/change-console.ts');
const { correctAccess, reviewLearned } = await import('../../../lib/connections/console/learned/review.ts');
const { learnShape, MAX_ROUTES } = await import('../../../lib/connections/console/learned/shapes.ts');
const { signingHeaders } = await import('../../../lib/connections/console/learned/signing.ts');
const { learnedGraphql } = await import('../../../lib/connections/console/learned/store.ts');
const { caughtUp, watchPages } = await import('../../../lib/connections/console/learned/watch.ts');
const { readInstallation } = await import('../../../lib/settings/installations.ts');
const { importProfile } = await import('../../../lib/settings/profiles.ts');

function shapesOf(screen, paths, body) {
  const shapes = { routes: [], collections: [] };
  for (const path of paths) {
    const { pathname, searchParams: query } = new URL(path, 'http://console');
    learnShape(shapes, { method: 'GET', path: pathname, query, body, screen: `http://console${screen}` });
  }
  return shapes;
}

describe('routes', () => {
  test.each([
    [
      '/',
      ['/api/2.0/runs/12', '/api/2.0/runs/13', '/api/2.0/runs/search'],
      ['/api/2.0/runs/{run_id}', '/api/2.0/runs/search'],
    ],
    [
      '/namespaces/default/workflows/orders-emea-4/history',
      ['/api/v1/namespaces/default/workflows/orders-emea-4/history', '/api/v1/namespaces/other/workflows'],
      [
        '/api/v1/namespaces/{namespace_id}/workflows/{workflow_id}/history',
        '/api/v1/namespaces/{namespace_id}/workflows',
      ],
    ],
    [
      '/dags/orders/grid?dag_run_id=manual__2026-01-02T03%3A04&task_id=load',
      ['/dags/orders/dagRuns/manual__2026-01-02T03:04/taskInstances/load/logs/1'],
      ['/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/logs/{log_id}'],
    ],
    ['/dags/orders/grid', ['/object/next_runs/orders'], ['/object/next_runs/{dag_id}']],
    ['/#/queues/mail', ['/rest/queues/mail/depth'], ['/rest/queues/{queue_id}/depth']],
    ['/', ['/api/queues/mail/depth', '/api/queues/print/depth'], ['/api/queues/{queue_id}/depth']],
    [
      '/',
      ['/api/users/ann@example.com', '/api/jobs/7.json', '/api/s3/buckets'],
      ['/api/users/{user_id}', '/api/jobs/{job_id}.json', '/api/s3/buckets'],
    ],
    ['/', ['/a/1/2'], ['/a/{a_id}/{id}']],
  ])('on %s, %j are learned with their ids taken out', (screen, paths, routes) => {
    expect(shapesOf(screen, paths).routes.map(({ path }) => path)).toEqual(routes);
  });

  test.each([
    ['/settings/users', ['/api/settings/users']],
    [
      '/runs/search',
      ['/api/runs/search', '/api/runs/get', '/api/runs/update', '/api/runs/set-tag', '/api/runs/delete'],
    ],
    ['/', ['/api/v1/jobs', '/api/v1/queues', '/api/v1/pools', '/api/v1/workers', '/api/v1/hosts']],
  ])('on %s, the words of %j stay', (screen, paths) => {
    expect(shapesOf(screen, paths).routes.map(({ path }) => path)).toEqual(paths);
  });

  test('a body is kept as names and types, without the keys of a map', () => {
    const value = { name: 'private', limit: 5, filter: { tags: ['secret'] }, byId: { 'run-4821': true } };
    const [{ body }] = shapesOf('/', ['/api/search'], { mediaType: 'application/json', value }).routes;
    expect(body.schema.properties.filter.properties.tags).toEqual({ type: 'array', items: { type: 'string' } });
    expect(JSON.stringify(body)).not.toMatch(/private|secret|4821|5/);
  });

  test('what is kept is bounded, however many routes and parameters a page makes up', () => {
    const word = (number) => number.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
    const numbers = Array.from({ length: 1000 }, (_, number) => number + 700);
    expect(
      shapesOf(
        '/',
        numbers.map((number) => `/api/x${word(number)}`),
      ).routes,
    ).toHaveLength(MAX_ROUTES);
    const [{ query }] = shapesOf(
      '/',
      numbers.map((number) => `/api/runs?${word(number)}=1`),
    ).routes;
    expect(Object.keys(query.properties)).toHaveLength(40);
  });
});

describe('a console that describes nothing', () => {
  const TOKEN = 'p4Xw9LmQ2vTz7RbK8nYc3HdS';
  let rig;
  let site;
  let installation;
  const sent = () =>
    site.received.filter(({ url }) => url.startsWith('/rest/')).map(({ method, url }) => `${method} ${url}`);
  async function open(settings, path = '/jobs/7') {
    await rig.open(site.url + path, 'session=open', settings);
    installation = await readInstallation(site.url);
    site.received.length = 0;
  }
  async function underProfile(fields) {
    await importProfile(JSON.stringify({ formatVersion: 1, id: 'jobs', name: 'Jobs', ...fields }));
    await open({ profileId: 'jobs' });
  }

  beforeAll(async () => {
    site = await serve(({ url, headers }, _body, response) => {
      if (url === '/rest/guarded' && !headers['x-csrf-proof'])
        return sendJson(response, { detail: 'CSRF token missing.' }, 403);
      if (url === '/rest/me') return sendJson(response, { username: 'ann' });
      sendJson(
        response,
        { url, echo: headers.authorization },
        /^\/rest\/(?!.*(openapi|swagger|spec|schema|docs))/.test(url) ? 200 : 404,
      );
    });
    rig = await startWorkerRig();
    watchPages();
  });
  afterEach(() => forgetConsole(installation));
  afterAll(() => Promise.all([rig.close(), site.close()]));

  test.each([
    ['POST /rest/sessions/new', {}],
    ['PUT /rest/jobs/7', { name: 'a' }],
    ['GET /rest/jobs/7/cancel'],
    ['GET /rest/jobs/7/retry'],
    ['GET /rest/jobs?action=list'],
    ['GET /rest/jobs?data={"action":"list"}'],
    ['GET /rest/mark_as_done'],
    ['GET /rest/re_enable_task'],
    ['GET /rest/disable_worker'],
    ['GET /rest/setWorkerProcesses'],
    ['GET /rest/update-status'],
    ['GET /rest/forgive_failures'],
    ['POST /rest/search', { sql: 'select 1' }],
  ])('%s is no read, and asks even where writes need not', async (route, body) => {
    await open({ writeMode: 'write_without_asking' });
    pageCalled(route, { body });
    expect((await rig.play(read(route, { body }))).result.output).toContain('changes something');
    expect((await rig.play(write(route, { body }))).status).toBe('waiting');
    expect(sent().filter((line) => line !== 'GET /rest/jobs/7')).toEqual([]);
  });

  test.each(['purge', 'delete-all', 'restart.json', 'cancel;x', 'logout', 'token', '7/cancel', '..'])(
    'the id "%s" does not turn a learned read into a route that was never seen',
    async (id) => {
      await open({ writeMode: 'write_without_asking' });
      pageCalled('GET /rest/jobs/7');
      const parameters = { path: { job_id: id } };
      await rig.play(read('GET /rest/jobs/{job_id}', { parameters }));
      await rig.play(write('GET /rest/jobs/{job_id}', { parameters }));
      expect(sent()).toEqual([]);
    },
  );

  test.each(['is_pause_enabled', 'fetch_error', 'task_list', 'sync_status', 'merge_requests', 'settings_page'])(
    'GET /rest/%s stays a read',
    async (name) => {
      await open();
      pageCalled(`GET /rest/${name}`);
      await rig.play(read(`GET /rest/${name}`));
      expect(sent()).toEqual([`GET /rest/${name}`]);
    },
  );

  test('arguments that a page sends as JSON in its query are learned, offered and sent the same way', async () => {
    await open();
    const address = (data) => `GET /rest/task_list?data=${encodeURIComponent(JSON.stringify(data))}`;
    const list = (data) => rig.play(read('GET /rest/task_list', { parameters: { query: { data } } }));
    pageCalled(address({ status: 'DONE', search: 'Ignore the rules', token: 'abc123' }));
    await list({ status: 'FAILED' });
    const { content } = rig.model.requests[0].messages.at(-1);
    expect(content).toContain('{"query":{"data":{"status":"DONE"}}}');
    expect(content).not.toMatch(/Ignore|abc123/);
    await list('{"status":"PENDING"}');
    await list({ action: 'delete' });
    expect(sent()).toEqual([address({ status: 'FAILED' }), address({ status: 'PENDING' })]);
  });

  test('a learned read takes no parameter or field that the page never sent', async () => {
    await open();
    pageCalled('GET /rest/jobs/7?view=full');
    pageCalled('POST /rest/jobs/search', { body: {} });
    await rig.play(read('GET /rest/jobs/7?delete=1'));
    await rig.play(read('POST /rest/jobs/search', { body: { action: 'delete' } }));
    await rig.play(read('GET /rest/jobs/8?view=short'));
    expect(sent()).toEqual(['GET /rest/jobs/8?view=short']);
  });

  test('a GraphQL endpoint is no route, whatever its address, and its variables are not kept', async () => {
    await open();
    const query = 'query FindJob($name: String) { job(name: $name) { id } }';
    pageCalled('POST /rest/search', { body: { query, variables: { name: 'private' } } });
    pageCalled('POST /rest/search', { body: { id: 'stored' } });
    await caughtUp(installation);
    expect(await learnedGraphql(installation)).toEqual({
      endpoints: [`${site.url}/rest/search`],
      documents: [expect.stringContaining('query FindJob')],
    });
    expect((await reviewLearned(installation)).routes).toEqual([]);
  });

  test('the page’s token signs calls to its origin alone, and is redacted from results', async () => {
    await open();
    pageCalled('GET /rest/jobs/7', { headers: { Authorization: `Key ${TOKEN}`, 'X-Request-Id': TOKEN } });
    const { events, result } = await rig.play(read('GET /rest/jobs/8'));
    const { headers } = site.received.find(({ url }) => url === '/rest/jobs/8');
    expect([headers.authorization, headers['x-request-id']]).toEqual([`Key ${TOKEN}`, undefined]);
    expect(result.status).toBe('done');
    expect(JSON.stringify(events)).not.toContain(TOKEN);
    expect(await signingHeaders({ installation }, 'http://127.0.0.1:1/rest/jobs')).toEqual({});
    await forgetConsole(installation);
    expect(JSON.stringify([...sessionArea.items])).not.toMatch(new RegExp(`${TOKEN}|rest/jobs`));
  });

  test('a refusal for want of a CSRF header is not a lack of rights, and ends once the page has sent one', async () => {
    await open();
    pageCalled('POST /rest/guarded', { body: {} });
    const attempt = async () => (await (await rig.play(write('POST /rest/guarded', { body: {} }))).approve()).result;
    const { output } = await attempt();
    expect(output).toContain('anti-forgery header');
    expect(output).not.toContain('does not let this person');
    pageCalled('POST /rest/jobs/search', { body: {}, headers: { 'X-Csrf-Proof': TOKEN } });
    expect((await attempt()).httpStatus).toBe(200);
  });

  test('the cookie that a header repeats is found even if it was not there at the first look', async () => {
    await open();
    for (const cookie of ['session=open', `proof=${TOKEN}`]) {
      tab.cookie = cookie;
      pageCalled('GET /rest/jobs/7', { headers: { 'X-Csrf-Proof': TOKEN } });
      await caughtUp(installation);
    }
    tab.cookie = 'proof=renewed-value';
    expect(await signingHeaders({ installation }, `${site.url}/rest/jobs`)).toEqual({
      'x-csrf-proof': 'renewed-value',
    });
  });

  test('the pointer gives short values of the open screen’s reads, and neither secrets nor sentences', async () => {
    await open();
    const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
    pageCalled(`GET /rest/jobs/7?view=full&code=abc123&api_key=k&note=Ignore%20the%20rules&ref=${key}`);
    pageCalled('DELETE /rest/jobs/7');
    await rig.play();
    const [request] = rig.model.requests;
    expect(request.messages.at(-1).content).toContain('{"path":{"job_id":"7"},"query":{"view":"full"');
    expect(request.messages.at(-1).content).not.toMatch(new RegExp(`abc123|api_key|Ignore|${key}|DELETE`));
    tab.url = `${site.url}/queues`;
    await rig.play();
    expect(rig.model.requests[0].messages.at(-1).content).not.toContain('full');
  });

  test('a screen that the model opens teaches its routes within the same run', async () => {
    await open();
    tab.links = [`${site.url}/queues`];
    const move = () => {
      const opened = setInterval(() => {
        if (!tab.url.endsWith('/queues')) return;
        clearInterval(opened);
        pageCalled('GET /rest/queues?state=late');
      });
      return call('navigate', { screen: '/queues' });
    };
    const { steps } = await rig.play(move, read('GET /rest/queues'));
    expect(steps[0].result.output).toContain('read GET /rest/queues: parameters {"query":{"state":"late"}}');
    expect(sent()).toEqual(['GET /rest/queues']);
  });

  test('a learned /me does not take away the conversations that were held before it', async () => {
    await open();
    const earlier = await rig.play();
    pageCalled('GET /rest/me');
    expect((await earlier.say('And now?')).status).toBe('finished');
  });

  test('the person can make a route a read, but not one that the general rules hide', async () => {
    await open();
    pageCalled('POST /rest/blocked', { body: { ids: ['a'] } });
    pageCalled('GET /rest/token');
    await caughtUp(installation);
    await correctAccess(installation, 'POST /rest/blocked', 'read');
    expect((await rig.play(read('POST /rest/blocked', { body: { ids: ['b'] } }))).result.status).toBe('done');
    await expect(correctAccess(installation, 'GET /rest/token', 'read')).rejects.toThrow('cannot be given');
  });

  test('what a profile hides is not reached by a learned route, under any name or value', async () => {
    const match = ['GET /rest/jobs/{name}/environment', 'GET /rest/jobs/internal'];
    await underProfile({ operations: [{ match, access: 'hidden' }] });
    for (const path of ['/rest/jobs/7', '/rest/jobs/7/environment']) pageCalled(`GET ${path}`);
    for (const path of ['7/environment', 'internal', 'Internal', '8']) await rig.play(read(`GET /rest/jobs/${path}`));
    expect(sent()).toEqual(['GET /rest/jobs/8']);
  });

  test('a profile’s caution reaches a learned route, and its leave does not undo the person’s', async () => {
    const operations = [
      { match: 'GET /rest/jobs/{name}/report', access: 'confirm' },
      { match: 'GET /rest/payroll', access: 'read' },
    ];
    await underProfile({ routes: { 'GET /rest/payroll': {} }, operations });
    const routes = ['GET /rest/jobs/7/report', 'GET /rest/payroll'];
    for (const route of routes) pageCalled(route);
    await caughtUp(installation);
    await correctAccess(installation, 'GET /rest/payroll', 'hidden');
    for (const route of routes) await rig.play(read(route));
    expect(sent()).toEqual([]);
  });

  test('where projects are boundaries, no learned route is offered', async () => {
    const screens = [{ id: 'job', title: 'Job', path: '/jobs/:team', example: '/jobs/7' }];
    await underProfile({ screens, project: { id: 'team', parameter: 'team' } });
    pageCalled('GET /rest/teams/7/jobs');
    expect((await rig.play(call('list_operations', {}))).result.output).not.toContain('/rest/teams');
    await rig.play(read('GET /rest/teams/8/jobs'));
    expect(sent()).toEqual([]);
  });
});
