import '../../support/fake-extension.ts';
import { expect, test } from 'vitest';
import { GUIDED_CALLS } from '../../../cli/model/guided-calls.ts';

const { BUILT_IN_TOOLS } = await import('../../../lib/worker/tool-registry.ts');

const declared = (...names) =>
  names.map((name) => ({ function: { name }, hints: BUILT_IN_TOOLS.find((tool) => tool.name === name).hints }));
const tools = declared('navigate', 'list_operations', 'run_script', 'set_field');
const asked = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: '<screen>\n{}\n</screen>\nWhy?' },
];
const round = (content, name = 'navigate', hints = undefined) => [
  { role: 'assistant', tool_calls: [{ function: { name, arguments: '{}' } }] },
  { role: 'tool', content, hints },
];
const mistake = round('There is no operation', 'call_read_operation', { status: 'failed', cause: 'no_operation' });
const search = round('2 matches.', 'list_operations', {
  status: 'done',
  routes: [
    { route: 'GET /runs/{id}/logs', reads: true },
    { route: 'DELETE /runs', reads: false },
  ],
});
const turn = (...messages) => GUIDED_CALLS({ messages: [...asked, ...messages], tools });
const choices = (...messages) => /^root ::= (.*)/.exec(turn(...messages).grammar)[1];

test('the small model hears only of the tools that it can use and the run offers', () => {
  const { prompt, grammar } = turn();
  expect(prompt).toMatch(/\nnavigate: .*"set_field"/s);
  expect(prompt).not.toMatch(/run_script|\ncall_write_operation: /);
  expect(grammar).toContain('("navigate " object | "list_operations " object | "set_field " object)');
});

test('it must go on after a mistake or a search, and must answer after six calls', () => {
  expect(choices(...round('HTTP 200\n[]'))).toBe('call | answer');
  expect(choices(...mistake)).toBe('call');
  expect(
    choices(
      ...round('Receipt: Refused: Pause it\nHTTP 422: No such field', 'call_write_operation', {
        status: 'failed',
        httpStatus: 422,
      }),
    ),
  ).toBe('call');
  expect(choices(...search)).toBe('call');
  expect(turn(...search).grammar).not.toContain('list_operations');
  expect(choices(...Array(6).fill(mistake).flat())).toBe('answer');
});

test("a result's wording decides nothing", () => {
  expect(choices(...round('There is no operation "GET /x". 3 matches.'))).toBe('call | answer');
});

test('asked to open something, it cannot answer before it has tried to', () => {
  const open = { role: 'user', content: '<screen>\n{}\n</screen>\nOpen the newest run' };
  const read = round('HTTP 200\n[]', 'call_read_operation');
  expect(choices(open, ...read)).toBe('call');
  expect(choices(open, ...read, ...round('The viewer role cannot open it.'))).toBe('call | answer');
});

test('after a made-up route and a search, it may only call a route that was listed', () => {
  const grammar = (...messages) =>
    GUIDED_CALLS({ messages: [...asked, ...messages], tools: declared('call_read_operation') }).grammar;
  expect(grammar(...search)).toContain('"call_read_operation " object');
  expect(grammar(...mistake, ...search)).toContain('("GET /runs/" segment "/logs")');
});

test("beside an editor it gets the editor's tools alone, and reads the draft first", () => {
  const offered = declared('navigate', 'read_draft', 'set_persona');
  const grammar = (...messages) => GUIDED_CALLS({ messages: [...asked, ...messages], tools: offered }).grammar;
  expect(grammar()).toContain('("read_draft " object)');
  expect(grammar(...round('{}', 'read_draft'))).toContain('("read_draft " object | "set_persona " object)');
});

test.each([
  ['Answer: Call: none', 'Call: none'],
  ['Call: navigate {"open":{"a":"}"}}', '<tool_call>{"name":"navigate","arguments":{"open":{"a":"}"}}}</tool_call>'],
])('%s is shown in parts that only add to each other', (written, whole) => {
  const { show } = turn();
  expect(show(written)).toBe(whole);
  for (let end = 1; end <= written.length; end++)
    expect(show(written.slice(0, end)).startsWith(show(written.slice(0, end - 1)))).toBe(true);
});

test('a request with no tools, such as a summary, is written freely', () => {
  const { prompt, grammar, show } = GUIDED_CALLS({ messages: asked });
  expect([grammar, show('So far')]).toEqual([undefined, 'So far']);
  expect(prompt).not.toContain('courier');
});

test('each prompt starts with the one before it', () => {
  const read = round('HTTP 200\n[]');
  const next = [...read, { role: 'assistant', content: 'None.' }, { role: 'user', content: 'Sure?' }];
  expect(turn(...read).prompt.startsWith(turn().prompt)).toBe(true);
  expect(turn(...next).prompt.startsWith(turn(...read).prompt)).toBe(true);
});
