import { content, documentOf, inQuery, object, text } from '../documents.ts';
import { sendJson, serve } from '../serve.ts';

const post = (summary, properties, required) => ({
  post: { summary, requestBody: { required: true, ...content(object(properties, { required })) }, responses: {} },
});
const get = (summary, parameters = []) => ({ get: { summary, parameters, responses: {} } });

const PATHS = {
  '/result': get('Get the result', [inQuery('email', { ...text, format: 'email' })]),
  '/logs': get('Get the log'),
  '/broken': get('Get what is broken'),
  '/variables': post('Create a variable', { key: text, value: {}, note: text }, ['key', 'value']),
  '/connections': post(
    'Create a connection',
    { host: text, uri: text, extra: text, lock: object({ code: { ...text, format: 'password' } }) },
    ['host'],
  ),
  '/notes': post('Create a note', { text }, ['text']),
};

/** A console that answers every read with what it `says`, and repeats every write. */
export async function startVaultConsole() {
  const state = { cookie: 'session=open' };
  const server = await serve((request, body, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const { says = '' } = state;
    if (pathname === '/openapi.json') return sendJson(response, { ...documentOf(PATHS), servers: [{ url: '/api' }] });
    if (pathname === '/api/logs') return response.end(`INFO starting\n${says}\nERROR it failed`);
    if (pathname === '/api/broken') return sendJson(response, { detail: `Could not use ${says}` }, 400);
    if (pathname === '/api/result')
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(state.raw ?? JSON.stringify({ rows: [{ about: says }] }));
    if (request.method !== 'POST')
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Vault</h1>');
    state.writes.push(JSON.parse(body));
    response.writeHead(201, { 'content-type': 'application/json' });
    response.end(state.raw ?? JSON.stringify({ heard: `got ${Object.values(JSON.parse(body)).join(' ')}` }));
  });
  return Object.assign(state, server, {
    reset() {
      Object.assign(state, { says: '', raw: undefined, writes: [] });
      server.received.length = 0;
    },
  });
}
