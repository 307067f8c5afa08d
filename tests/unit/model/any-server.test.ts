import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { answered, bytes, callDelta, callsOf, delta, endpoint, refusal, toSse, user } from './endpoint.ts';

const prose = fc
  .array(fc.constantFrom('run', ' ', '\n', 'é', '失敗', '🙂', '<', '<t', '{', '"', 'data: ', '\\'), { maxLength: 8 })
  .map((parts) => `A${parts.join('')}z`);
const call = fc.record({
  name: fc.constantFrom('read', 'write'),
  input: fc.option(fc.record({ id: prose })),
});
const server = fc.record({
  text: prose,
  reasoning: prose,
  calls: fc.uniqueArray(call, { maxLength: 3, selector: ({ name, input }) => (input ? input.id : name) }),
  thinksIn: fc.constantFrom('reasoning', 'reasoning_content', 'tags'),
  callsIn: fc.constantFrom('whole', 'fragments', 'tags', 'list'),
  index: fc.constantFrom('own', 'shared', 'none'),
  id: fc.constantFrom('own', 'repeated', 'none'),
  finish: fc.constantFrom('stop', 'tool_calls'),
  noise: fc.boolean(),
  signs: fc.boolean(),
  refusesMaxTokens: fc.boolean(),
  lineEnd: fc.constantFrom('\n\n', '\r\n\r\n', '\n\n: still here\n\n'),
  ending: fc.constantFrom('done', 'done', 'closed', 'error'),
  tokenLength: fc.integer({ min: 1, max: 12 }),
  packetLength: fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 10, max: 900 })),
});

const cut = (whole, size) =>
  Array.from({ length: Math.ceil(whole.length / size) }, (_, at) => whole.slice(at * size, (at + 1) * size));

function callEvents({ calls, callsIn, index, id, signs, tokenLength }) {
  if (callsIn === 'tags' || callsIn === 'list') {
    const written = calls.map(({ name, input }) => ({ name, arguments: input ?? {} }));
    const blocks = callsIn === 'list' && calls.length > 0 ? [written] : written;
    const content = blocks.map((block) => `\n<tool_call>\n${JSON.stringify(block)}\n</tool_call>`).join('');
    return cut(content, tokenLength).map((piece) => delta({ content: piece }));
  }
  return calls.flatMap(({ name, input }, at) => {
    const place = { index: { own: at, shared: 0 }[index] };
    const head = {
      ...place,
      id: { own: `c${at}`, repeated: 'c' }[id],
      extra_content: signs ? { signature: at } : undefined,
    };
    const text = input ? JSON.stringify(input) : '';
    if (callsIn === 'whole') return [callDelta(name, text, head)];
    return [callDelta(name, '', head), ...cut(text, tokenLength).map((piece) => callDelta(undefined, piece, place))];
  });
}

function streamOf(habits) {
  const { text, reasoning, thinksIn, tokenLength, ending } = habits;
  const tokens = (field, whole) => cut(whole, tokenLength).map((piece) => delta({ [field]: piece }));
  const list = [
    ...(thinksIn === 'tags'
      ? tokens('content', `<think>\n${reasoning}\n</think>\n\n${text}`)
      : [...tokens(thinksIn, reasoning), ...tokens('content', text)]),
    ...callEvents(habits),
    ending === 'error' ? { error: { message: 'The GPU fell over' } } : delta({}, habits.finish),
  ];
  if (habits.noise) list.splice(1, 0, { choices: [] }, { choices: [{ index: 0 }] }, delta({ content: null }));
  const sse = toSse(ending === 'closed' ? list : [...list, '[DONE]'], habits.lineEnd);
  return bytes(cut(Buffer.from(sse), habits.packetLength));
}

/** With one id, one index and no arguments, a call cannot be told from the repeat of its neighbour. */
const isAmbiguous = ({ id, calls }) =>
  id === 'repeated' && calls.some((one, at) => one.name === calls[at - 1]?.name && !(one.input && calls[at - 1].input));

test('any mix of server habits, split at any byte, gives the same reply and a valid next request', async () => {
  const holds = async (habits) => {
    fc.pre(!isAmbiguous(habits));
    const { ask, live, requests } = endpoint((body) =>
      habits.refusesMaxTokens && body.max_tokens
        ? refusal(400, "Unsupported parameter: 'max_tokens'")
        : streamOf(habits),
    );
    if (habits.ending === 'error')
      return void (await expect(ask({ maxOutputTokens: 99 })).rejects.toThrow('The GPU fell over'));
    const reply = await ask({ maxOutputTokens: 99 });
    expect(reply).toMatchObject({ text: habits.text, reasoning: habits.reasoning });
    expect(callsOf(reply)).toEqual(habits.calls.map(({ name, input }) => [name, JSON.stringify(input ?? {})]));
    expect(live.filter(({ text }) => !habits.text.startsWith(text.trimEnd()))).toEqual([]);

    await ask({ messages: [user('Hi'), ...answered(reply), user('And?')] });
    const [, , sent, ...after] = requests.at(-1).json.messages;
    const sentCalls = sent.tool_calls ?? [];
    expect(new Set(sentCalls.map(({ id }) => id)).size).toBe(habits.calls.length);
    expect(after.slice(0, -1).map((result) => result.tool_call_id)).toEqual(sentCalls.map(({ id }) => id));
    if (habits.thinksIn !== 'tags') expect(sent[habits.thinksIn]).toBe(habits.reasoning);
    if (habits.signs && ['whole', 'fragments'].includes(habits.callsIn)) {
      expect(sentCalls.map((one) => one.extra_content.signature)).toEqual(habits.calls.map((_, at) => at));
    }
  };
  await fc.assert(fc.asyncProperty(server, holds), { seed: 6, numRuns: 100 });
});
