import { expect, test } from 'vitest';
import { answered, callDelta, callsOf, delta, endpoint, events, says, user } from './endpoint.ts';

const spelled = (content) => events(...[...content].map((letter) => delta({ content: letter })), delta({}, 'stop'));
const READ = '{"name":"read","arguments":{"id":1}}';

test.each([
  ['in tags that never close', `<tool_call>${READ}`],
  ['as bare JSON', READ],
  ['as a list', `[ ${READ} ]`],
  ['in a code fence', `\`\`\`json\n${READ}\n\`\`\``],
  ['after thinking', `<think>Hm.</think>\n${READ}`],
  ['with "parameters"', '{"name":"read","parameters":{"id":1}}'],
  ['in the wire shape', '{"type":"function","function":{"name":"read","arguments":"{\\"id\\":1}"}}'],
])('a call written %s becomes a call and is never shown', async (_, content) => {
  const { ask, live } = endpoint(() => spelled(content));
  const reply = await ask();
  expect(callsOf(reply)).toEqual([['read', '{"id":1}']]);
  expect([reply, ...live].filter(({ text }) => text)).toEqual([]);
});

test('a call written as XML becomes a call', async () => {
  const reply = await endpoint(() =>
    spelled('<tool_call>\n<function=read>\n<parameter=id>\nx\n</parameter>\n</function>\n</tool_call>'),
  ).ask();
  expect(callsOf(reply)).toEqual([['read', '{"id":"x"}']]);
});

test.each([
  '{"name":"backup","state":"late"}',
  '{"name":"read","description":"Reads","parameters":{}}',
  `The log says \`<tool_call>${READ}</tool_call>\`.`,
  `It holds:\n\`\`\`\n<tool_call>${READ}</tool_call>\n\`\`\``,
  `The log says \`\`<tool_call>${READ}</tool_call>\`\`.`,
  'Models write <tool_call> tags, and <think> too.',
  '[The run](https://console.test/runs/1) failed: 1 <',
])('%j stays text', async (content) => {
  expect(await endpoint(() => spelled(content)).ask()).toMatchObject({ text: content, toolCalls: [] });
});

test('with no tools declared, nothing becomes a call', async () => {
  const content = `<tool_call>${READ}</tool_call>`;
  expect(await endpoint(() => spelled(content)).ask({ tools: [] })).toMatchObject({ text: content, toolCalls: [] });
});

test('a reply that opens with code is streamed', async () => {
  const { ask, live } = endpoint(() => spelled('```sql\nselect 1\n```'));
  await ask();
  expect(live[0].text).toBe('```s');
});

test('thinking whose opening tag was in the prompt is reasoning', async () => {
  expect(await endpoint(() => spelled('Hm.\n</think>\nYes.')).ask()).toMatchObject({ text: 'Yes.', reasoning: 'Hm.' });
});

test('broken and unknown calls reach the loop as written, and are mended in the next request', async () => {
  const { ask, requests } = endpoint(() =>
    events(callDelta('read', '{"id":', { index: 0 }), callDelta('no such.tool', '{}', { index: 1 })),
  );
  const reply = await ask();
  expect(callsOf(reply)).toEqual([
    ['read', '{"id":'],
    ['no such.tool', '{}'],
  ]);
  await ask({ messages: [user('Hi'), ...answered(reply)] });
  expect(requests[1].json.messages[2].tool_calls.map((call) => call.function)).toEqual([
    { name: 'read', arguments: '{}' },
    { name: 'no_such_tool', arguments: '{}' },
  ]);
});

test('a broken call in tags keeps its name, so that the model can be told', async () => {
  const broken = '{"name":"read","arguments":{"id":}';
  expect(callsOf(await endpoint(() => says(`<tool_call>${broken}</tool_call>`)).ask())).toEqual([['read', broken]]);
});

test.each([
  ['repeats its name on every fragment', ['{"id"', ':1}']],
  ['is sent again at its end', ['{"id":1}', '{"id":1}']],
  ['has an object for arguments', [{ id: 1 }]],
])('a call that %s is one call', async (_, pieces) => {
  const reply = await endpoint(() =>
    events(...pieces.map((piece) => callDelta('write', piece, { index: 0, id: 'a' }))),
  ).ask();
  expect(callsOf(reply)).toEqual([['write', '{"id":1}']]);
});

test('interleaved calls are joined by index', async () => {
  const pieces = [
    ['read', '{"a"', 0],
    ['write', '{"b"', 1],
    [null, ':1}', 0],
    [null, ':2}', 1],
  ];
  const reply = await endpoint(() =>
    events(...pieces.map(([name, text, index]) => callDelta(name, text, { index }))),
  ).ask();
  expect(callsOf(reply)).toEqual([
    ['read', '{"a":1}'],
    ['write', '{"b":2}'],
  ]);
});

test('a server that ignores streaming is understood', async () => {
  const reply = await endpoint(() =>
    Response.json({ choices: [{ message: { content: 'Yes.' }, finish_reason: 'stop' }] }),
  ).ask();
  expect(reply.text).toBe('Yes.');
});

test('usage has the five counts', async () => {
  const usage = {
    prompt_tokens: 100,
    completion_tokens: 7,
    prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 },
  };
  const reply = await endpoint(() => events(delta({ content: 'Yes.' }, 'stop'), { choices: [], usage })).ask();
  expect(reply.usage).toEqual({
    inputTokens: 100,
    outputTokens: 7,
    cacheReadTokens: 60,
    cacheWriteTokens: 30,
    totalTokens: 107,
    estimated: false,
  });
});

test.each([undefined, { prompt_tokens: 0, completion_tokens: 0 }])(
  'usage reported as %j is estimated, and marked',
  async (usage) => {
    const reply = await endpoint(() => says('word '.repeat(50), { usage })).ask({
      messages: [user('word '.repeat(500))],
    });
    expect(reply.usage).toMatchObject({
      estimated: true,
      inputTokens: expect.closeTo(550, -2),
      outputTokens: expect.closeTo(54, -1),
    });
  },
);

test.each([
  ['one too few', '[{"name":"read","arguments":{"ids":["}"]}]'],
  ['too many', '[{"name":"read","arguments":{"ids":["}"]}}}]}]'],
])('a call in closed tags whose last brackets are %s is read, but not if its tag never closed', async (_name, call) => {
  const ask = async (text) => callsOf(await endpoint(() => says(text)).ask());
  expect(await ask(`<tool_call>${call}</tool_call>`)).toEqual([['read', '{"ids":["}"]}']]);
  expect(await ask(`<tool_call>${call}`)).toEqual([['read', call]]);
});
