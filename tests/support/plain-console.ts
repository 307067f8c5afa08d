import { sendJson, serve } from './serve.ts';

const id = { name: 'id', in: 'path', required: true, schema: { type: 'string' } };
const responses = { 200: { description: 'OK' } };
const document = {
  openapi: '3.1.0',
  info: { title: 'Jobs', version: '1' },
  paths: {
    '/api/jobs': { get: { operationId: 'listJobs', summary: 'List jobs', responses } },
    '/api/queues': { get: { operationId: 'listQueues', summary: 'List queues', responses } },
    '/api/jobs/{id}': {
      get: { operationId: 'getJob', summary: 'Get a job', parameters: [id], responses },
      delete: { operationId: 'deleteJob', summary: 'Delete a job', parameters: [id], responses },
    },
  },
};

/** A console that has no profile: it serves /openapi.json and signs in by cookie. */
export async function startPlainConsole({ html = '<h1>Jobs</h1>', headers = {} } = {}) {
  const jobs = new Map(['backup', 'report'].map((name) => [name, { id: name, state: `${name} is late` }]));
  const server = await serve((request, _body, response) => {
    const [, area, , jobId] = new URL(request.url, 'http://127.0.0.1').pathname.split('/');
    if (area === 'openapi.json') return sendJson(response, document);
    if (area !== 'api') {
      response.writeHead(200, {
        'content-type': 'text/html',
        'set-cookie': 'session=open; HttpOnly; Path=/',
        ...headers,
      });
      return response.end(`<!doctype html><html lang="en"><title>Jobs</title>${html}`);
    }
    if (!request.headers.cookie?.includes('session=open')) return sendJson(response, { error: 'Sign in' }, 401);
    if (request.url === '/api/queues') return response.writeHead(307, { location: '/api/queues/' }).end();
    if (request.url === '/api/queues/') return sendJson(response, [{ name: 'overnight' }]);
    if (!jobId) return sendJson(response, [...jobs.values()]);
    if (!jobs.has(jobId)) return sendJson(response, { error: 'No such job' }, 404);
    sendJson(response, request.method === 'DELETE' ? { deleted: jobs.delete(jobId) } : jobs.get(jobId));
  });
  return { ...server, jobs };
}
