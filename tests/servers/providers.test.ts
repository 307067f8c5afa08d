import { afterAll, describe, expect, test } from 'vitest';
import { schemaOf } from '../../lib/agent/guided/menu.ts';
import { createModel } from '../../lib/model/create-model.ts';
import { describeModel } from '../../lib/model/served-model.ts';
import { listModels, testConnection } from '../../lib/model/test-connection.ts';
import { answered, callsOf, user } from '../unit/model/endpoint.ts';
import { startLlamaServer, startOllama } from './start.ts';

const ollama = await startOllama();
const llama = await startLlamaServer();
afterAll(() => Promise.all([ollama.stop(), llama.stop()]));

const providerAt = ({ url }, rest) => ({ id: 'p', name: 'Local', baseUrl: `${url}/v1`, api: 'auto', ...rest });

async function ask(provider, request, { model = 'small', signal = new AbortController().signal, onLive } = {}) {
  const send = createModel(provider, {}, model, await describeModel(provider, {}, model));
  return send({ instructions: '', tools: [], maxOutputTokens: 100, ...request }, signal, onLive ?? (() => {}));
}

const said = (text) => ({ role: 'assistant', text, toolCalls: [] });
const askCapital = (country) => user(`What is the capital of ${country}?`);
const CAPITAL = {
  messages: [
    askCapital('Italy'),
    said('The capital of Italy is Rome.'),
    askCapital('Spain'),
    said('The capital of Spain is Madrid.'),
    askCapital('France'),
  ],
};
const CALL = {
  instructions: 'Answer by calling a tool.',
  messages: [user('Call get_status for the job named backup.')],
  tools: [
    {
      name: 'get_status',
      description: 'Reads the status of a job.',
      parameters: { type: 'object', properties: { job: { type: 'string' } }, required: ['job'] },
    },
  ],
};
const ofTokens = (count) => user('the cat sat on a mat. '.repeat(count / 7));

const isLlamaIdle = async () => (await llama.api('GET', '/slots')).every((slot) => !slot.is_processing);

describe.each([
  ['Ollama', providerAt(ollama)],
  ['llama-server', providerAt(llama)],
  ["llama-server's Messages API", providerAt(llama, { api: 'messages' })],
])('%s', (_, provider) => {
  test("a reply streams, and has the server's own counts", async () => {
    const shown = [];
    const { text, usage } = await ask(provider, CAPITAL, { onLive: (live) => shown.push(live.text) });
    expect(text).toContain('Paris');
    expect(shown.length).toBeGreaterThan(2);
    expect(shown.at(-1).trim()).toBe(text);
    expect(usage).toMatchObject({ estimated: false, inputTokens: expect.closeTo(66, -1) });
    expect(usage.outputTokens).toBeGreaterThanOrEqual(shown.length);
  });

  test('a tool is called, and its result reaches the model', async () => {
    const reply = await ask(provider, CALL);
    expect([callsOf(reply).map(([name, given]) => [name, JSON.parse(given)]), reply.text]).toEqual([
      [['get_status', { job: 'backup' }]],
      '',
    ]);
    const [call, result] = answered(reply);
    // This model cannot sum up a result, but it does copy its examples.
    const text = 'Call get_status for the job named archive.';
    const next = await ask(provider, { ...CALL, messages: [...CALL.messages, call, { ...result, text }] });
    expect(next.toolCalls[0].arguments).toContain('archive');
    expect(next.usage.inputTokens).toBeGreaterThan(reply.usage.totalTokens);
    // Ollama has no counter for its cache.
    if (provider.baseUrl.startsWith(llama.url))
      expect(next.usage.cacheReadTokens).toBeGreaterThanOrEqual(reply.usage.inputTokens);
  });

  test('Stop ends the reply, and the server stops writing', async () => {
    const stop = new AbortController();
    const endless = { messages: [user('Count from 1 to 5000: 1, 2, 3,')], maxOutputTokens: 8000 };
    await expect(ask(provider, endless, { signal: stop.signal, onLive: () => stop.abort() })).rejects.toMatchObject({
      name: 'AbortError',
    });
    await expect.poll(isLlamaIdle).toBe(true);
    expect((await ask(provider, CAPITAL)).text).toContain('Paris');
  });

  test('a reply that reaches the output limit is not used', async () => {
    await expect(ask(provider, { ...CAPITAL, maxOutputTokens: 2 })).rejects.toMatchObject({ cause: 'output_limit' });
  });

  test('a conversation that does not fit is refused, and not cut', async () => {
    const messages = [ofTokens(9000), said('Yes.'), ...CAPITAL.messages];
    await expect(ask(provider, { messages })).rejects.toMatchObject({ cause: 'context_overflow' });
  });

  test('its model is listed and described, and passes the connection test', async () => {
    expect((await listModels(provider, {})).map(({ id }) => id)).toContainEqual(expect.stringMatching(/^small/));
    expect(await describeModel(provider, {}, 'small')).toMatchObject({
      contextTokens: 8192,
      parameters: 134_515_008,
      takesTools: true,
    });
    expect(await testConnection(provider, {}, 'small')).toMatchObject({ callsTools: true });
  });

  test('a thinking setting does not fail on a model that cannot think', async () => {
    for (const thinking of ['none', 'high'])
      expect((await ask(provider, { ...CAPITAL, thinking })).text).toContain('Paris');
  });
});

// llama-server's Messages API ignores a schema.
describe.each([
  ['Ollama', providerAt(ollama)],
  ['llama-server', providerAt(llama)],
])('a schema on %s', (_, provider) => {
  test('holds the reply to its choices, constants and patterns', async () => {
    const required = { route: { type: 'string', pattern: '^GET /runs/[0-9]{2}$' } };
    const items = ['read', 'look'].map((name) => ({ name, forms: [{ required, takesMore: false }] }));
    const { text } = await ask(provider, { ...CAPITAL, replySchema: schemaOf(items) });
    expect(JSON.parse(text)).toEqual({
      name: expect.stringMatching(/^(read|look)$/),
      arguments: { route: expect.stringMatching(required.route.pattern) },
    });
  });

  test('is left out when the server cannot use it', async () => {
    const replySchema = { type: 'object', properties: { a: { type: 'string', pattern: 'unanchored' } } };
    // A model of its own, since the refusal is remembered.
    const model = provider.baseUrl.startsWith(ollama.url) ? 'small:latest' : 'any-name';
    expect((await ask(provider, { ...CAPITAL, replySchema }, { model })).text).toContain('Paris');
  });
});

describe('Ollama on its default settings', () => {
  const long = { messages: [ofTokens(6000), said('Yes.'), user('And?')] };
  const replySchema = { const: 'ok' };

  test('reads all of a prompt that its compatible API would cut', async () => {
    const cut = ask(providerAt(ollama, { api: 'chat' }), { ...long, replySchema }, { model: 'stump' });
    await expect(cut).rejects.toThrow(/read only \d\d of about/);
    const { usage } = await ask(providerAt(ollama), { ...long, replySchema }, { model: 'stump' });
    expect(usage.inputTokens).toBeGreaterThan(6000);
    const { models } = await ollama.api('GET', '/api/ps');
    expect(models.find(({ name }) => name === 'stump:latest').context_length).toBe(16_384);
  });

  test('says so when the context fills up in mid-reply', async () => {
    const request = { messages: [ofTokens(490)], replySchema: { const: 'word,'.repeat(60) }, maxOutputTokens: 400 };
    await expect(ask(providerAt(ollama, { contextTokens: 512 }), request, { model: 'stump' })).rejects.toThrow(
      'filled up',
    );
  });

  test('a model whose template takes no tools passes the connection test, and a missing one is named', async () => {
    expect(await testConnection(providerAt(ollama), {}, 'plain')).toMatchObject({ callsTools: true });
    await expect(testConnection(providerAt(ollama), {}, 'absent')).rejects.toThrow('has no model named absent');
  });
});
