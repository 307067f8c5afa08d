import { expect, test } from 'vitest';
import { attach, fakePage, html, jobsDocument, serveRoutes, setCookie, status } from '../../support/console-site.ts';
import { sendJson } from '../../support/serve.ts';

const { exchange } = await import('../../../lib/connections/console/exchange.ts');

async function start(routes, pageContent) {
  const site = await serveRoutes({ '/openapi.json': jobsDocument(), '/jobs': [], ...routes });
  return { site, ...(await attach(fakePage(`${site.url}/`, pageContent))) };
}

test.each([
  ['a 401', status(401)],
  ['a redirect to a sign-in provider', status(302, { location: '/provider' })],
  ['a login page answering 200', html('<form><input name="pw" type="password"></form>')],
  ["a proxy's sign-in page answering 403", html('<title>Sign In</title>', 403)],
  ['a 403 that says nobody is there', (response) => sendJson(response, { detail: 'Not authenticated' }, 403)],
])('%s means signed out, for a read and a write alike', async (_, answer) => {
  const { site, send } = await start();
  await send('GET', '/jobs');
  site.routes['/jobs'] = answer;
  for (const method of ['GET', 'POST'])
    await expect(send(method, '/jobs')).rejects.toMatchObject({ cause: 'signed_out' });
  expect(site.requestsTo('/provider')).toEqual([]);
});

test("an operation's own redirect is not followed and signs nobody out", async () => {
  const elsewhere = await serveRoutes({});
  const { send } = await start({ '/jobs/1': status(303, { location: elsewhere.url }) });
  await send('GET', '/jobs');
  expect((await send('GET', '/jobs/1')).status).toBe('failed');
  expect((await send('DELETE', '/jobs/1')).status).toBe('unknown');
  expect(elsewhere.received).toEqual([]);
});

test('a 403 is reported as it came', async () => {
  const { send } = await start({ '/jobs/1': (response) => sendJson(response, { error: 'Owners only' }, 403) });
  expect(await send('DELETE', '/jobs/1')).toEqual({
    status: 'failed',
    httpStatus: 403,
    data: { error: 'Owners only' },
  });
});

test('a busy read is tried again after Retry-After, and a write never is', async () => {
  const times = [];
  const busyOnce = (response) =>
    times.push(performance.now()) === 1 ? status(429, { 'retry-after': '1' })(response) : sendJson(response, 'ready');
  const { site, send } = await start({ '/jobs/1': busyOnce, '/jobs/2': status(503, { 'retry-after': '0' }) });
  expect((await send('GET', '/jobs/1')).data).toBe('ready');
  expect(times[1] - times[0]).toBeGreaterThan(900);
  expect((await send('DELETE', '/jobs/2')).httpStatus).toBe(503);
  expect(site.requestsTo('/jobs/2')).toHaveLength(1);
  expect((await send('GET', '/jobs/2')).httpStatus).toBe(503);
  expect(site.requestsTo('/jobs/2')).toHaveLength(5);
});

test('a read that is told to wait an hour reports that at once', async () => {
  const { site, send } = await start({ '/jobs/1': status(429, { 'retry-after': '3600' }) });
  expect((await send('GET', '/jobs/1')).httpStatus).toBe(429);
  expect(site.requestsTo('/jobs/1')).toHaveLength(1);
});

test('a write whose answer is lost has an unknown outcome', async () => {
  const { send } = await start({ '/jobs/1': (response) => response.destroy(), '/jobs/2': status(504) });
  expect((await send('DELETE', '/jobs/1')).status).toBe('unknown');
  expect((await send('DELETE', '/jobs/2')).status).toBe('unknown');
});

test('an answer past the limit is refused, whether or not it declares its size', async () => {
  const { site, send } = await start({
    '/jobs/1': (response) => response.writeHead(200, { 'content-length': 65 * 1024 * 1024 }).write('['),
    '/endless': (response) => response.write(Buffer.alloc(2 * 1024 * 1024)),
  });
  await expect(send('GET', '/jobs/1')).rejects.toThrow('larger than 64 MB');
  await expect(exchange(`${site.url}/endless`, { maxBytes: 1024 * 1024 })).rejects.toThrow('larger than 1 MB');
});

test('a console that is slow, failing or down is named as such', async () => {
  const { site, open } = await start({ '/slow': () => {} });
  await expect(exchange(`${site.url}/slow`, { timeoutMs: 50 })).rejects.toThrow('did not answer within');
  const session = await open();
  site.routes['/openapi.json'] = status(502);
  await expect(session.identify()).rejects.toMatchObject({
    cause: 'unreachable',
    message: expect.stringContaining('502'),
  });
  await site.close();
  await expect(session.identify()).rejects.toMatchObject({ cause: 'local_server_down' });
});

test('no request leaves the API base', async () => {
  const { site, send } = await start({ '/openapi.json': jobsDocument({ servers: [{ url: '/api' }] }) });
  site.received.length = 0;
  for (const target of ['/../jobs', '/%2e%2e/jobs', '-admin/jobs'])
    await expect(send('GET', target)).rejects.toThrow('outside');
  expect(site.requestsTo('/jobs')).toEqual([]);
});

test('a write carries the CSRF token that the page would send', async () => {
  const { site, send } = await start({}, { elements: { 'meta[name="csrf-token"]': 'from-meta' } });
  setCookie('XSRF-TOKEN', 'a%3Db');
  setCookie('csrftoken', 'django');
  await send('POST', '/jobs');
  const sent = { 'x-xsrf-token': 'a=b', 'x-csrftoken': 'django', 'x-csrf-token': 'from-meta' };
  expect(site.received.at(-1).headers).toMatchObject(sent);
});

test("a list's true count is taken from its header", async () => {
  const { send } = await start({ '/jobs': status(200, { 'x-total-count': '412' }) });
  expect((await send('GET', '/jobs')).total).toBe(412);
});

test('the address of what a write made is taken from its header', async () => {
  const { site, send } = await start({ '/jobs': status(201, { location: 'jobs/7' }) });
  expect((await send('POST', '/jobs')).location).toBe(`${site.url}/jobs/7`);
});
