import { sendJson, serve } from './serve.ts';

const text = { type: 'string' };
const texts = { type: 'array', items: text };
const whole = { type: 'integer' };
const json = (schema) => ({ content: { 'application/json': { schema } } });
const takes = (properties) => ({ requestBody: json({ type: 'object', properties }) });
const query = (schemas) => Object.entries(schemas).map(([name, schema]) => ({ name, in: 'query', schema }));
const job = takes({ name: text, retries: whole, paused: { type: 'boolean' }, tags: texts, due: text, password: text });
const onJob = (operations) => ({
  parameters: [
    { name: 'id', in: 'path', required: true, schema: text },
    { name: 'X-Tenant', in: 'header', schema: text },
  ],
  ...operations,
});
const PAGE_SIZE = 50;

const DOCUMENT = {
  openapi: '3.1.0',
  paths: {
    '/jobs': {
      get: { parameters: query({ team: text, ids: texts, offset: whole }) },
      post: job,
      patch: { ...job, parameters: query({ team: text }) },
    },
    '/jobs/bulk_delete': { post: takes({ ids: texts }) },
    '/jobs/mark': { post: takes({ ids: texts, state: text, limit: whole }) },
    '/jobs/{id}': onJob({ get: {}, patch: job, delete: {} }),
    '/jobs/{id}/pause': onJob({ post: {} }),
    '/jobs/{id}/cancel': onJob({ post: {} }),
    '/jobs/{id}/notes': onJob({ post: takes({ name: text }) }),
  },
};

/**
 * A console that answers 200 to every write, whatever it does with it. `ignores` picks the jobs that it leaves alone,
 * `stores` what it keeps of a change, and `answer` is a status, body and headers to give instead.
 */
export async function startFleet() {
  const fleet = {};

  function read({ searchParams }, id) {
    if (fleet.failsReads) return [500, {}];
    if (id) return fleet.jobs.has(id) ? [200, fleet.jobs.get(id)] : [404, {}];
    const ids = searchParams.getAll('ids');
    const found = [...fleet.jobs.values()].filter((one) => ids.length === 0 || ids.includes(one.id));
    const offset = Number(searchParams.get('offset'));
    return [200, { jobs: found.slice(offset, offset + PAGE_SIZE), total: found.length }];
  }

  function write(method, id, action, { ids, limit, ...body }) {
    if (method === 'POST' && !id) {
      if (!fleet.ignores(body)) fleet.jobs.set('new', { id: 'new', ...body });
      return [201, { id: 'new' }];
    }
    const chosen = (ids ?? (id ? [id] : [...fleet.jobs.keys()])).slice(0, limit).map((one) => fleet.jobs.get(one));
    const change = { pause: { paused: true }, cancel: { state: 'cancelled' }, notes: {} }[action] ?? body;
    for (const one of chosen.filter((other) => !fleet.ignores(other))) {
      if (method === 'DELETE' || id === 'bulk_delete') fleet.jobs.delete(one.id);
      else Object.assign(one, fleet.stores(change));
    }
    return [200, { results: chosen.map((one) => ({ id: one.id, aborted: fleet.ignores(one) && 'Locked' })) }];
  }

  const server = await serve(({ method, url: address }, body, response) => {
    if (fleet.intercept?.({ method, url: address }, response)) return;
    const url = new URL(address, 'http://127.0.0.1');
    const [, area, id, action] = url.pathname.split('/');
    if (area === '')
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Fleet</title><h1>Jobs</h1>');
    const info = { title: 'Fleet', version: fleet.version };
    if (area !== 'jobs') return sendJson(response, { ...DOCUMENT, info }, area === 'openapi.json' ? 200 : 404);
    const isRead = method === 'GET';
    const own = isRead ? read(url, id) : write(method, id, action, JSON.parse(body || '{}'));
    const [status, data, headers] = (!isRead && fleet.answer) || own;
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(data));
    (isRead ? fleet.afterRead : fleet.afterWrite)?.(fleet.jobs.get(id));
  });

  function reset(count = 3) {
    const jobs = Array.from({ length: count }, (_, index) => ({
      id: `j${index + 1}`,
      name: `Job ${index + 1}`,
      state: 'running',
      paused: false,
      retries: 1,
    }));
    server.received.length = 0;
    return Object.assign(fleet, server, {
      jobs: new Map(jobs.map((one) => [one.id, one])),
      version: '1',
      ignores: () => false,
      stores: (change) => change,
      answer: undefined,
      intercept: undefined,
      failsReads: false,
      afterRead: undefined,
      afterWrite: undefined,
      reset,
    });
  }
  return reset();
}
