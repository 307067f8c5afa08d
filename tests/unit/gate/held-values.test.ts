import { afterAll, beforeEach, expect, test } from 'vitest';
import { read, write } from '../../support/scripted-model.ts';
import { sendJson, serve } from '../../support/serve.ts';
import { sessionArea, startWorkerRig } from '../../support/worker-rig.ts';

const TOKENS = ['first.Zq81-kkLm', 'second.Yb27-ppWx'];
const text = { type: 'string' };
const inPath = (name) => [{ name, in: 'path', required: true, schema: text }];
const inQuery = (...names) => names.map((name) => ({ name, in: 'query', schema: text }));
const requestBody = { content: { 'application/json': { schema: { properties: { file_token: text } } } } };
const paths = {
  '/files': { get: { parameters: inQuery('q', 'scroll_token') }, post: { requestBody } },
  '/parsed/{file_token}': { get: { parameters: inPath('file_token') } },
  '/shares/{share_token}': { get: { parameters: inPath('share_token') } },
};
const site = await serve(({ url }, _body, response) => {
  if (url === '/openapi.json') return sendJson(response, { openapi: '3.1.0', info: { title: 'Files' }, paths });
  if (url.startsWith('/parsed/')) return sendJson(response, { detail: `Nothing is parsed at ${url}` }, 404);
  if (!url.startsWith('/files')) return sendJson(response, {}, url === '/' ? 200 : 404);
  const files = TOKENS.map((file_token, id) => ({ id, file_token, api_token: 'not-for-any-path' }));
  return sendJson(response, { files, scroll_token: 'page-two-Hh55' });
});
const rig = await startWorkerRig();
beforeEach(() => rig.open(site.url, ''));
afterAll(() => Promise.all([site.close(), rig.close()]));

/** Lists the files, and then makes the call that `next` builds from the second one's mark and the page's. */
async function afterListing(next) {
  const turn = await rig.play(read('GET /files'), ({ result }) => {
    site.received.length = 0;
    return next(...result.match(/\[redacted-\w+\]/g).slice(1));
  });
  const calls = site.received.map(({ url }) => url).filter((url) => /^\/(files|parsed|shares)/.test(url));
  return { ...turn, calls };
}

test('a token goes back into the path parameter of its name, and stays hidden when the console repeats it', async () => {
  const { calls, events, result } = await afterListing((file_token) =>
    read('GET /parsed/{file_token}', { file_token }),
  );
  expect(calls).toEqual([`/parsed/${TOKENS[1]}`]);
  expect(result.output).toContain('Nothing is parsed at');
  expect(JSON.stringify([events, rig.model.requests])).not.toMatch(/Zq81|Yb27|Hh55|not-for-any-path/);
});

test('a token goes back into the paging parameter of its name', async () => {
  const { calls } = await afterListing((_, scroll_token) => read('GET /files', { scroll_token }));
  expect(calls).toEqual(['/files?scroll_token=page-two-Hh55']);
});

test.each([
  ['a path parameter of another name', (share_token) => read('GET /shares/{share_token}', { share_token })],
  ['a filter', (q) => read('GET /files', { q })],
  ['a body field of its name', (file_token) => write('POST /files', { body: { file_token } })],
  ['a part of its parameter', (mark) => read('GET /parsed/{file_token}', { file_token: `x${mark}` })],
])('nothing is sent with a mark in %s', async (_, next) => {
  const { calls, result, card } = await afterListing(next);
  expect([calls, result.status, card]).toEqual([[], 'failed', undefined]);
});

test('after the browser restarts, the model is told to read the token again', async () => {
  const { calls, result } = await afterListing((file_token) => {
    sessionArea.items.clear();
    return read('GET /parsed/{file_token}', { file_token });
  });
  expect(calls).toEqual([]);
  expect(result.output).toContain('Read it again');
});
