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

const WRITE = '{"name":"write","arguments":{"note":"it\'s <b>"}}';
const [ID, NOTE] = ['{"id":1}', '{"note":"it\'s <b>"}'];
const asElements = (name, key, value) => `<function=${name}>\n<parameter=${key}>\n${value}\n</parameter>\n</function>`;
const invoked = (mark = '') =>
  `<${mark}invoke name="read"><${mark}parameter name="id">1</${mark}parameter></${mark}invoke>\n<${mark}invoke name="write"><${mark}parameter name="note">it's <b></${mark}parameter></${mark}invoke>`;

test.each([
  ['JSON lines', `${READ}\n${WRITE}`],
  ['a wire message', `{"tool_calls":[{"function":${READ}},{"function":${WRITE}}]}`],
  ['Hermes', `<tool_call>${READ}</tool_call>\n<tool_call>${WRITE}</tool_call>`],
  ['one pair of tags', `<tool_call>\n${READ}\n${WRITE}\n</tool_call>`],
  ['Qwen', `<tool_call>${asElements('read', 'id', 1)}${asElements('write', 'note', "it's <b>")}</tool_call>`],
  [
    'Qwen with no opening tag',
    `${asElements('read', 'id', 1)}\n</tool_call>\n${asElements('write', 'note', "it's <b>")}`,
  ],
  ['Llama functions', `<function=read>${ID}</function><function=write>${NOTE}</function>`],
  ['Llama JSON', `<|python_tag|>${READ}; ${WRITE}`],
  ['Python', `[read(id=1), write(note='it\\'s <b>')]`],
  ['Python in marks', `<|tool_call_start|>[read(id=1), write(note="it's <b>")]<|tool_call_end|>`],
  ['Mistral lists', `[TOOL_CALLS][${READ},${WRITE}]`],
  ['Mistral names', `[TOOL_CALLS]read[ARGS]${ID}[TOOL_CALLS]write[CALL_ID]a1b2c3d4e[ARGS]${NOTE}`],
  ['Phi', `functools[${READ},${WRITE}]`],
  ['Granite', `<|tool_call|>[${READ},${WRITE}]`],
  ['Gemma', `<|tool_call>call:read{id:1}<tool_call|><|tool_call>call:write{note:<|"|>it's <b><|"|>}<tool_call|>`],
  ['Nemotron', `<TOOLCALL>[${READ},${WRITE}]</TOOLCALL>`],
  [
    'GLM',
    `<tool_call>read\n<arg_key>id</arg_key>\n<arg_value>1</arg_value></tool_call><tool_call>write<arg_key>note</arg_key><arg_value>it's <b></arg_value></tool_call>`,
  ],
  [
    'Kimi',
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.read:0<|tool_call_argument_begin|>${ID}<|tool_call_end|><|tool_call_begin|>functions.write:1<|tool_call_argument_begin|>${NOTE}<|tool_call_end|><|tool_calls_section_end|>`,
  ],
  [
    'DeepSeek',
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read\n\`\`\`json\n${ID}\n\`\`\`<｜tool▁call▁end｜><｜tool▁call▁begin｜>write<｜tool▁sep｜>${NOTE}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  ],
  ['DeepSeek elements', `<｜DSML｜function_calls>${invoked('｜DSML｜')}</｜DSML｜function_calls>`],
  ['MiniMax', `<minimax:tool_call>${invoked()}</minimax:tool_call>`],
  [
    'Harmony',
    `<|channel|>commentary to=functions.read <|constrain|>json<|message|>${ID}<|call|><|channel|>commentary to=functions.write json<|message|>${NOTE}`,
  ],
])('two calls written as %s are two calls, and stay text inside code', async (_, content) => {
  const { ask, live } = endpoint(() => spelled(content));
  const reply = await ask();
  expect(callsOf(reply)).toEqual([
    ['read', ID],
    ['write', NOTE],
  ]);
  expect([reply, ...live].filter(({ text }) => text)).toEqual([]);
  for (const fence of ['````', '~~~']) {
    const quoted = `The log holds:\n${fence}\n${content}\n${fence}`;
    expect(await endpoint(() => spelled(quoted)).ask()).toMatchObject({ text: quoted, toolCalls: [] });
  }
});

test("an element's value takes the type that the tool declares, and a long id is not rounded", async () => {
  const tools = [{ name: 'read', description: '', parameters: { properties: { query: { type: 'string' } } } }];
  const values = { query: '404', body: '{"on":true}', id: '9007199254740993' };
  const pairs = Object.entries(values).map(([name, value]) => `<parameter=${name}>${value}</parameter>`);
  const reply = await endpoint(() => says(`I will look.\n<function=read>${pairs.join('')}</function>`)).ask({ tools });
  expect(reply.text).toBe('I will look.');
  expect(JSON.parse(reply.toolCalls[0].arguments)).toEqual({ ...values, body: { on: true } });
});

test('a stray backtick in an earlier paragraph does not turn a call into code', async () => {
  const reply = await endpoint(() => spelled(`The name ends in \`.\n\n<tool_call>${READ}</tool_call>`)).ask();
  expect(callsOf(reply)).toEqual([['read', ID]]);
});

test.each([
  `It says \`\`a \` and <tool_call>${READ}</tool_call>\`\`.`,
  `It says:\n\n> <tool_call>${READ}</tool_call>`,
  `It says:\n\n    <function=read>{}</function>`,
  'read(1) is a call in C.',
  'Mistral writes [TOOL_CALLS] first {sometimes}.',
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
