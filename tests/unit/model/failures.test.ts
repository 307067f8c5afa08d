import { expect, onTestFinished, test, vi } from 'vitest';
import { createModel } from '../../../lib/model/create-model.ts';
import { serve } from '../../support/serve.ts';
import {
  callDelta,
  delta,
  endpoint,
  events,
  onFakeClock,
  refusal,
  says,
  stalls,
  toSse,
  unfinished,
  user,
} from './endpoint.ts';

const KEY = 'sk-very-secret';
const secrets = { apiKey: KEY, headers: { 'x-gateway': 'Token gate-secret' } };
const HALF = delta({ content: 'It fai' });

test.each([
  ['did not accept the API key', () => refusal(401, 'Incorrect API key provided: sk-ve****cret')],
  ['did not accept the API key', () => Response.json([{ error: { message: 'API key not valid.' } }], { status: 400 })],
  ['no credit left', () => refusal(429, 'You exceeded your current quota', { code: 'insufficient_quota' })],
  ['no credit left', () => refusal(400, 'Your credit balance is too low to access the API.')],
  ['no credit left', () => refusal(402, 'Pay')],
  ['has no model named', () => refusal(404, 'model "qwen" not found, try pulling it first')],
  [
    'has no model named',
    () => Response.json({ object: 'error', message: 'The model `q` does not exist.' }, { status: 404 }),
  ],
  ['takes no tools', () => refusal(400, 'gemma:2b does not support tools')],
  ['takes no tools', () => refusal(404, 'No endpoints found that support tool use.')],
  ['takes no tools', () => refusal(500, 'tools param requires --jinja flag')],
  ['Lower it in Settings', () => refusal(400, 'max_tokens is too large: 50000.')],
  ['most end in /v1', () => new Response('404 page not found', { status: 404 })],
  ['most end in /v1', () => new Response('<html>', { headers: { 'content-type': 'text/html' } })],
  ['denied access', () => new Response(null, { status: 403 })],
  ['Try again in 3600 s', () => refusal(429, 'Slow down', { headers: { 'retry-after': '3600' } })],
  ['Try again in 90 s', () => refusal(429, 'Please try again in 1m30s.')],
  ['It said: Bad [hidden] and [hidden]', () => refusal(400, `Bad ${KEY} and gate-secret`)],
  ['It said: Out of memory', () => events(HALF, { error: 'Out of memory' })],
  ['cut at the output limit', () => events(callDelta('write', '{"id"'), delta({}, 'length')), 'output_limit'],
  ['content filter', () => events(HALF, delta({}, 'content_filter'))],
  ['sent an empty reply', () => says(' \n')],
  ['thought, but sent an empty reply', () => says('<think>Hm.</think>')],
])('a failure that will not pass says "%s" at once, without the key (%#)', async (message, answer, cause = 'model') => {
  const { ask, requests } = endpoint(answer, { secrets });
  const error = await ask({ maxOutputTokens: 50 }).catch((thrown) => thrown);
  expect(error).toMatchObject({ cause, message: expect.stringContaining(message) });
  expect(error.message).not.toMatch(/sk-ve|secret/);
  expect(requests).toHaveLength(1);
});

test('a key that cannot be sent is named, not quoted', () => {
  const { ask } = endpoint(() => says('Yes.'), { secrets: { apiKey: 'sk-very\nsecret' } });
  expect(ask).toThrow(
    /^The key or a header for Acme holds a character that cannot be sent\. Paste it again in Settings\.$/,
  );
});

test.each([
  "This model's maximum context length is 8192 tokens. However, you requested 9000 with max_tokens.",
  'request (8293 tokens) exceeds the available context size (8192 tokens), try increasing it',
  'prompt is too long: 210000 tokens > 200000 maximum',
  'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
  'Your input exceeds the context window of this model.',
])('%j is a context overflow, as a status or in a stream', async (message) => {
  for (const answer of [() => refusal(400, message), () => events({ error: { message } })]) {
    await expect(endpoint(answer).ask({ maxOutputTokens: 50 })).rejects.toMatchObject({ cause: 'context_overflow' });
  }
});

test.each([
  ['could not be reached at http://127.0.0.1/v1', () => Promise.reject(new TypeError('Failed to fetch'))],
  ['had an error of its own (502)', () => new Response('<html>Bad gateway</html>', { status: 502 })],
  ['is limiting requests', () => refusal(429, 'Slow down')],
  ['is limiting requests', () => events({ error: { code: 429, message: 'Slow down' } })],
  ['was cut short', () => unfinished(HALF)],
  ['was cut short', () => unfinished(HALF, '{"choi')],
])('after three retries, the error says "%s" (%#)', async (message, answer) => {
  const { ask, requests, live } = endpoint(answer);
  expect((await onFakeClock(ask)).error.message).toContain(message);
  expect(requests).toHaveLength(4);
  expect(live.flatMap(({ retry }) => retry?.attempt ?? [])).toEqual([1, 2, 3]);
});

test.each([{ 'retry-after': '7' }, { 'retry-after': new Date(7000).toUTCString() }, { 'retry-after-ms': '7000' }])(
  '%j is honoured, with a countdown',
  async (headers) => {
    const { ask, live } = endpoint((_, { number }) => (number ? says('Yes.') : refusal(429, 'Slow down', { headers })));
    expect(await onFakeClock(ask)).toMatchObject({ value: { text: 'Yes.' }, ms: 7000 });
    expect(live.map(({ retry }) => retry)).toEqual([
      { at: 7000, attempt: 1, reason: 'The model provider Acme is limiting requests.' },
      undefined,
      undefined,
    ]);
  },
);

test.each([
  [{ code: 429, message: 'Provider returned error' }, 2000],
  [{ code: '502', message: 'Upstream' }, 500],
  [{ code: 'rate_limit_exceeded', message: 'Slow down' }, 2000],
  [{ code: 'server_error', message: 'Provider disconnected' }, 500],
  ['The model is overloaded.', 500],
  [{ code: 429, message: 'Quota', details: [{ retryDelay: '34s' }] }, 34_000],
  [{ code: 429, message: 'Please retry in 7.25s.' }, 7250],
  [{ code: 429, message: 'Please try again in 0m12.5s.' }, 12_500],
  [{ code: 429, message: 'Please try again in 20ms.' }, 20],
  [{ code: 429, message: 'Please retry after 9 seconds.' }, 9000],
  [{ code: 429, message: 'Upstream', metadata: { raw: '{"retryDelay": "3s"}' } }, 3000],
])('%j is tried again after %i ms, wherever it comes', async (error, ms) => {
  const ways = [
    () => events({ error }),
    () => events(HALF, { choices: [{ delta: {}, finish_reason: 'error', error }] }),
    () => Response.json({ error }),
    ...(error.code === 429 ? [() => Response.json([{ error }], { status: 429 })] : []),
  ];
  for (const fail of ways) {
    const { ask } = endpoint((_, { number }) => (number ? says('Yes.') : fail()));
    expect(await onFakeClock(ask)).toMatchObject({ value: { text: 'Yes.' }, ms });
    vi.useRealTimers();
  }
});

test.each([
  'abort',
  'repetition',
  'content_filter: RECITATION',
  'SAFETY',
  'MAX_TOKENS',
  'model_length',
  'cancelled',
  'insufficient_system_resource',
  'function_call_filter: MALFORMED_FUNCTION_CALL',
])('a reply that ends with %j is not taken for a whole one', async (reason) => {
  const { ask } = endpoint(() => events(HALF, delta({}, reason)));
  await expect(ask()).rejects.toThrow(/was cut|stopped the reply|filled up/);
});

test.each(['stop', 'STOP', 'eos', 'eos_token', 'end_turn', 'stop_sequence', 'tool_calls', 'function_call', null])(
  'a reply that ends with %j is whole',
  async (reason) => expect((await endpoint(() => events(delta({ content: 'Yes.' }, reason))).ask()).text).toBe('Yes.'),
);

test('Stop ends the wait for a retry', async () => {
  const { ask, requests } = endpoint(() => refusal(429, 'Slow down'));
  const stop = new AbortController();
  const { error, ms } = await onFakeClock(() => {
    setTimeout(() => stop.abort(), 100);
    return ask({}, stop.signal);
  });
  expect([error.name, ms, requests.length]).toEqual(['AbortError', 100, 1]);
});

test.each([
  [10, [delta({ role: 'assistant' })]],
  [3, [HALF]],
])('a stream times out after %i silent minutes', async (minutes, sent) => {
  const { error, ms } = await onFakeClock(endpoint((_, { signal }) => stalls(signal, ...sent)).ask);
  expect(error.message).toContain(`sent nothing for ${minutes} minutes`);
  expect(ms).toBe(minutes * 60_000);
});

test('a finished reply is kept when its stream never closes', async () => {
  const { ask } = endpoint((_, { signal }) => stalls(signal, delta({ content: 'Yes.' }, 'stop')));
  expect(await onFakeClock(ask)).toMatchObject({ value: { text: 'Yes.' }, ms: 3000 });
});

async function overSockets(handle, signal = new AbortController().signal, onProgress = () => {}) {
  vi.unstubAllGlobals();
  const server = await serve(handle);
  onTestFinished(server.close);
  const model = createModel({ name: 'Acme', baseUrl: `${server.url}/v1`, api: 'auto' }, secrets, 'm');
  const ending = await model({ instructions: '', messages: [user('Hi')], tools: [] }, signal, onProgress).catch(
    (error) => error,
  );
  return { ending, received: server.received };
}

test('a redirect is not followed', async () => {
  const { ending, received } = await overSockets((_, __, response) =>
    response.writeHead(307, { location: '/elsewhere' }).end(),
  );
  expect(ending.message).toContain('follows no redirect');
  expect(received).toHaveLength(1);
});

test('a connection that drops in mid-reply starts the reply again', async () => {
  let count = 0;
  const { ending } = await overSockets((_, __, response) =>
    count++
      ? response.end(toSse([delta({ content: 'It failed.' }, 'stop')]))
      : response.write(toSse([HALF]), () => response.destroy()),
  );
  expect([ending.text, count]).toEqual(['It failed.', 2]);
});

test('Stop closes the connection, so that the server stops writing', async () => {
  const stop = new AbortController();
  const closed = vi.fn();
  const { ending } = await overSockets(
    (_, __, response) => response.on('close', closed).write(toSse([HALF])),
    stop.signal,
    () => stop.abort(),
  );
  expect(ending.name).toBe('AbortError');
  await expect.poll(() => closed.mock.calls.length).toBe(1);
});

const LONG = { messages: [user('word '.repeat(4400))] };
const ollama = (prompt_tokens, context_length) =>
  endpoint(
    (_, { url }) =>
      url === 'http://127.0.0.1/api/ps'
        ? Response.json({ models: [{ name: 'qwen:latest', context_length }] })
        : says('Yes.', { system_fingerprint: 'fp_ollama', usage: { prompt_tokens, completion_tokens: 2 } }),
    { model: 'qwen' },
  );

test("Ollama's silent cut is explained, however little it cut", async () => {
  await expect(ollama(3900, 4096).ask(LONG)).rejects.toMatchObject({
    cause: 'context_overflow',
    message: expect.stringMatching(/read only 3900 of about 44\d\d tokens.*OLLAMA_CONTEXT_LENGTH/),
  });
});

test('a low count is no cut when the context is large enough', async () => {
  expect((await ollama(900, 16384).ask(LONG)).text).toBe('Yes.');
  expect((await endpoint(() => says('Yes.', { usage: { prompt_tokens: 10 } })).ask(LONG)).text).toBe('Yes.');
});

test("behind a gateway, a count that stops at a context's size is a cut", async () => {
  await expect(endpoint(() => says('Yes.', { usage: { prompt_tokens: 2048 } })).ask(LONG)).rejects.toThrow(
    'read only 2048',
  );
});

test('an outage says that it is the model that is out', async () => {
  for (const answer of [() => Promise.reject(new TypeError('fetch failed')), () => refusal(503, 'Busy')]) {
    expect((await onFakeClock(endpoint(answer).ask)).error.message).toMatch(/^The model provider Acme /);
  }
});

test('a reply that is cut in mid-call carries a marked estimate of what it cost', async () => {
  const written = { tool_calls: [{ index: 0, id: 'a', function: { name: 'look', arguments: 'word '.repeat(300) } }] };
  const { usage } = await endpoint(() => events(delta(written, 'length')))
    .ask(LONG)
    .catch((error) => error);
  expect([usage.estimated, usage.inputTokens > 4000, usage.outputTokens > 300]).toEqual([true, true, true]);
});
