import { expect, test, vi } from 'vitest';
import { answered, callDelta, delta, endpoint, events, refusal, says, TOOLS, user } from './endpoint.ts';

const assistant = (text, toolCalls = []) => ({ role: 'assistant', text, reasoning: '', toolCalls });
const roles = ({ json }) => json.messages.map(({ role }) => role).join(' ');
const CALL = { id: 'abcdefghi', name: 'read', arguments: '{}' };

test('a request carries the key and custom headers, and nothing about the person', async () => {
  const secrets = { apiKey: ' sk-secret\n', headers: { 'X-Team': 'ops' } };
  const { ask, requests } = endpoint(() => says('Yes.'), {
    secrets,
    baseUrl: 'http://127.0.0.1/v1/chat/completions/?v=1',
  });
  await ask({ tools: [] });
  expect(requests[0]).toMatchObject({
    url: 'http://127.0.0.1/v1/chat/completions?v=1',
    credentials: 'omit',
    redirect: 'manual',
  });
  expect(Object.fromEntries(requests[0].headers)).toEqual({
    authorization: 'Bearer sk-secret',
    'content-type': 'application/json',
    'x-team': 'ops',
  });
  expect(Object.keys(requests[0].json)).toEqual(['model', 'stream', 'stream_options', 'messages']);
});

test('each request begins with the bytes of the one before, and repeated ids are made unique', async () => {
  const { ask, requests } = endpoint(() =>
    events(delta({ reasoning_content: 'Hm.' }), callDelta('read', '{ "id": 1 }', { id: 'call_0' })),
  );
  const messages = [user('Hi')];
  for (let round = 0; round < 4; round++) messages.push(...answered(await ask({ messages })));
  for (const at of [1, 2, 3]) expect(requests[at].body.startsWith(requests[at - 1].body.slice(0, -2))).toBe(true);
  const sentIds = requests[3].json.messages.flatMap((message) => message.tool_call_id ?? []);
  expect(sentIds[0]).toBe('call_0');
  expect(new Set(sentIds).size).toBe(3);
  expect(new Set(messages.flatMap(({ callId }) => callId ?? [])).size).toBe(4);
});

test("one provider's reasoning, signatures and ids never reach another", async () => {
  const first = endpoint(() =>
    events(
      delta({ reasoning_content: 'private' }),
      callDelta('read', '', { id: 'private:0', extra_content: 'private' }),
    ),
  );
  const reply = await first.ask();
  const other = endpoint(() => says('Yes.'), { baseUrl: 'http://127.0.0.1/other/v1', model: first.model });
  await other.ask({ messages: [user('Hi'), ...answered(reply)] });
  expect(other.requests[0].body).not.toContain('private');
  expect(other.requests[0].json.messages[3].tool_call_id).toMatch(/^[a-zA-Z0-9]{9}$/);
});

test('signed reasoning goes back in whole blocks', async () => {
  const piece = (rest) => delta({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...rest }] });
  const { ask, requests } = endpoint(() =>
    events(piece({ text: 'Let me ' }), piece({ text: 'look.' }), piece({ signature: 's' }), callDelta('read', '')),
  );
  await ask({ messages: [user('Hi'), ...answered(await ask())] });
  expect(requests[1].json.messages[2].reasoning_details).toEqual([
    { type: 'reasoning.text', index: 0, text: 'Let me look.', signature: 's' },
  ]);
});

test.each([
  ['Stop between a call and its result', [assistant('', [CALL]), user('No')], 'assistant tool user'],
  ['Stop in mid-reply', [assistant('It fai'), user('No')], 'assistant user'],
  ['Stop before any text', [assistant(''), user('No')], 'user'],
  ['Stop, then Retry', [assistant('It fai')], ''],
  ['Stop, Retry and a new message', [assistant('It fai'), assistant('It failed.'), user('Why?')], 'assistant user'],
  [
    'a message between a call and its result',
    [assistant('', [CALL]), user('No'), { role: 'tool', callId: CALL.id, text: 'x' }],
    'assistant tool user',
  ],
])('the request after %s is valid', async (_, after, expected) => {
  const { ask, requests } = endpoint(() => says('Yes.'));
  await ask({ messages: [user('Hi'), ...after] });
  expect(roles(requests[0])).toBe(`system user ${expected}`.trim());
  expect(requests[0].body).not.toContain('"tool_calls":[]');
});

const HISTORY = [user('Hi'), user('Hello?'), assistant('', [CALL]), { role: 'tool', callId: CALL.id, text: 'x' }];
const callMessage = (body) => body.messages.find((message) => message.tool_calls);

test.each([
  [
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    (body) => body.max_completion_tokens === 50 && !body.max_tokens,
  ],
  ['Unrecognized request argument supplied: stream_options', (body) => !body.stream_options],
  ["Unknown parameter: 'chat_template_kwargs'.", (body) => !body.chat_template_kwargs],
  [
    "Unsupported value: 'reasoning_effort' does not support 'none' with this model.",
    (body) => body.reasoning_effort === 'low',
  ],
  ['"llama3" does not support thinking', (body) => !body.reasoning_effort],
  [
    'Conversation roles must alternate user/assistant/user/assistant/...',
    (body) => body.messages[2].role === 'assistant',
  ],
  [
    'Function call is missing a thought_signature in functionCall parts.',
    (body) => callMessage(body).tool_calls[0].extra_content,
  ],
  [
    'The reasoning_content in the thinking mode must be passed back to the API.',
    (body) => callMessage(body).reasoning_content,
  ],
])('an endpoint that says %j gets what it takes, and is not asked again', async (words, takes) => {
  const { ask, requests, live } = endpoint((body) => (takes(body) ? says('Yes.') : refusal(400, words)));
  const request = { messages: HISTORY, maxOutputTokens: 50, thinking: 'none' };
  expect((await ask(request)).text).toBe('Yes.');
  const sentWhileLearning = requests.length;
  await ask(request);
  expect(requests).toHaveLength(sentWhileLearning + 1);
  expect(live.filter(({ retry }) => retry)).toEqual([]);
});

test('an endpoint that refuses its own reasoning stops getting it', async () => {
  const { ask } = endpoint((_, { body }) =>
    body.includes('reasoning_content')
      ? refusal(400, "property 'reasoning_content' is unsupported")
      : events(delta({ reasoning_content: 'Hm.', content: 'Yes.' })),
  );
  expect((await ask({ messages: [user('Hi'), ...answered(await ask()), user('Sure?')] })).text).toBe('Yes.');
});

test('what was learned outlives the worker', async () => {
  const { ask, requests, provider, model } = endpoint((body) =>
    body.max_tokens ? refusal(400, 'max_tokens is unsupported') : says('Yes.'),
  );
  const messages = [user('Hi'), ...answered(await ask({ maxOutputTokens: 50 })), user('Sure?')];
  vi.resetModules();
  const { createModel } = await import('../../../lib/model/create-model.ts');
  await createModel(provider, {}, model)(
    { instructions: '', messages, tools: TOOLS, maxOutputTokens: 50 },
    new AbortController().signal,
    () => {},
  );
  expect(requests.map(({ json }) => json.max_completion_tokens)).toEqual([undefined, 50, 50]);
});
