import { expect, test } from 'vitest';
import { withScreen } from '../../../lib/agent/screen-context.ts';
import { withSteadyTools } from '../../../lib/agent/steady-tools.ts';

const tool = (name, hints) => ({ name, description: `Does ${name}.`, parameters: { type: 'object' }, hints });
const [READ, DELEGATE, RENAME] = [
  tool('read'),
  tool('delegate', { role: 'extra' }),
  tool('rename', { comesAndGoes: true }),
];

/** Gives a step, which takes the tools on offer and the call that the model then makes. */
function conversation(contextTokens = 128_000) {
  const [requests, messages] = [[], [{ role: 'user', text: withScreen('{}', 'Rename it') }]];
  async function step(tools, name, input = '{}') {
    const model = async (request) => {
      requests.push(request);
      return { text: '', reasoning: '', toolCalls: [{ id: String(requests.length), name, arguments: input }] };
    };
    const reply = await withSteadyTools(model, contextTokens)({ instructions: '', tools, messages });
    messages.push({ role: 'assistant', ...reply }, { role: 'tool', callId: reply.toolCalls[0].id, text: 'Done.' });
    return reply.toolCalls[0];
  }
  return { step, requests };
}

test('a tool that comes and goes is listed at the end, described once, and changes no earlier byte', async () => {
  const { step, requests } = conversation();
  await step([READ], 'read');
  const given = '{"name":"rename","arguments":{"id":12345678901234567890}}';
  const call = await step([READ, RENAME], 'use_tool', given);
  await step([READ], 'read');
  await step([READ, RENAME], 'read');
  expect(call).toMatchObject({ name: 'rename', arguments: '{"id":"12345678901234567890"}' });
  expect(requests.map(({ messages }) => messages.at(-1).text.split('\n').at(-1))).toEqual([
    'Rename it',
    'rename: Does rename. {"type":"object"}',
    '(none)',
    'rename',
  ]);
  for (const [at, { tools, messages }] of requests.slice(0, -1).entries()) {
    expect(requests[at + 1].tools).toEqual(tools);
    expect(requests[at + 1].messages.slice(0, messages.length)).toEqual(messages);
  }
  expect(requests[2].messages[3].toolCalls[0].name).toBe('use_tool');
});

test('tools that are there from the start are listed with the screen, apart from the person’s words', async () => {
  const { step, requests } = conversation();
  await step([READ, RENAME], 'read');
  expect(requests[0].messages[0].text).toMatch(/Does rename.*\n<\/screen>\nRename it$/);
});

test('a folded tool takes one line, and is called and remembered through the same tool', async () => {
  const { step, requests } = conversation();
  const parameters = { properties: { task: { type: 'string' }, soon: { type: 'boolean' } }, required: ['task'] };
  const tools = [{ ...tool('delegate', { isFolded: true }), parameters }];
  const given = '{"name":"delegate","arguments":{"task":"Count"}}';
  expect(await step(tools, 'use_tool', given)).toMatchObject({ name: 'delegate', arguments: '{"task":"Count"}' });
  await step(tools, 'read');
  expect(requests[0].tools).toMatchObject([{ description: expect.stringContaining('\ndelegate(task, soon?): Does') }]);
  expect(requests[1].messages[1].toolCalls).toMatchObject([{ name: 'use_tool', arguments: given }]);
});

test.each([
  [8192, ['read', 'use_tool']],
  [16_384, ['read', 'delegate', 'use_tool']],
])('a context of %i tokens is offered %o', async (contextTokens, names) => {
  const { step, requests } = conversation(contextTokens);
  await step([READ, DELEGATE], 'read');
  expect(requests[0].tools.map(({ name }) => name)).toEqual(names);
});
