import 'fake-indexeddb/auto';
import { onTestFinished, vi } from 'vitest';
import { discover } from '../../lib/connections/console/discover.ts';
import { openSession } from '../../lib/connections/console/session.ts';
import { readInstallation, saveInstallation } from '../../lib/settings/installations.ts';
import { sendJson, serve } from './serve.ts';

/** The browser's cookies, by name. */
const cookies = vi.hoisted(() => new Map());
export const setCookie = (name, value) => cookies.set(name, value);

vi.mock('wxt/browser', async () => {
  const { fakeBrowser } = await import('wxt/testing/fake-browser');
  const cookie = (name) => (cookies.has(name) ? { name, value: cookies.get(name), httpOnly: true } : null);
  const jar = { get: async ({ name }) => cookie(name), getAll: async () => [...cookies.keys()].map(cookie) };
  const runtime = { ...fakeBrowser.runtime, getPlatformInfo: async () => ({}) };
  return { browser: { ...fakeBrowser, runtime, cookies: jar, webRequest: { onSendHeaders: { addListener() {} } } } };
});

const id = (name) => ({ name, in: 'path', required: true, schema: { type: 'string' } });

export function jobsDocument({ paths, ...rest } = {}) {
  return {
    openapi: '3.1.0',
    info: { title: 'Jobs', version: '1.4.0' },
    paths: {
      '/jobs': { get: { tags: ['jobs'] }, post: {} },
      '/jobs/{job_id}': { parameters: [id('job_id')], get: { tags: ['jobs'] }, delete: {} },
      '/jobs/{job_id}/logs': { parameters: [id('job_id')], get: {} },
      ...paths,
    },
    ...rest,
  };
}

export const html =
  (text, status = 200) =>
  (response) =>
    response.writeHead(status, { 'content-type': 'text/html' }).end(text);
export const status = (code, headers) => (response) => response.writeHead(code, headers).end();

/** A server for one test. A route is JSON or a function of the response, and `*` answers the rest. */
export async function serveRoutes(routes) {
  const server = await serve((request, _body, response) => {
    const route = routes[request.url.split('?')[0]] ?? routes['*'] ?? status(404);
    return typeof route === 'function' ? route(response, request) : sendJson(response, route);
  });
  onTestFinished(async () => {
    cookies.clear();
    await server.close();
  });
  return { ...server, routes, requestsTo: (path) => server.received.filter(({ url }) => url === path) };
}

/** A tab, as the worker sees it. Once `gone` is set, it answers nothing. */
export function fakePage(url, { storage = {}, elements = {}, links = [], inContent = [] } = {}) {
  const answers = {
    locate: () => ({ url: page.url }),
    read_links: () => ({ urls: links, inContent }),
    read_element: ({ selector }) => ({ value: elements[selector] ?? null }),
    read_storage: ({ key }) => ({ value: storage[key] ?? null }),
    list_storage: () => ({ entries: Object.entries(storage).map(([key, value]) => ({ area: 'local', key, value })) }),
  };
  const page = {
    url,
    storage,
    gone: false,
    ask: async (type, input) => (page.gone ? Promise.reject(new Error('The tab has gone.')) : answers[type](input)),
  };
  return page;
}

/** Enables the console that `page` shows. */
export async function attach(page) {
  const installation = await discover(page.url);
  await saveInstallation(installation);
  const current = () => readInstallation(installation.id);
  const open = async () => openSession(await current(), page);
  return {
    installation,
    current,
    open,
    async send(method, target, signal = new AbortController().signal) {
      return (await open()).send({ method, target, headers: {} }, method === 'GET' ? 'read' : 'write', signal);
    },
  };
}
