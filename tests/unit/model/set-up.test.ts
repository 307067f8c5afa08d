import { expect, test } from 'vitest';
import { listModels, testConnection } from '../../../lib/model/test-connection.ts';
import { callDelta, endpoint, events, onFakeClock, refusal, says, stalls } from './endpoint.ts';

test('models are listed by name, with their context where it is given', async () => {
  const data = [
    { id: 'b', max_model_len: 8192 },
    { id: 'a', context_length: null },
  ];
  const { provider, requests } = endpoint(() => Response.json({ data }));
  expect(await listModels(provider, {})).toEqual([{ id: 'a' }, { id: 'b', contextTokens: 8192 }]);
  expect([...requests[0].headers]).toEqual([]);
});

test('an Ollama with no model lists none', async () => {
  expect(await listModels(endpoint(() => Response.json({ data: null })).provider, {})).toEqual([]);
});

test("Anthropic's list gets the key in its own header", async () => {
  const { provider, requests } = endpoint(() => Response.json({ data: [] }), {
    baseUrl: 'https://api.anthropic.com/v1',
  });
  await listModels(provider, { apiKey: 'key' });
  expect(requests[0].headers.get('x-api-key')).toBe('key');
});

test.each([
  ['needs an API key', () => refusal(401, 'No')],
  ['most end in /v1', () => new Response('<html>')],
  ['most end in /v1', () => refusal(404, '/models not found')],
  ['could not be reached', () => Promise.reject(new TypeError('Failed to fetch'))],
])('a list that fails says "%s" (%#)', async (message, answer) => {
  await expect(listModels(endpoint(answer).provider, {})).rejects.toThrow(message);
});

test('the connection test tells a model that calls tools from one that ignores or refuses them', async () => {
  const run = (answer) => testConnection(endpoint(answer).provider, {}, 'm');
  expect(await run(() => events(callDelta('get_status', '{}')))).toEqual({
    callsTools: true,
    durationMs: expect.any(Number),
  });
  expect(await run(() => says('It is fine.'))).toMatchObject({
    callsTools: false,
    warning: expect.stringContaining('choose a model'),
  });
  await expect(run(() => refusal(400, 'm does not support tools'))).rejects.toThrow('takes no tools');
});

test('the connection test gives up on a silent server', async () => {
  const { provider } = endpoint((_, { signal }) => stalls(signal));
  const { error } = await onFakeClock(() => testConnection(provider, {}, 'm'));
  expect(error.message).toContain('did not answer within 3 minutes');
});
