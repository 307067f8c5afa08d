import { afterAll, beforeEach, expect, test } from 'vitest';
import { call } from '../../support/scripted-model.ts';
import { sendJson, serve } from '../../support/serve.ts';
import { startWorkerRig } from '../../support/worker-rig.ts';

const read = (path) => ({
  parameters: [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  })),
  responses: { 200: { description: 'OK' } },
});
const ROUTES = [
  '/healthz',
  '/pipelines/{id}',
  '/pipelines/{id}/builds',
  '/builds/{id}',
  '/builds/{id}/stages',
  '/builds/{id}/restart-job-logs',
  '/builds/{id}/events',
  '/stages/{id}/log',
];
const paths = Object.fromEntries(ROUTES.map((path) => [`/api${path}`, { get: read(path) }]));
const document = { openapi: '3.1.0', info: { title: 'Foundry', version: '1' }, paths };
const at = (minute) => `2025-01-01T10:${minute}:00Z`;

let answers;
let received;
const site = await serve(({ url }, _body, response) => {
  const [path] = url.split('?');
  if (path === '/openapi.json') return sendJson(response, document);
  if (!path.startsWith('/api/')) return sendJson(response, {}, path === '/' ? 200 : 404);
  received?.push(path.slice(4));
  const answer = answers?.[path.slice(4)] ?? 404;
  return typeof answer === 'number' ? sendJson(response, { message: 'No' }, answer) : sendJson(response, answer);
});
const rig = await startWorkerRig();
afterAll(() => Promise.all([site.close(), rig.close()]));

beforeEach(() => {
  const build = { id: 7, status: 'failed', end_time: at(30) };
  answers = {
    '/pipelines/3': { id: 3, name: 'web' },
    '/pipelines/3/builds': [build, { id: 6, status: 'passed', end_time: at(10) }],
    '/builds/6': { id: 6, status: 'passed' },
    '/builds/7': build,
    '/builds/7/stages': [
      { id: 73, name: 'deploy', status: 'failed', end_time: at(29) },
      { id: 72, name: 'compile', status: 'failed', end_time: at(25) },
      { id: 71, name: 'fetch', status: 'passed', end_time: at(21) },
    ],
    '/builds/7/events': [{ time: at(30), level: 'error', message: 'Build failed' }],
    '/stages/72/log': ['Compiling', 'fatal error: zlib.h: No such file or directory', 'Exited with code 1'],
    '/stages/73/log': ['Error: there is no artifact to deploy'],
  };
});

async function resultOn(path, tool, input = {}) {
  await rig.open(site.url + path, '');
  received = [];
  return (await rig.play(call(tool, input))).result;
}

test.each([
  ['the open build', '/builds/7', {}],
  ["the open pipeline's latest build", '/pipelines/3', {}],
  ['a build named by its id', '/builds/6', { build_id: 7 }],
  ['a build named with no word of its kind', '/builds/6', { name: '7' }],
])('%s is traced to the stage that failed first, and its log', async (_, path, input) => {
  const { output } = await resultOn(path, 'diagnose', input);
  expect(output).toMatch(/^Cause: zlib\.h: No such file or directory/);
  expect(output).toContain('Failed first: stage compile');
  expect(output).toContain('Could not check: the last good run');
  expect(received.length).toBeLessThanOrEqual(6);
});

test('a log that is refused is reported, no cause is made up, and a GET that acts is not tried', async () => {
  answers['/stages/72/log'] = 403;
  const { output } = await resultOn('/builds/7', 'diagnose');
  expect(output).toMatch(/Could not check: the log of stage compile \(.*403/);
  expect(output).not.toMatch(/zlib|artifact/);
  expect(received).not.toContain('/builds/7/restart-job-logs');
});

test('a build that passed is not given a cause, and one that is not there is not taken for the open one', async () => {
  expect((await resultOn('/builds/6', 'diagnose')).output).toContain('did not fail');
  expect(await resultOn('/builds/7', 'diagnose', { name: '99' })).toMatchObject({ status: 'failed' });
  expect((await resultOn('/', 'diagnose')).output).toContain('Open the run first');
});

test("health is what the catalog's health read says, and a null status is not health", async () => {
  answers['/healthz'] = {
    status: 'degraded',
    checks: { database: { status: 'ok' }, queue: 'down', mailer: { status: null } },
  };
  expect((await resultOn('/', 'check_health')).output.split('\n')).toEqual([
    '2 problems found.',
    'Healthz:',
    '- The console is degraded',
    '- queue is down',
    'Could not check:',
    '- mailer reports no status',
    '- Stuck runs and workers: no profile says where to look',
    '- Recent failures: no profile says how to list them',
  ]);
  answers['/healthz'] = { status: 'ok' };
  expect((await resultOn('/', 'check_health')).output).toMatch(
    /^No problem found, but not everything could be checked/,
  );
});
