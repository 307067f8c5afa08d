import { expect, test } from 'vitest';
import { nextInHeaders } from '../../../lib/connections/console/transport.ts';
import { createMask } from '../../../lib/workspace/masking.ts';
import { savePages } from '../../../lib/workspace/save-pages.ts';
import { listRead } from '../../support/routes.ts';

const ALL = Array.from({ length: 25 }, (_, id) => ({ id, owner: `role-${id % 2}` }));
const from = (start = 0) => ALL.slice(Number(start), Number(start) + 10);

async function save(names, answer, { select, secret, schema = {}, headers = () => ({}) } = {}) {
  const queries = [];
  async function read({ call }) {
    const query = call.parameters?.query ?? {};
    queries.push(query);
    return { status: 'done', data: structuredClone(answer(query)), next: nextInHeaders(new Headers(headers(query))) };
  }
  const start = listRead('GET /rows', names, schema);
  const progress = [];
  const file = await savePages({
    start,
    read,
    select,
    name: 'rows.json',
    first: await read(start.effect),
    mask: createMask(secret),
    onProgress: (text) => progress.push(text),
  });
  return { ...file, progress, queries, rows: JSON.parse(await file.content.text()) };
}

test.each([
  ['offset', ({ offset }) => from(offset)],
  ['skip', ({ skip }) => ({ rows: from(skip), total_entries: 25 })],
  ['offset', ({ offset }) => ({ rows: from(offset), total_entries: 25, next_cursor: null })],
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

test.each([
  [0, { default: 0 }],
  [0, { minimum: 0 }],
  [0, {}],
  [1, { minimum: 0 }],
  [1, { minimum: 1 }],
])('pages that count from %i, documented as %j, are all saved once', async (base, schema) => {
  const { rows, summary } = await save(['page'], ({ page = base }) => from((page - base) * 10), { schema });
  expect([rows, summary]).toEqual([ALL, 'JSON array of 25 rows with id, owner']);
});

test.each([
  ['Link', 'cursor', (at) => `</rows?cursor=0>; rel="first", <http://api.test/rows?a=1,2&cursor=${at}>; rel="next"`],
  ['Link', 'since', (at) => `<rows?since=${at}>; REL=next`],
  ['X-Next-Cursor', 'after', String],
  ['X-Next-Page-Token', 'pageToken', String],
  ['X-Next-Page', 'page', String],
  ['X-Next-Offset', 'skip', String],
])('a %s header is followed through %s, to the last page and no further', async (header, name, valueFor) => {
  const headers = ({ [name]: at = 0 }) => (at < 20 ? { [header]: valueFor(+at + 10) } : {});
  const { rows, summary, queries } = await save([name], (query) => from(query[name]), { headers });
  expect([rows, summary, queries.length]).toEqual([ALL, 'JSON array of 25 rows with id, owner', 3]);
});

test.each([{ 'X-Next-Page': '' }, { Link: '<?page=2>; rel="next"; results="false"' }])(
  'the headers %j end a list',
  async (given) => {
    expect((await save(['page'], () => from(0), { headers: () => given })).queries).toEqual([{}]);
  },
);

test('a link moves only the position, and never a filter', async () => {
  const headers = ({ page }) =>
    page ? {} : { Link: '<http://other.test/admin?page=2&project=other&x=1>; rel="next"' };
  const { queries } = await save(['page', 'project'], ({ page = 1 }) => from((page - 1) * 10), { headers });
  expect(queries).toEqual([{}, { page: '2' }]);
});

test.each([
  [from(0), { Link: '</rows?shard=2>; rel="next"' }],
  [from(0), { 'X-Next-Cursor': 'abc' }],
  [{ name: 'report', rows: from(0) }, { 'X-Next-Page': '2' }],
])('a next page that cannot be asked for is owned up to (%#)', async (body, given) => {
  const { summary } = await save([], () => body, { headers: () => given });
  expect(summary).toContain('INCOMPLETE: it holds only the first page');
});

test('an empty page with a cursor does not end a list, but a run of them does', async () => {
  const pages = [from(0), [], [], from(10), from(20)];
  const answer = ({ cursor = 0 }) => ({ items: pages[cursor], next_cursor: cursor < 4 ? cursor + 1 : null });
  expect((await save(['cursor'], answer)).rows).toEqual(ALL);
  const endless = await save(['cursor'], ({ cursor = 0 }) => ({ items: [], next_cursor: cursor + 1 }));
  expect(endless.summary).toContain('INCOMPLETE: it stopped after 5 empty pages');
});

test('a last page that is an empty object ends a list whole', async () => {
  const answer = ({ cursor = 0 }) => (cursor < 3 ? { items: from(cursor * 10), next_cursor: cursor + 1 } : {});
  const { rows, summary } = await save(['cursor'], answer);
  expect(rows).toEqual(ALL);
  expect(summary).not.toContain('INCOMPLETE');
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
