import { expect, test } from 'vitest';
import { listModels } from '../../../lib/model/test-connection.ts';
import { answered, callsOf, endpoint, onFakeClock, refusal, TOOLS, unfinished, user } from './endpoint.ts';

const ANTHROPIC = { baseUrl: 'https://api.anthropic.com/v1', secrets: { apiKey: 'sk-ant-key' } };
const text = (words) => ({ type: 'text', text: words });
const use = (name, input = {}) => ({ type: 'tool_use', id: `toolu_${crypto.randomUUID()}`, name, input });
const thought = (thinking) => ({ type: 'thinking', thinking });
const halves = (whole) => [whole.slice(0, 3), whole.slice(3)];

function eventsOf({ type, text, thinking, signature, input, ...rest }, index) {
  const [start, deltas] = {
    text: () => [{ text: '' }, halves(text).map((text) => ({ type: 'text_delta', text }))],
    thinking: () => [
      { thinking: '', signature: '' },
      [
        ...halves(thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
        { type: 'signature_delta', signature },
      ],
    ],
    redacted_thinking: () => [{}, []],
    tool_use: () => [
      { input: {} },
      halves(JSON.stringify(input).replace('{}', '')).map((partial_json) => ({
        type: 'input_json_delta',
        partial_json,
      })),
    ],
  }[type]();
  return [
    { type: 'content_block_start', index, content_block: { type, ...rest, ...start } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

const stream = (blocks, stop_reason = 'end_turn', usage = { input_tokens: 9 }) =>
  unfinished(
    {
      type: 'message_start',
      message: { type: 'message', content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    { type: 'ping' },
    ...blocks.flatMap(eventsOf),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 20, input_tokens: null } },
    { type: 'message_stop' },
  );

const FIELDS = ['model', 'stream', 'max_tokens', 'thinking', 'output_config', 'tools', 'system', 'messages'];

/** Why Anthropic's documentation says that it would refuse this request. */
function faultIn(body, headers, isOlder) {
  const { messages, thinking, max_tokens } = body;
  const blocks = messages.flatMap(({ content }) => content);
  const idsIn = (message, field) => String(message?.content.flatMap((block) => block[field] ?? []) ?? []);
  const asked = messages.findLastIndex(({ role, content }) => role === 'user' && content[0].type === 'text');
  const faults = {
    'CORS requests must set the header': !headers.has('anthropic-dangerous-direct-browser-access'),
    'anthropic-version is required': headers.get('anthropic-version') !== '2023-06-01',
    'One credential only': headers.has('authorization') || !headers.has('x-api-key'),
    'Extra inputs are not permitted': Object.keys(body).some((field) => !FIELDS.includes(field)),
    'Field required': !max_tokens || body.tools?.some(({ input_schema }) => !input_schema),
    'At most 4 breakpoints': JSON.stringify(body).split('"cache_control"').length > 5,
    'This block cannot be cached': blocks.some(({ type, cache_control }) => cache_control && type.includes('thinking')),
    'Text must not be blank': blocks.some((block) => block.type === 'text' && !block.text.trim()),
    'Content must not be empty': messages.some(({ content }) => content.length === 0),
    'It must end with the user': messages.at(-1).role !== 'user',
    'Each call needs its result next': messages.some(
      (one, at) => idsIn(one, 'id') !== idsIn(messages[at + 1], 'tool_use_id'),
    ),
    'adaptive thinking is not supported on this model': isOlder && thinking?.type === 'adaptive',
    '"thinking.type.enabled" is not supported': !isOlder && thinking?.type === 'enabled',
    'Bad budget': thinking?.budget_tokens < 1024 || thinking?.budget_tokens >= max_tokens,
    'Expected a thought first':
      thinking?.type === 'enabled' && /text|tool_use/.test(messages[asked + 1]?.content[0].type),
  };
  return Object.keys(faults).find((fault) => faults[fault]);
}

/**
 * Keeps to the documented rules: an entry is written only at a breakpoint, and found only within 20 blocks before one.
 * Each block counts as one token. A signature holds only for its own thought and the prompt before it.
 */
function anthropic(replies, { isOlder = false } = {}) {
  const cache = new Set();
  const signed = new Map();
  return endpoint((body, { url, headers }) => {
    const fault = url === 'https://api.anthropic.com/v1/messages' ? faultIn(body, headers, isOlder) : 'Not found';
    if (fault) return refusal(400, fault, { type: 'invalid_request_error' });
    const blocks = [...(body.tools ?? []), ...(body.system ?? []), ...body.messages.flatMap(({ content }) => content)];
    const prefix = (length) => JSON.stringify(blocks.slice(0, length).map(({ cache_control: _, ...block }) => block));
    const isForged = ({ type, signature, thinking }, at) =>
      type === 'thinking' &&
      !(signed.get(signature)?.thinking === thinking && prefix(at).startsWith(signed.get(signature).after));
    if (blocks.some(isForged)) return refusal(400, 'messages.1.content.0: Invalid `signature` in `thinking` block');
    const marks = blocks.flatMap(({ cache_control }, at) => (cache_control ? at + 1 : []));
    const searched = marks.flatMap((mark) => Array.from({ length: 20 }, (_, back) => Math.max(0, mark - back)));
    const read = Math.max(0, ...searched.filter((length) => cache.has(prefix(length))));
    const end = marks.at(-1) ?? 0;
    for (const mark of marks) cache.add(prefix(mark));
    const content = replies.shift().map((block) => {
      if (block.type !== 'thinking') return block;
      const signature = crypto.randomUUID();
      signed.set(signature, { thinking: block.thinking, after: prefix(blocks.length).slice(0, -1) });
      return { ...block, signature };
    });
    return stream(content, content.some(({ id }) => id) ? 'tool_use' : 'end_turn', {
      input_tokens: blocks.length - end,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: end - read,
    });
  }, ANTHROPIC);
}

test('each request reads the whole of the one before from the cache, even after a step of 15 calls', async () => {
  const many = Array.from({ length: 15 }, (_, id) => use('read', { id }));
  const { ask } = anthropic([
    [text('I will look.'), use('read')],
    many,
    [text('Done.')],
    [text('Yes.')],
    [text('Hi.')],
  ]);
  const messages = [user('Why?')];
  const replies = [];
  for (const next of [[], [], [user('Sure?')], []]) {
    replies.push(await ask({ messages }));
    messages.push(...answered(replies.at(-1)), ...next);
  }
  expect([replies[0].text, callsOf(replies[0]), callsOf(replies[1]).at(-1)]).toEqual([
    'I will look.',
    [['read', '{}']],
    ['read', '{"id":14}'],
  ]);
  expect(replies.map(({ usage }) => [usage.inputTokens, usage.cacheReadTokens, usage.cacheWriteTokens])).toEqual([
    [4, 0, 4],
    [7, 4, 3],
    [37, 7, 30],
    [39, 37, 2],
  ]);
  expect(replies[0].usage).toMatchObject({ outputTokens: 20, totalTokens: 24, estimated: false });
  expect((await ask({ messages: [user('Another conversation')] })).usage.cacheReadTokens).toBe(TOOLS.length + 1);
});

test('a request for a summary does not pay to cache the conversation', async () => {
  const { usage } = await anthropic([[text('Short.')]]).ask({ tools: [], instructions: '' });
  expect([usage.inputTokens, usage.cacheWriteTokens]).toEqual([1, 0]);
});

test('thoughts are shown, and go back whole and in their places', async () => {
  const hidden = { type: 'redacted_thinking', data: 'sealed' };
  const { ask, requests } = anthropic([
    [thought('First the run. '), text('\n'), hidden, use('read'), thought('Then its log.'), use('read', { id: 2 })],
    [text('Done.')],
  ]);
  const reply = await ask({ thinking: 'high' });
  expect(reply.reasoning).toMatch(/^First the run\.\s+Then its log\.$/);
  await ask({ thinking: 'high', messages: [user('Hi'), ...answered(reply)] });
  expect(requests).toHaveLength(2);
  expect(requests[1].json).toMatchObject({ thinking: { type: 'adaptive' }, output_config: { effort: 'high' } });
  expect(requests[1].json.messages[1].content).toMatchObject([
    thought('First the run. '),
    hidden,
    { input: {} },
    thought('Then its log.'),
    { input: { id: 2 } },
  ]);
});

test('thoughts that a summary has made invalid are dropped once, and later ones still go back', async () => {
  const { ask, requests } = anthropic([
    [thought('Old.'), use('read')],
    [thought('New.'), use('read')],
    [text('Done.')],
  ]);
  const messages = [user('A summary'), ...answered(await ask())];
  messages.push(...answered(await ask({ messages })));
  await ask({ messages });
  expect(requests.map(({ body }) => body.match(/Old\.|New\./g))).toEqual([null, ['Old.'], null, ['New.']]);
});

test('an older model gets a budget, but not in a turn that began without a thought', async () => {
  const { ask, requests } = anthropic([[text('A.')], [text('B.')], [text('C.')]], { isOlder: true });
  await ask({ thinking: 'low', maxOutputTokens: 2000 });
  const byCode = { text: '', reasoning: '', toolCalls: [{ id: 'abc123XYZ', name: 'read', arguments: '{}' }] };
  await ask({ thinking: 'low', messages: [user('Why?'), ...answered(byCode)] });
  await ask({ thinking: 'low', maxOutputTokens: 256 });
  expect(requests.map(({ json }) => json.thinking)).toEqual([
    expect.objectContaining({ type: 'adaptive' }),
    { type: 'enabled', budget_tokens: 1024 },
    undefined,
    undefined,
  ]);
});

test('a conversation from the compatibility layer, with a stopped call and a blank message, is taken', async () => {
  const { ask, model, requests } = anthropic([[text('Yes.')]]);
  const carry = { source: `${ANTHROPIC.baseUrl} auto ${model}`, quirks: [], calls: [{ id: 'toolu_old' }], message: {} };
  const stopped = { role: 'assistant', text: ' ', toolCalls: [{ id: 'a', name: 'read', arguments: '{"id' }], carry };
  expect((await ask({ messages: [user('Why?'), stopped, user(' '), user('Well?')] })).text).toBe('Yes.');
  expect(requests[0].json.messages[2].content[0]).toMatchObject({ tool_use_id: 'toolu_old' });
});

test('a schema is sent as the output format, and left out once it is refused', async () => {
  const replySchema = { type: 'object' };
  const { ask, requests } = endpoint(
    (body) => (body.output_config ? refusal(400, 'output_config.format: not supported') : stream([text('{}')])),
    ANTHROPIC,
  );
  expect((await ask({ replySchema })).text).toBe('{}');
  expect(requests[0].json.output_config).toEqual({ format: { type: 'json_schema', schema: replySchema } });
});

test.each([
  ['max_tokens', { cause: 'output_limit' }],
  ['model_context_window_exceeded', { cause: 'context_overflow' }],
  ['refusal', { message: expect.stringContaining('content filter') }],
  ['pause_turn', { message: expect.stringContaining('was cut') }],
])('a reply that stops for %s is not used', async (reason, failure) => {
  await expect(endpoint(() => stream([use('write')], reason), ANTHROPIC).ask()).rejects.toMatchObject(failure);
});

test('an overload in mid-stream and a stream that ends early are both tried again', async () => {
  const begun = eventsOf(text('It fai'), 0);
  const answers = [
    unfinished(...begun, { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }),
    unfinished(...begun),
    stream([text('It failed.')]),
  ];
  expect((await onFakeClock(endpoint(() => answers.shift(), ANTHROPIC).ask)).value.text).toBe('It failed.');
});

test('a gateway can be set to this API, and may answer in one piece', async () => {
  const whole = { type: 'message', content: [text('So.'), use('read', { id: 1 })], stop_reason: 'tool_use' };
  const { ask, requests } = endpoint(() => Response.json(whole), { api: 'messages' });
  const reply = await ask();
  expect([requests[0].url, reply.text, callsOf(reply)]).toEqual([
    'http://127.0.0.1/v1/messages',
    'So.',
    [['read', '{"id":1}']],
  ]);
});

test('the model list gives each context size', async () => {
  const { provider } = endpoint(
    () => Response.json({ data: [{ id: 'claude', max_input_tokens: 200_000 }] }),
    ANTHROPIC,
  );
  expect(await listModels(provider, {})).toEqual([{ id: 'claude', contextTokens: 200_000 }]);
});
