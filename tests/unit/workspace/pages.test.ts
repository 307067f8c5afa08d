import { expect, test } from 'vitest';
import { createMask } from '../../../lib/workspace/masking.ts';
import { pagingOf } from '../../../lib/workspace/pages/next-page.ts';
import { savePages } from '../../../lib/workspace/pages/save-pages.ts';

const ALL = Array.from({ length: 25 }, (_, id) => ({ id, owner: `role-${id % 2}` }));
const from = (start = 0) => ALL.slice(Number(start), Number(start) + 10);

async function save(names, answer, { select, secret } = {}) {
  const operation = {
    route: 'GET /rows',
    method: 'GET',
    parameters: names.map((name) => ({ name, in: 'query', schema: {} })),
  };
  const read = async ({ call }) => ({ status: 'done', data: structuredClone(answer(call.parameters?.query ?? {})) });
  const start = { operation, call: {} };
  const progress = [];
  const file = await savePages({
    ...start,
    read,
    select,
    name: 'rows.json',
    first: await read(start),
    paging: pagingOf({ document: {} }, start),
    mask: createMask(secret),
    onProgress: (text) => progress.push(text),
  });
  return { ...file, progress, rows: JSON.parse(await file.content.text()) };
}

test.each([
  ['offset', ({ offset }) => from(offset)],
  ['skip', ({ skip }) => ({ rows: from(skip), total_entries: 25 })],
  ['page', ({ page = 1 }) => from((page - 1) * 10)],
  [
    'pageToken',
    ({ pageToken = 0 }) => ({ items: from(pageToken), nextPageToken: pageToken < 20 ? pageToken + 10 : '' }),
  ],
  [
    'cursor',
    ({ cursor = 0 }) => ({
      results: from(cursor),
      next: cursor < 20 ? `http://api.test/rows?cursor=${+cursor + 10}` : null,
    }),
  ],
  ['starting_after', ({ starting_after = -1 }) => ({ data: from(starting_after + 1), has_more: starting_after < 19 })],
])('a list that pages by %s is saved whole, as one bare array', async (name, answer) => {
  expect(await save([name], answer)).toMatchObject({ rows: ALL, summary: 'JSON array of 25 rows with id, owner' });
});

test('select runs on each page, after people are masked, and progress counts toward the total', async () => {
  const { rows, progress } = await save(['offset'], ({ offset }) => ({ items: from(offset), total: 25 }), {
    select: 'items[].owner',
    secret: 'key',
  });
  expect([rows.length, new Set(rows).size, rows[0]]).toEqual([25, 2, expect.stringMatching(/^person-/)]);
  expect(progress).toEqual(['10 of 25 rows', '20 of 25 rows', '25 of 25 rows']);
});

test.each([
  ['ignores the offset', ['offset'], () => from(0), 10, /same page twice/],
  ['cannot page', [], () => ({ items: from(0), total: 25 }), 10, /counts 25 rows, and gave 10/],
  ['moves while it is read', ['offset'], ({ offset }) => from(offset && offset - 1), 25, /1 row came twice/],
])('a list that %s is marked incomplete, and holds no row twice', async (_, names, answer, length, reason) => {
  const { rows, summary } = await save(names, answer);
  expect(rows).toEqual(ALL.slice(0, length));
  expect(summary).toMatch(new RegExp(`INCOMPLETE: .*${reason.source}`));
});

test('a select that matches nothing saves nothing and shows the shape', async () => {
  await expect(save([], () => ({ items: from(0) }), { select: 'rows[].id' })).rejects.toThrow(/list of 10 at items/);
});
