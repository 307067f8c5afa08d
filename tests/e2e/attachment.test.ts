import { afterAll, beforeAll, expect, test } from 'vitest';
import { followRun, waitForPanel } from '../../cli/browser/panel.ts';
import { readTable } from '../../cli/browser/stored.ts';
import { shownProblem } from '../support/console-setup.ts';
import { startCopilot } from '../support/copilot.ts';
import { call, read, write } from '../support/scripted-model.ts';
import { sendJson, serve } from '../support/serve.ts';

const BASE = '/tools/jobs';
const parameters = [{ name: 'job_id', in: 'path', required: true, schema: { type: 'string' } }];
const document = {
  openapi: '3.1.0',
  info: { title: 'Jobs', version: '1' },
  servers: [{ url: '/api' }],
  paths: { '/jobs': { get: {} }, '/jobs/{job_id}': { parameters, get: {}, delete: {} } },
};
const PAGE = `<!doctype html><title>Jobs</title><nav><a href="${BASE}/queues">Queues</a> <a href="${BASE}/logout">Leave</a></nav>`;

let provider;
let proxy;
let copilot;
let session = 'first';
let fault;
const deleted = [];

/** A console that knows nothing of its sub-path, checks Origin and a CSRF token, and has no profile. */
function answerAsConsole(path, { method, headers }, response) {
  if (path === '/openapi.json') return sendJson(response, document);
  if (!path.startsWith('/api/')) {
    return response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'csrftoken=proof; Path=/' }).end(PAGE);
  }
  const id = path.split('/')[3];
  if (method === 'GET') return sendJson(response, id ? { id, state: `${id} ran out of disk` } : []);
  if (headers.origin !== proxy.url || headers['x-csrftoken'] !== 'proof') return sendJson(response, 'Forged', 403);
  sendJson(response, { deleted: deleted.push(id) });
}

function answerAsProxy(request, _body, response) {
  const { pathname, searchParams } = new URL(request.url, proxy.url);
  const redirect = (location, headers) => response.writeHead(302, { location, ...headers }).end();
  if (fault) return response.writeHead(fault).end();
  if (pathname === '/callback') {
    return redirect(searchParams.get('next'), { 'set-cookie': `proxy=${session}; HttpOnly; SameSite=Lax; Path=/` });
  }
  if (!request.headers.cookie?.includes(`proxy=${session}`)) return redirect(`${provider.url}/?next=${pathname}`);
  if (!pathname.startsWith(`${BASE}/`)) return response.writeHead(404).end();
  answerAsConsole(pathname.slice(BASE.length), request, response);
}

async function signIn(page) {
  await page.goto(`${proxy.url}${BASE}/jobs/backup`);
  await page.getByRole('link', { name: 'Sign in' }).click();
  await page.getByRole('link', { name: 'Queues' }).waitFor();
}

beforeAll(async () => {
  provider = await serve(({ url }, _body, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`<a href="${proxy.url}/callback${url.slice(1)}">Sign in</a>`),
  );
  proxy = await serve(answerAsProxy);
  copilot = await startCopilot(`${proxy.url}${BASE}/jobs/backup`, { signIn });
});
afterAll(async () => {
  await copilot?.close();
  await Promise.all([proxy?.close(), provider?.close()]);
});

test("under a sub-path, a write carries the console's own Origin and CSRF token", async () => {
  copilot.model.play(
    ({ pointer }) => write('DELETE /jobs/{job_id}', { parameters: { path: pointer.open } }),
    'Deleted.',
  );
  await copilot.ask('Delete it', 'approve');
  expect(deleted).toEqual(['backup']);
});

test('a sign-in that expires in mid-run pauses it, deletes nothing, and the run goes on after signing in', async () => {
  const { page, model, browser } = copilot;
  model.play(
    ({ pointer }) => {
      session = 'second';
      return read('GET /jobs/{job_id}', { parameters: { path: pointer.open } });
    },
    ({ result }) => /\w+ ran out of disk/.exec(result)[0],
  );
  provider.received.length = 0;
  expect((await copilot.ask('Why did this fail?')).status).toBe('paused');
  await (await waitForPanel(page)).getByText('Sign in again').first().waitFor();
  expect(provider.received).toEqual([]);
  const events = await readTable(browser, 'events');
  expect(events.filter(({ type }) => type === 'message').map(({ text }) => text)).toEqual([
    'Delete it',
    'Why did this fail?',
  ]);

  await signIn(page);
  const panel = await waitForPanel(page);
  await panel.locator('main:not([data-run-status=paused])').waitFor();
  expect(await followRun(page, null)).toMatchObject({ status: 'finished', reply: 'backup ran out of disk' });
  expect(model.requests).toHaveLength(2);
});

test("with no profile, navigate offers the page's own navigation, but not its sign-out link", async () => {
  const { page, model } = copilot;
  model.play(call('navigate', { screen: '/queues' }), ({ result }) => /Now on \{"screen":"(.+?)"/.exec(result)[1]);
  expect((await copilot.ask('Open the queues')).reply).toBe('/queues');
  expect(page.url()).toBe(`${proxy.url}${BASE}/queues`);
  expect(JSON.stringify(model.requests)).toMatch(/Screens: \/queues\\n/);
});

test('a console that is refusing or down is named as the cause, and the typed message is kept', async () => {
  const panel = await waitForPanel(copilot.page);
  fault = 502;
  expect((await copilot.ask('Is it up?')).reply).toContain('Jobs is not available: it answers HTTP 502');
  expect(await panel.getByRole('textbox', { name: 'Message' }).inputValue()).toBe('Is it up?');
  await proxy.close();
  await panel.getByRole('button', { name: 'Check again' }).click();
  await expect.poll(() => shownProblem(copilot)).toContain(`Nothing answers at ${new URL(proxy.url).host}`);
  expect(await panel.getByRole('textbox', { name: 'Message' }).inputValue()).toBe('Is it up?');
});
