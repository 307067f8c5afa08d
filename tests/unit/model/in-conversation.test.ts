import { afterAll, expect, onTestFinished, test } from 'vitest';
import { sendJson, serve } from '../../support/serve.ts';
import { FAILED_RUN, startTestStudio } from '../../support/studio.ts';
import { startWorkerRig } from '../../support/worker-rig.ts';

const { connectModel, saveListedSizes, saveProvider } = await import('../../../lib/settings/providers.ts');

const [studio, rig] = await Promise.all([startTestStudio({ ui: false }), startWorkerRig()]);
await rig.open(studio.url + FAILED_RUN, await studio.cookie('owner'));
afterAll(() => Promise.all([studio.close(), rig.close()]));

/** `routes` answer with JSON, or with nothing at all. */
async function connect(routes) {
  const server = await serve(({ url }, _, response) => {
    const answer = url in routes ? routes[url] : {};
    if (answer) sendJson(response, answer, url in routes ? 200 : 404);
  });
  onTestFinished(server.close);
  const baseUrl = `${server.url}/v1`;
  await connectModel(baseUrl, 'm', {});
  return { ...server, provider: { id: baseUrl, name: 'Local', baseUrl } };
}

const CHAT = { '/v1/chat/completions': { choices: [{ message: { content: 'Hello.' }, finish_reason: 'stop' }] } };

async function contextOfRun() {
  const { status, events } = await rig.play();
  expect(status).toBe('finished');
  return events.find(({ type }) => type === 'run_started').run.settings.provider.contextTokens;
}

test('a run on a stored /v1 address asks Ollama for the context that it is then compacted to', async () => {
  const { provider, received } = await connect({
    '/v1/models': { data: [{ id: 'm:latest' }] },
    '/api/version': { version: '0.24.0' },
    '/api/show': { model_info: {} },
    '/api/chat': { message: { content: 'Hello.' }, done: true },
  });
  const sizes = async () => [await contextOfRun(), JSON.parse(received.at(-1).body).options.num_ctx];
  expect(await sizes()).toEqual([16_384, 16_384]);
  await saveProvider(provider, {}, new Map([['m', 32_000]]));
  expect(await sizes()).toEqual([32_000, 32_000]);
});

test("a server's present context size replaces the one that it once listed, but not the person's", async () => {
  const { provider } = await connect({ ...CHAT, '/v1/models': { data: [{ id: 'm', meta: { n_ctx: 20_000 } }] } });
  await saveListedSizes(provider, [{ id: 'm', contextTokens: 64_000 }]);
  expect(await contextOfRun()).toBe(20_000);
  await saveProvider(provider, {}, new Map([['m', 64_000]]));
  expect(await contextOfRun()).toBe(64_000);
});

test.each([
  ['has no list', {}],
  ['never sends its list', { '/v1/models': undefined }],
])('a server that %s still answers', async (_, routes) => {
  await connect({ ...CHAT, ...routes });
  expect([await contextOfRun(), await contextOfRun()]).toEqual([undefined, undefined]);
});
