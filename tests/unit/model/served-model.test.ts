import { expect, test } from 'vitest';
import { createModel } from '../../../lib/model/create-model.ts';
import { describeModel } from '../../../lib/model/served-model.ts';
import { answered, callsOf, endpoint, onFakeClock, refusal, says, stalls, TOOLS, user } from './endpoint.ts';

const pathsOf = (requests) => requests.map(({ url }) => new URL(url).pathname);
const DONE = { done: true, done_reason: 'stop', prompt_eval_count: 4400, eval_count: 2 };
const saying = (message, rest) => ({ message, ...rest });

/** In pieces that end in mid-line, and with no line break at the end. */
function lines(...values) {
  const pieces = values
    .map((value) => JSON.stringify(value))
    .join('\n')
    .match(/.{1,7}/gs);
  return new Response(ReadableStream.from(pieces.map((piece) => Buffer.from(piece))), {
    headers: { 'content-type': 'application/x-ndjson' },
  });
}

function ollama({ longest = 131_072, shown, loaded, chat, ...provider } = {}) {
  const model_info = { 'general.architecture': 'qwen3', 'qwen3.context_length': longest };
  const routes = {
    '/v1/models': () => Response.json({ data: [{ id: 'qwen:latest' }] }),
    '/api/version': () => Response.json({ version: '0.24.0' }),
    '/api/show': () => Response.json({ model_info, ...shown }),
    '/api/ps': () => Response.json({ models: loaded ? [{ name: 'qwen:latest', context_length: loaded }] : [] }),
    '/api/chat': chat ?? (() => lines(saying({ content: 'All of it.' }, DONE))),
    '/v1/chat/completions': () => says('Half.', { system_fingerprint: 'fp_ollama', usage: { prompt_tokens: 2048 } }),
  };
  const server = endpoint(
    (body, { url }) => routes[new URL(url).pathname.replace('/behind', '')]?.(body) ?? refusal(404, 'No such page'),
    { model: 'qwen', ...provider },
  );
  const describe = () => describeModel(server.provider, {}, 'qwen');
  async function askNatively(request) {
    const whole = { instructions: '', messages: [user('Hi')], tools: TOOLS, ...request };
    return createModel(server.provider, {}, 'qwen', await describe())(whole, new AbortController().signal, () => {});
  }
  return { ...server, describe, askNatively };
}

test.each([
  ['by default', {}, 16_384],
  ['while its default is loaded', { loaded: 4096 }, 16_384],
  ['of a model that has no more', { longest: 8192 }, 8192],
  ['while that much is loaded', { loaded: 65_536 }, 65_536],
  ['when the Modelfile has it', { shown: { parameters: 'stop "x"\nnum_ctx      32768' } }, 32_768],
  ['of a cloud model', { shown: { remote_host: 'https://cloud.example' } }, 131_072],
  ['when the person has set it', { contextTokens: 6000, loaded: 65_536 }, 6000],
  ['when the person has set too much', { contextTokens: 999_999 }, 131_072],
  ['at an address without /v1', { baseUrl: 'http://127.0.0.1:5000' }, 16_384],
  ['below a path', { baseUrl: 'http://127.0.0.1/behind/v1/' }, 16_384],
])('Ollama is asked for the right context %s', async (_, state, num_ctx) => {
  const { askNatively, requests } = ollama(state);
  expect((await askNatively()).text).toBe('All of it.');
  const { json } = requests.find(({ url }) => url.endsWith('/api/chat'));
  expect(json).toMatchObject({ options: { num_ctx }, truncate: false, shift: false });
});

test('an Ollama that was not recognised, and cut the conversation, is asked again through its own API', async () => {
  expect((await ollama().ask({ messages: [user('word '.repeat(4400))] })).text).toBe('All of it.');
});

test('a person who chose Chat Completions keeps it', async () => {
  expect((await ollama({ api: 'chat' }).askNatively()).text).toBe('Half.');
});

test("Ollama's thinking and calls are read, and sent back", async () => {
  const bodies = [];
  const tool_calls = [{ id: 'call_1', function: { name: 'read', arguments: { id: 7 } } }];
  const { askNatively } = ollama({
    chat: (body) => bodies.push(body) && lines(saying({ thinking: 'Hm, é.' }), saying({ tool_calls }), DONE),
  });
  const reply = await askNatively({ thinking: 'none' });
  expect([reply.reasoning, callsOf(reply), bodies[0].think]).toEqual(['Hm, é.', [['read', '{"id":7}']], false]);
  await askNatively({ messages: [user('Hi'), ...answered(reply)] });
  expect(bodies[1].messages.slice(1)).toEqual([
    { role: 'assistant', content: '', thinking: 'Hm, é.', tool_calls },
    { role: 'tool', tool_call_id: 'call_1', tool_name: 'read', content: 'result of read' },
  ]);
});

test.each([
  ['was cut short', [saying({ content: 'It fai' })]],
  ['It said: out of memory', [saying({ content: 'It fai' }), { error: 'out of memory' }]],
])('a reply from Ollama that does not end says "%s"', async (words, sent) => {
  const { error } = await onFakeClock(ollama({ chat: () => lines(...sent) }).askNatively);
  expect(error.message).toContain(words);
});

test('a plain server is asked only for its list', async () => {
  const { provider, requests } = endpoint(() => Response.json({ data: [{ id: 'm', max_model_len: 9000 }] }));
  expect(await describeModel(provider, {}, 'm')).toEqual({ contextTokens: 9000 });
  expect(pathsOf(requests)).toEqual(['/v1/models']);
});

test.each([
  () => refusal(404, 'No'),
  () => refusal(500, 'No'),
  () => new Response('{"da', { headers: { 'content-type': 'application/json' } }),
  () => Response.json({ data: [{ id: 'gateway:m' }] }),
  () => says('A reply to anything.'),
])('a server that is no Ollama is sent no POST, whatever it answers (%#)', async (answer) => {
  const { provider, requests } = endpoint(answer);
  expect(await describeModel(provider, {}, 'm')).toEqual({});
  expect(requests.filter(({ method }) => method !== 'GET')).toEqual([]);
});

test('a server that never finishes its list is given up on', async () => {
  const { provider, requests } = endpoint((_, { signal }) => stalls(signal));
  expect([await describeModel(provider, {}, 'm'), requests.length]).toEqual([undefined, 1]);
});

test('a hosted provider is not asked', async () => {
  const { provider, requests } = endpoint(() => says('No.'), { baseUrl: 'https://openrouter.ai/api/v1' });
  expect([await describeModel(provider, {}, 'm'), requests]).toEqual([{}, []]);
});
