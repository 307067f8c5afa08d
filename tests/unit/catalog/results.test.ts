import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { findList } from '../../../lib/catalog/results/find-list.ts';
import { findErrorBlocks } from '../../../lib/catalog/results/log-lines.ts';
import { parseBody } from '../../../lib/catalog/results/parse-body.ts';
import { shapeResult } from '../../../lib/catalog/results/shape.ts';
import { pagingOf } from '../../../lib/openapi/operation.ts';
import { catalogOfRoutes, inQuery } from '../../support/routes.ts';

const [paged, unpaged, logs] = catalogOfRoutes({
  'GET /runs': inQuery('limit', 'offset'),
  'GET /things': '',
  'GET /runs/{id}/logs': '',
}).operations;
const shape = (data, { operation = unpaged, ...options } = {}) =>
  shapeResult(data, { name: operation.path, paging: pagingOf({ document: {} }, operation), call: {}, ...options });
const parse = (text, type) => parseBody(new TextEncoder().encode(text), type);
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const hash = (seed, encoding: 'hex' | 'base64' = 'hex') => createHash('sha256').update(String(seed)).digest(encoding);
const uuid = (seed) => hash(seed).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
const at = (index) => new Date(1.7e12 + index * 1234).toISOString();
const run = (index) => ({
  href: `https://console.test/runs/${index}`,
  created: at(index),
  flow_id: uuid(-index - 1),
  state: { type: index % 4 ? 'COMPLETED' : 'FAILED' },
  name: `nightly-${index}`,
  id: uuid(index),
  region: 'eu',
  parent: null,
});

describe('a list', () => {
  test('is shown as rows, useful fields first, with what all rows share said once', () => {
    const [count, shared, header, first] = shape(times(3, run)).split('\n');
    expect([count, shared]).toEqual(['3 items', 'In every row: region=eu']);
    expect(header).toBe('id | name | state.type | created | flow_id | href');
    expect(first).toContain(`${uuid(0)} | nightly-0 | FAILED`);
  });

  test("leads with the profile's fields and names those left out", () => {
    const text = shape(times(40, run), { fields: ['name', 'state.type'] });
    expect(text).toContain('name | state.type\nnightly-0 | FAILED\n');
    expect(text).toContain('More fields, by select: id, created');
  });

  test('gives up its last columns, but not its state, to show every row', () => {
    expect(shape(times(40, run))).toMatch(/^40 items\n.*\nid \| name \| state.type\n.*nightly-39/s);
  });

  test('that is huge gives its true count, counts by state, and a select that goes on where it was cut', () => {
    const data = { runs: times(5000, run) };
    const text = shape(data);
    const [, shown] = text.match(/^5000 items \(path: runs\), the first (\d+) shown/);
    expect(text).toContain('By state.type: FAILED 1250, COMPLETED 3750.');
    expect(text).not.toContain(uuid(shown));
    expect(shape(data, { select: text.match(/select: (\S+)/)[1] })).toContain(uuid(shown));
  });

  test('gives the total from its envelope or header, and the next page', () => {
    const call = { parameters: { query: { offset: 10 } } };
    const note = 'The total is 57; this page has 3. Next page: offset=13.';
    expect(shape({ runs: times(3, run), total_entries: 57 }, { operation: paged, call })).toContain(note);
    expect(shape(times(3, run), { operation: paged, call, total: 57 })).toContain(note);
  });

  test('with no total warns when the page is full, also under select', () => {
    const options = { operation: paged, call: { parameters: { query: { limit: 7 } } } };
    expect(shape(times(7, run), options)).toContain('there may be more');
    expect(shape(times(7, run), { ...options, select: 'length(@)' })).toMatch(/only this page\.\n7$/);
    expect(shape(times(200, run), { operation: paged })).toContain('there may be more');
    expect(shape(times(6, run), options)).not.toContain('may be more');
  });

  test('keeps a value with a line break or a bar inside its cell', () => {
    expect(shape([{ name: 'a\nb | c' }, { name: 'd' }])).toBe('2 items\nname\n"a\\nb | c"\nd');
  });

  test.each([
    [{ items: [1], meta: { totalCount: 9 } }, 'items', 9],
    [{ count: 9, next: 'x', results: [1] }, 'results', 9],
    [{ count: 1, results: [1], total_pages: 4 }, 'results', undefined],
    [{ data: { rows: [1], total: '9' } }, 'data.rows', 9],
    [{ id: 'a', tags: ['x'] }, undefined, undefined],
    [{ nodes: [1], edges: [2] }, undefined, undefined],
  ])('in %j is at %s with total %s', (data, path, total) => {
    expect([findList(data)?.path, findList(data)?.total]).toEqual([path, total]);
  });
});

describe('one thing', () => {
  test('is lean JSON that keeps false and zero', () => {
    expect(shape({ a: null, b: [], c: '', paused: false, tries: 0, id: 'x' })).toBe(
      '{"id":"x","paused":false,"tries":0}',
    );
  });

  test('keeps its short fields when others are huge, and names those', () => {
    const [json, note] = shape({ steps: times(900, run), source: 'word '.repeat(9000), id: 'x', z: 1 }).split('\n');
    expect(JSON.parse(json)).toMatchObject({ id: 'x', z: 1 });
    expect(note).toContain('Shortened: steps, source');
  });
});

describe('select', () => {
  test('runs on the whole response and keeps the nulls that it asks for', () => {
    expect(shape(times(900, run), { select: '[-1].{n: name, p: parent}' })).toBe('{"n":"nightly-899","p":null}');
  });

  test.each(['[?name=', 'items[].name', 'length(`1`)', '[?name=="x"]'])(
    '%s gets the outline of the response',
    (select) => {
      expect(shape({ runs: times(2, run) }, { select })).toContain('a list of 2 at runs, each with: href, created');
    },
  );

  test('reads on in a long text', () => {
    const text = `${'word '.repeat(2500)}the end`;
    expect(shape(text, { select: shape(text).match(/select: (\S+)/)[1] })).toMatch(/^[a-z ]+the end$/);
  });
});

describe('a log', () => {
  const TRACE = [
    'Traceback (most recent call last):',
    '  File "etl.py", line 7, in load',
    '    row["region"]',
    'Missing: region',
  ];
  const lines = times(3000, (index) => `${at(index)} INFO Loaded batch ${index} as ${uuid(index)}`);
  lines.splice(1500, 0, ...TRACE);
  lines.splice(700, 0, `${at(700)} INFO Switched to the standby replica`);
  lines.push(`${at(3000)} INFO Exited with code 1`);

  test.each([
    ['text', lines.join('\r\n'), {}],
    ['strings in an envelope', { content: lines }, { operation: logs }],
    ['rows', lines.map((message) => ({ id: 1, level: 20, message })), { operation: logs }],
    ["a profile's rows", { x: lines.map((m) => ({ m, n: 1 })) }, { log: 'x[].[m]' }],
    ['a shape that its profile does not expect', lines, { log: 'sort_by(x, &y)' }],
  ])('as %s keeps its mid-log traceback, its rare lines and its end', (_, data, options) => {
    const text = shape(data, options);
    for (const line of [...TRACE, 'standby replica', 'Exited with code 1', '×3000 alike']) expect(text).toContain(line);
    expect(countTokens(text)).toBeLessThan(1200);
  });

  test('keeps its first cause and its end under a flood of other errors', () => {
    const flood = times(2000, (index) => `${at(index)} ERROR lost ${hash(index, 'base64')}`);
    const text = shape([`${at(0)} ERROR DiskError: full`, ...flood, `${at(2000)} INFO Gave up`].join('\n'));
    expect(text).toMatch(/DiskError: full.*Gave up$/s);
    expect(countTokens(text)).toBeLessThan(1250);
  });

  test('gives back a cut part by its numbers', () => {
    const [, from] = shape(lines).match(/\[cut (\d+):/);
    expect(shape(lines, { select: `$lines[${from}:${Number(from) + 2}]` })).toBe(
      lines.slice(from, Number(from) + 2).join('\n'),
    );
  });

  test('that is short comes whole, oldest first, without colours, with nested exceptions and repeats folded', () => {
    const entry = (index, event, more = {}) => ({ timestamp: at(index), level: 'info', event, ...more });
    const error_detail = [{ type: 'KeyError', value: 'region' }];
    const data = [entry(2, 'Failed', { error_detail }), entry(1, '\u001b[31mWait'), entry(1, 'Wait')];
    expect(shape(data)).toBe(`${at(1)} info Wait [×2]\n${at(2)} info Failed\n  KeyError region`);
  });

  test('has a block for each error with its stack', () => {
    const java = ['ERROR Request failed', '\tat a.B.c(B.java:1)', 'Caused by: timeout'];
    expect(findErrorBlocks(['0 errors', ...TRACE, 'fine', ...java, 'done'])).toEqual([
      { start: 1, end: 5 },
      { start: 6, end: 9 },
    ]);
  });

  test('is not mistaken for a list of alerts', () => {
    expect(
      shape(times(2, (index) => ({ id: uuid(index), severity: 'high', time: at(index), message: 'Down' }))),
    ).toContain(uuid(1));
  });
});

describe('a body', () => {
  test('keeps large integers exact', () => {
    const data = parse('{"id":9007199254740993,"n":[-12345678901234567890,1234567890123456,1.5]}', 'application/json');
    expect(data).toEqual({ id: '9007199254740993', n: ['-12345678901234567890', 1234567890123456, 1.5] });
  });

  test.each([
    ['{"a":1}', 'text/plain', { a: 1 }],
    ['\ufeff{"a":1}', 'Application/JSON; charset=utf-8', { a: 1 }],
    ['Bad gateway', 'application/json', 'Bad gateway'],
    ['[INFO] started', 'text/plain', '[INFO] started'],
    ['{"a":1}\n{"a":2}\n', 'application/json', [{ a: 1 }, { a: 2 }]],
    ['\ufeffa;b\r\n1;"x\ny"\r\n\r\n', 'text/csv', [{ a: 1, b: 'x\ny' }]],
    [
      'n,zip,version\n9.50,007,1.10\n,12,2',
      'text/csv',
      [
        { n: 9.5, zip: '007', version: '1.10' },
        { n: null, zip: '12', version: '2' },
      ],
    ],
    ['null', 'application/json', null],
    [' \n', 'application/json', undefined],
  ])('%j labelled %s is %j', (text, type, data) => {
    expect(parse(text, type)).toEqual(data);
  });

  test('that is empty or binary is said to be so', () => {
    expect(shape(undefined)).toBe('The response is empty.');
    expect(shape(parse('PK\0\0', 'text/plain'))).toContain('A binary response (text/plain, 4 bytes)');
  });
});

describe('the bound of 2,000 real tokens holds', () => {
  test.each([
    ['ids', times(3000, uuid)],
    ['rows', times(3000, run)],
    ['base64', times(900, (index) => hash(index, 'base64')).join('')],
    ['a wide object', Object.fromEntries(times(3000, (index) => [uuid(index), at(index)]))],
    ['wide rows', times(9, (row) => Object.fromEntries(times(400, (index) => [`f${index}`, uuid(row * index)])))],
    ['deep nesting', times(3000, uuid).reduce((inner, id) => ({ id, inner }), {})],
    ['other scripts', '任务失败🧪 Не удалось '.repeat(3000)],
  ])('for %s', (_, data) => {
    const tokens = countTokens(shape(data));
    expect(tokens).toBeLessThanOrEqual(2000);
    expect(tokens).toBeGreaterThan(200);
  });

  test('for any JSON', async () => {
    const bounded = fc.property(fc.jsonValue(), fc.constantFrom(1, 300), (value, copies) => {
      expect(countTokens(shape(copies === 1 ? value : times(copies, () => value)))).toBeLessThanOrEqual(2000);
    });
    await fc.assert(bounded, { seed: 1, numRuns: 40 });
  });
});

test('a whole list of more than ten rows is counted by state', () => {
  const rows = (length) => Array.from({ length }, (_, id) => ({ id, status: id < 4 ? 'failed' : 'done' }));
  expect(shape(rows(11))).toContain('By status: failed 4, done 7.');
  expect(shape(rows(10))).not.toContain('[');
});

describe('a next page that only the headers name', () => {
  const [operation] = catalogOfRoutes({ 'GET /runs': inQuery('state', 'page', 'after', 'token') }).operations;
  const call = { parameters: { query: { state: 'open' } } };
  const heading = (next, data = times(25, run), more = {}) =>
    shape(data, { operation, call, next, ...more }).split('\n')[0];

  test.each([
    [{ link: 'https://console.test/runs?state=open&page=2' }, 'Next page: page=2.'],
    [{ link: '/runs?after=a%3D%3D&token=hunter2' }, 'Next page: after=a==.'],
    [{ cursor: 'abc' }, 'Next page: after=abc.'],
    [
      { link: '/runs?undeclared=2' },
      'The document declares no argument that asks for them, so narrow the list with a filter.',
    ],
  ])('%j is announced', (next, how) => {
    expect(heading(next)).toBe(`More pages follow, so the total is higher. ${how}`);
  });

  test("is announced for what is no list, and beside a count that is only the page's", () => {
    expect(heading({ page: '2' }, { a: [1], b: [2] })).toBe('More pages follow. Next page: page=2.');
    expect(heading({ page: '2' }, times(25, run), { total: 25 })).toContain('the total is higher');
  });

  test('is not guessed at when they say that none follows', () => {
    expect(heading(false, times(20, run))).toBe('20 items');
  });
});

describe('the cause of a failure is kept', () => {
  const CAUSE = 'card declined by the issuer';
  const event = (id) => ({
    eventId: id,
    eventTime: at(id),
    eventType: 'TASK_COMPLETED',
    [`kind${'abcd'[id % 4]}Attributes`]: { input: { payloads: times(4, (n) => ({ data: hash(id + n, 'base64') })) } },
  });
  const failure = { eventId: 0, eventType: 'FAILED', failedAttributes: { failure: { cause: { message: CAUSE } } } };
  const steps = times(900, (index) => `step ${index} of ${uuid(index)} went well`);
  const log = steps.toSpliced(450, 0, `PaymentError: ${CAUSE}`).concat('exited with 3');
  const job = (output) => ({ id: 1, name: 'pay', state: 'done', tries: 1, queue: 'a', output });

  test.each([
    ['the last of 11 events', { history: { events: [...times(10, event), failure] } }],
    ['the last of 11 rows', [...times(10, event), failure]],
    ['the middle of 400 events', { id: 1, events: times(400, event).toSpliced(200, 0, failure) }],
    ['the middle of 400 rows', times(400, event).toSpliced(200, 0, failure)],
    ["a failed row's message", times(400, run).with(300, { state: { type: 'FAILED', message: CAUSE } })],
  ])('in %s', (_, data) => {
    expect(shape(data)).toContain(CAUSE);
    expect(countTokens(shape(data))).toBeLessThanOrEqual(2000);
  });

  test.each([
    ['a field', job(log.join('\n'))],
    ['a field with escaped line breaks', job(log.join('\\n'))],
    ['a bare string', log.join('\n')],
    ['a bare string with escaped line breaks', log.map((line, index) => `${at(index)} ${line}`).join('\\n')],
  ])('with the end of a log in %s', (_, data) => {
    expect(shape(data)).toContain(CAUSE);
    expect(shape(data)).toContain('exited with 3');
  });

  test('with the select that reads it, and is not said twice', () => {
    const data = times(400, event).toSpliced(200, 0, failure);
    expect(shape(data, { select: shape(data).match(/Error at (\S+):/)[1] })).toBe(CAUSE);
    expect(shape(failure).split(CAUSE)).toHaveLength(2);
  });

  test('with the last row of a list that is cut', () => {
    expect(shape(times(400, run))).toMatch(/Last row: .*nightly-399/);
  });
});

describe('a single item', () => {
  const links = (base, ...names) => Object.fromEntries(names.map((name) => [`${name}_url`, `${base}/${name}`]));
  const user = (login) => ({
    id: 7,
    login,
    username: login,
    email: 'a@b.test',
    language: 'en',
    followers: 3,
    avatar_url: 'https://img.test/7',
  });
  const issue = {
    id: 1,
    title: 'Slow',
    html_url: 'https://git.test/issues/1',
    ...links('https://git.test/api/issues/1', 'comments', 'events', 'labels'),
    target_url: 'https://ci.test/9',
    user: user('ada'),
    assignees: [user('bob')],
    repository: { id: 2, name: 'app', size: 9, stars: 1, private: true, url: 'https://git.test/api/app' },
  };

  test('names its people and its embedded things, and keeps only the addresses that say something', () => {
    const [json, note] = shape(issue).split('\n');
    expect(JSON.parse(json)).toEqual({
      id: 1,
      title: 'Slow',
      html_url: issue.html_url,
      target_url: issue.target_url,
      user: { id: 7, login: 'ada' },
      assignees: [{ id: 7, login: 'bob' }],
      repository: { id: 2, name: 'app' },
    });
    expect(note).toMatch(
      /Only named: user, assignees\[\], repository\. Left out: comments_url, events_url, labels_url/,
    );
  });

  test.each([
    ['is the person', user('ada'), {}],
    ['only wraps the person', { user: user('ada'), ok: true }, {}],
    ['is asked for them', issue, { select: 'user' }],
    ['has a profile that names the field', issue, { fields: ['title', 'user.email'] }],
  ])("keeps a person's details when it %s", (_, data, options) => {
    expect(shape(data, options)).toContain('a@b.test');
  });
});

test.each([
  ['application/json; charset=ISO-8859-1', Buffer.from('["Köln"]', 'latin1')],
  ['application/json; charset=ISO-8859-1', Buffer.from('["Köln"]')],
  ['application/json;charset="UTF-16LE"', Buffer.from('["Köln"]', 'utf16le')],
  ['application/json', Buffer.from('\ufeff["Köln"]', 'utf16le').swap16()],
  ['text/plain; charset=windows-1252', Buffer.from('["Köln"]', 'latin1')],
  ['application/json; charset=utf8mb4', Buffer.from('["Köln"]')],
])('a body labelled %s is read in its encoding', (type, bytes) => {
  expect(parseBody(bytes, type)).toEqual(['Köln']);
});

test('a null cursor does not end a list that is paged by counting, and does end one that is paged by cursor', () => {
  const [operation] = catalogOfRoutes({ 'GET /runs': inQuery('limit', 'offset', 'cursor') }).operations;
  const page = { runs: times(50, run), total_entries: 230, next_cursor: null };
  const firstLine = (query) => shape(page, { operation, call: { parameters: { query } } }).split('\n')[0];
  expect(firstLine({})).toBe('The total is 230; this page has 50. Next page: offset=50.');
  expect(firstLine({ offset: 180 })).toContain('No page follows.');
  expect(firstLine({ cursor: 'c4' })).toContain('No page follows.');
});

test('a null that is a state, or all that an object holds, is kept', () => {
  const health = {
    scheduler: { status: 'healthy', note: null },
    triggerer: { status: null, beat: null },
    lock: { holder: null },
  };
  expect(JSON.parse(shape(health))).toEqual({
    scheduler: { status: 'healthy' },
    triggerer: { status: null },
    lock: { holder: null },
  });
  expect(JSON.parse(shape({ id: 'a', state: null, note: null }, { fields: ['id', 'state', 'note'] }))).toEqual({
    id: 'a',
    state: null,
  });
});
