import Papa from 'papaparse';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from '../../../lib/domain/zod.ts';
import { draftFromPreset, endpointOf, sizesOf } from '../../../lib/ui/options/models/provider-draft.ts';
import { formatSum, runsByDay, runsToCsv } from '../../../lib/ui/options/runs/spend.ts';

const typed = (fields) => endpointOf({ ...draftFromPreset('openai'), ...fields });

test.each([' https://a.test/v1/ ', 'https://a.test/v1/chat/completions', 'https://a.test/v1/responses'])(
  'the pasted address "%s" gives the base URL',
  (baseUrl) => {
    expect(typed({ baseUrl }).provider.baseUrl).toBe('https://a.test/v1');
  },
);

test('a key and headers are read as people paste them', () => {
  const { secrets } = typed({ apiKey: 'Bearer abc\n', headers: ['', ' X-Route : a:b \r'] });
  expect(secrets).toEqual({ apiKey: 'abc', headers: { 'X-Route': 'a:b' } });
});

test('a key or headers that were typed and deleted again stay as saved: only Remove takes them', () => {
  expect(typed({ apiKey: ' ', headers: [''] }).secrets).toEqual({});
  expect(typed({ removed: ['apiKey'] }).secrets).toEqual({ apiKey: '' });
  expect(typed({ removed: ['apiKey', 'headers'], apiKey: 'new' }).secrets).toEqual({ apiKey: 'new', headers: {} });
});

test('a context size is saved for its own model', () => {
  const sizes = (model, edits) => Object.fromEntries(sizesOf({ model, sizes: new Map(edits) }, new Map([['a', 1]])));
  expect(sizes('b', [['', 2]])).toEqual({ a: 1, b: 2 });
  expect(sizes('b', [['a', undefined]])).toEqual({});
  expect(() => sizes('', [['', 2]])).toThrow('Model:');
  expect(() => sizes('b', [['b', 0.5]])).toThrow('whole number');
});

test.each([
  [z.string().max(40), 'x'.repeat(41), 'Keep it to 40 characters.'],
  [z.string().min(1), '', 'This cannot be empty.'],
  [z.array(z.string()).max(1), ['a', 'b'], 'Keep it to 1 item.'],
  [z.int(), 1.5, 'Give a whole number.'],
  [z.object({ name: z.string() }), {}, 'This is missing. Give text.'],
  [z.enum(['a', 'b']), 'c', 'Give one of "a", "b".'],
  [
    z.discriminatedUnion(
      'k',
      ['a', 'b'].map((k) => z.object({ k: z.literal(k) })),
    ),
    { k: 'c' },
    'Give one of "a", "b".',
  ],
])('a refused value is explained in plain words: %#', (schema, value, message) => {
  expect(schema.safeParse(value).error.issues[0].message).toBe(message);
});

test.each([
  [{ baseUrl: 'localhost:11434' }, 'starts with http://'],
  [draftFromPreset('azure'), 'YOUR-RESOURCE'],
  [{ apiKey: 'sk-…abcd' }, 'Copy it again'],
  [{ headers: ['A: b', 'no colon'] }, 'line 2'],
])('a provider that cannot work is refused with the cause: %#', (fields, message) => {
  expect(() => typed(fields)).toThrow(message);
});

const run = (time, { model = 'm', estimated = false } = {}) => ({
  id: 'run',
  owner: { installationId: 'https://a.test', project: '', person: 'owner' },
  model,
  startedAt: new Date(time).getTime(),
  updatedAt: new Date(time).getTime(),
  usage: { inputTokens: 7, outputTokens: 3, cacheReadTokens: 0, cacheWriteTokens: 0, totalTokens: 10, estimated },
});

test('runs fall on their local day, across a change of the clocks, and empty days are kept', () => {
  vi.stubEnv('TZ', 'America/New_York');
  onTestFinished(() => vi.unstubAllEnvs());
  const runs = ['2026-10-31T23:30', '2026-11-01T23:30', '2026-11-03T00:10'].map((time) => run(time));
  const days = runsByDay(runs, runs[0].startedAt, runs[2].startedAt);
  expect(days.map(([day, found]) => `${new Date(day).getDate()}:${found.length}`)).toEqual([
    '31:1',
    '1:1',
    '2:0',
    '3:1',
  ]);
});

test('a sum is marked as an estimate when any part of it is one', () => {
  expect(formatSum([run(0), run(0)], 'totalTokens')).toBe('20');
  expect(formatSum([run(0), run(0, { estimated: true })], 'totalTokens')).toBe('~20');
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '\t=1', '=1\n+2'])('the exported cell %j stays text', (model) => {
  const [row] = Papa.parse(runsToCsv([run(0, { model })]), { header: true }).data;
  expect(row).toMatchObject({ model: `'${model}`, inputTokens: '7', totalTokens: '10' });
});
