import { expect, test } from 'vitest';
import { answered, bytes, callsOf, endpoint, onFakeClock, refusal, says, toSse, unfinished, user } from './endpoint.ts';

const OUTPUT = [
  { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' },
  { type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'output_text', text: 'Looking…' }] },
  { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'read', arguments: '{"id":1}' },
];
const usage = { input_tokens: 90, output_tokens: 9, total_tokens: 99, input_tokens_details: { cached_tokens: 64 } };
const EVENTS = [
  { type: 'response.created', response: { error: null } },
  { type: 'response.reasoning_summary_text.delta', delta: 'Read it.' },
  { type: 'response.output_text.delta', delta: 'Looking…' },
  ...OUTPUT.map((item) => ({ type: 'response.output_item.done', item })),
  { type: 'response.completed', response: { status: 'completed', output: OUTPUT, usage } },
];
const byteByByte = () => bytes([...Buffer.from(toSse(EVENTS))].map((byte) => Uint8Array.of(byte)));
const DEMAND =
  "Function tools with reasoning_effort are not supported for it in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";

test("OpenAI's own host gets the Responses API, stores nothing, and gets its reasoning back", async () => {
  const { ask, requests } = endpoint(byteByByte, { baseUrl: 'https://api.openai.com/v1' });
  const reply = await ask({ thinking: 'low', maxOutputTokens: 50 });
  expect(reply).toMatchObject({
    text: 'Looking…',
    reasoning: 'Read it.',
    usage: { cacheReadTokens: 64, totalTokens: 99 },
  });
  expect(callsOf(reply)).toEqual([['read', '{"id":1}']]);
  expect(requests[0].url).toBe('https://api.openai.com/v1/responses');
  expect(requests[0].json).toMatchObject({
    store: false,
    include: ['reasoning.encrypted_content'],
    max_output_tokens: 50,
    reasoning: { effort: 'low' },
    tools: [
      { name: 'read', strict: false },
      { name: 'write', strict: false },
    ],
  });
  await ask({ messages: [user('Hi'), ...answered(reply)] });
  expect(requests[1].json.input).toEqual([
    { role: 'user', content: 'Hi' },
    ...OUTPUT,
    { type: 'function_call_output', call_id: 'call_1', output: 'result of read' },
  ]);
});

test('an endpoint that demands the Responses API gets it from then on', async () => {
  const { ask, requests } = endpoint((body) => (body.input ? unfinished(...EVENTS) : refusal(400, DEMAND)));
  await ask({ thinking: 'high' });
  await ask({ thinking: 'high' });
  expect(requests.map(({ url }) => url.split('/').at(-1))).toEqual(['completions', 'responses', 'responses']);
  expect(requests[2].json.reasoning.effort).toBe('high');
});

test('an endpoint set to Chat Completions gives up thinking instead', async () => {
  const { ask } = endpoint((body) => (body.reasoning_effort === 'none' ? says('Yes.') : refusal(400, DEMAND)), {
    api: 'chat',
  });
  expect((await ask({ thinking: 'high' })).text).toBe('Yes.');
});

test.each([
  ['Encrypted content is not supported with this model.', (body) => !body.include],
  ['Your organization must be verified to generate reasoning summaries.', (body) => !body.reasoning.summary],
  ["Unsupported parameter: 'reasoning.effort' is not supported with this model.", (body) => !body.reasoning],
])('a model that says %j still answers', async (words, takes) => {
  const { ask } = endpoint((body) => (takes(body) ? unfinished(...EVENTS) : refusal(400, words)), { api: 'responses' });
  expect((await ask({ thinking: 'low' })).text).toBe('Looking…');
});

test.each([
  [[{ type: 'response.failed', response: { error: { message: 'It broke' } } }], 'It broke'],
  [[{ type: 'error', message: 'It broke' }], 'It broke'],
  [[{ type: 'response.incomplete', response: { status: 'incomplete' } }], 'cut at the output limit'],
  [[], 'cut short'],
])('a stream that ends in %j is an error', async (ending, message) => {
  const { ask } = endpoint(() => unfinished(...EVENTS.slice(0, -1), ...ending), { api: 'responses' });
  expect((await onFakeClock(ask)).error.message).toContain(message);
});

test('a gateway that demands the Responses API but lacks it gives up thinking', async () => {
  const { ask } = endpoint((body) => {
    if (body.input) return new Response(null, { status: 404 });
    return body.reasoning_effort === 'none' ? says('Yes.') : refusal(400, DEMAND);
  });
  expect((await ask()).text).toBe('Yes.');
});
