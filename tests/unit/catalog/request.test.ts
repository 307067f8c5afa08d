import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeOperation } from '../../../lib/openapi/describe.ts';
import { loadCatalog } from '../../../lib/openapi/load.ts';
import { buildRequest } from '../../../lib/openapi/request.ts';
import { catalogOf, content, inQuery, integer, object, ref, requestFor, text } from '../../support/documents.ts';

const list = ['a', 'b,c'];
const map = { r: 1, g: 2 };
const schemaOf = (value) => ({ type: Array.isArray(value) ? 'array' : typeof value });
const swagger = (operation) => loadCatalog(JSON.stringify({ swagger: '2.0', paths: { '/x': { post: operation } } }));

test.each([
  ['query', {}, list, '/x?v=a&v=b%2Cc'],
  ['query', {}, map, '/x?r=1&g=2'],
  ['query', {}, 'a&b=c+d#', '/x?v=a%26b%3Dc%2Bd%23'],
  ['query', { explode: false }, list, '/x?v=a,b%2Cc'],
  ['query', { explode: false }, map, '/x?v=r,1,g,2'],
  ['query', { style: 'spaceDelimited' }, list, '/x?v=a%20b%2Cc'],
  ['query', { style: 'pipeDelimited' }, list, '/x?v=a%7Cb%2Cc'],
  ['query', { style: 'deepObject' }, { r: { gt: 1 } }, '/x?v%5Br%5D%5Bgt%5D=1'],
  ['query', { schema: undefined, ...content({ type: 'object' }) }, { r: 1 }, '/x?v=%7B%22r%22%3A1%7D'],
  ['query', { allowReserved: true }, 'a/b:c&d#+', '/x?v=a/b:c%26d%23%2B'],
  ['query', { schema: { type: 'boolean' }, allowEmptyValue: true }, '', '/x?v='],
  ['query', { schema: undefined, ...content(text, 'text/plain') }, 'a', '/x?v=a'],
  ['path', {}, 'run:1+2', '/x/run%3A1%2B2'],
  ['path', {}, list, '/x/a,b%2Cc'],
  ['path', {}, map, '/x/r,1,g,2'],
  ['path', { explode: true }, map, '/x/r=1,g=2'],
  ['path', { style: 'label', explode: true }, list, '/x/.a.b%2Cc'],
  ['path', { style: 'matrix' }, list, '/x/;v=a,b%2Cc'],
  ['path', { style: 'matrix', explode: true }, list, '/x/;v=a;v=b%2Cc'],
  ['path', { style: 'matrix', explode: true }, map, '/x/;r=1;g=2'],
])('a %s parameter with %j writes %j as %s', (place, style, v, target) => {
  const path = place === 'path' ? '/x/{v}' : '/x';
  const catalog = catalogOf({
    [path]: { get: { parameters: [{ name: 'v', in: place, schema: schemaOf(v), ...style }] } },
  });
  expect(requestFor(catalog, `GET ${path}`, { parameters: { [place]: { v } } }).target).toBe(target);
});

test.each([
  [undefined, 'v=a,b'],
  ['ssv', 'v=a%20b'],
  ['tsv', 'v=a%09b'],
  ['pipes', 'v=a%7Cb'],
  ['multi', 'v=a&v=b'],
])('the Swagger 2 collection format %s gives %s in a query and in a form', (collectionFormat, written) => {
  const parameters = ['query', 'formData'].map((place) => ({ name: 'v', in: place, type: 'array', collectionFormat }));
  const values = { v: ['a', 'b'] };
  expect(requestFor(swagger({ parameters }), 'POST /x', { query: values, body: values })).toMatchObject({
    target: `/x?${written}`,
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: written,
  });
});

test('a multipart body reads back as its fields, whatever they hold, and takes no file', async () => {
  const field = (name, type) => ({ name, in: 'formData', type });
  const catalog = swagger({ parameters: [field('note', 'string'), field('tries', 'integer'), field('log', 'file')] });
  const note = 'é\r\n--form-boundary-00000000--\r\n';
  const { body, headers } = requestFor(catalog, 'POST /x', { body: { note, tries: 2 } });
  expect(Object.fromEntries(await new Response(body, { headers }).formData())).toEqual({ note, tries: '2' });
  expect(() => requestFor(catalog, 'POST /x', { body: { log: 'text' } })).toThrow('files cannot be uploaded');
});

test('a text body is sent as it is, even when it looks like JSON', () => {
  const catalog = catalogOf({ '/x': { post: { requestBody: content(text, 'text/plain') } } });
  expect(requestFor(catalog, 'POST /x', { body: '{ "a": 1 }' }).body).toBe('{ "a": 1 }');
});

test('integers past 2^53 stay exact, and text of digits stays text', () => {
  const big = '9007199254740993';
  const parameters = [{ name: 'id', in: 'path', schema: integer }, inQuery('after', integer)];
  const catalog = catalogOf({
    '/x/{id}': { put: { parameters, requestBody: content(object({ n: integer, s: text })) } },
  });
  expect(requestFor(catalog, 'PUT /x/{id}', { id: big, after: big, body: `{"n":${big},"s":"${big}"}` })).toMatchObject({
    target: `/x/${big}?after=${big}`,
    body: `{"n":${big},"s":"${big}"}`,
  });
});

test('a required header is sent with its default, unless it would change the method', () => {
  const header = (name, value) => ({ name, in: 'header', required: true, schema: { default: value } });
  const parameters = [header('X-Api-Version', '2'), header('X-HTTP-Method-Override', 'DELETE')];
  expect(requestFor(catalogOf({ '/x': { get: { parameters } } }), 'GET /x').headers).toEqual({ 'x-api-version': '2' });
});

test('an object in the query cannot set another parameter', () => {
  const catalog = catalogOf({
    '/x': { get: { parameters: [inQuery('where', { type: 'object' }), inQuery('sudo', {})] } },
  });
  expect(() => requestFor(catalog, 'GET /x', { sudo: { other: 1 } })).toThrow('must not be an object');
  expect(() => requestFor(catalog, 'GET /x', { where: { sudo: 'root' } })).toThrow('not inside "where"');
});

const format = { name: 'format', in: 'path', schema: { enum: ['diff'] } };
const catalog = catalogOf({
  '/runs/{id}': { post: { parameters: [inQuery('q', text)] }, get: {} },
  '/runs/bulk_delete': { post: {} },
  '/runs/{id}:cancel': { post: {} },
  '/runs/{id}.{format}': { post: { parameters: [format] } },
  '/runs/{id}/purge': { post: {} },
  '/files/{path}': { post: {} },
  '/files/{name}/purge': { post: {} },
});

test.each(['..', '.', '%2e%2e', '%252E%252e', '..;', 'a/b', 'a%2Fb', 'a\\b', '', ' ', 'a\nb', '\ud800', '{id}'])(
  'the path value %j is refused',
  (id) => {
    expect(() => requestFor(catalog, 'POST /runs/{id}', { id })).toThrow(
      expect.objectContaining({ cause: 'bad_input' }),
    );
  },
);

test.each(['bulk_delete', 'BULK_DELETE', 'a:cancel', 'a.diff'])(
  'the id %s would reach a sibling and is refused',
  (id) => {
    expect(() => requestFor(catalog, 'POST /runs/{id}', { id })).toThrow('would reach');
    expect(requestFor(catalog, 'GET /runs/{id}', { id }).target).toBe(`/runs/${encodeURIComponent(id)}`);
  },
);

test('a question mark or a dot in an id stays in the id', () => {
  expect(requestFor(catalog, 'POST /runs/{id}', { id: 'a?x=1' }).target).toBe('/runs/a%3Fx%3D1');
  expect(requestFor(catalog, 'POST /runs/{id}', { id: 'v1.2' }).target).toBe('/runs/v1.2');
});

test('slashes pass only where they are allowed, and still reach nothing else', () => {
  const send = (path) => requestFor(catalog, 'POST /files/{path}', { parameters: { path: { path } } }, ['path']);
  expect(send('src/a b.ts').target).toBe('/files/src/a%20b.ts');
  for (const path of ['src/../../runs', '/etc', 'a//b', 'src/purge'])
    expect(() => send(path)).toThrow(/must not|would reach/);
});

test("whatever the arguments, a built request has its operation's route and origin", async () => {
  const pieces = [
    '.',
    '..',
    '/',
    '\\',
    '%2e',
    '%2f',
    '?',
    '#',
    '@',
    ';',
    ':cancel',
    '.diff',
    'purge',
    'bulk_delete',
    'a',
    '\t',
  ];
  const awkward = fc.array(fc.constantFrom(...pieces), { maxLength: 3 }).map((parts) => parts.join(''));
  const value = fc.oneof(
    { arbitrary: awkward, weight: 4 },
    fc.string({ unit: 'binary' }),
    fc.jsonValue({ maxDepth: 2 }),
  );
  // A router of its own, which decodes first and tries the literal routes first.
  const router = [
    [/^\/api\/runs\/bulk_delete$/, '/runs/bulk_delete'],
    [/^\/api\/runs\/[^/]+:cancel$/, '/runs/{id}:cancel'],
    [/^\/api\/runs\/[^/]+\.diff$/, '/runs/{id}.{format}'],
    [/^\/api\/runs\/[^/]+\/purge$/, '/runs/{id}/purge'],
    [/^\/api\/runs\/[^/]+$/, '/runs/{id}'],
    [/^\/api\/files\/[^/]+\/purge$/, '/files/{name}/purge'],
    [/^\/api\/files\/[^/]+(\/[^/]+)*$/, '/files/{path}'],
  ];
  const posts = catalog.operations.filter(({ method }) => method === 'POST');
  let built = 0;
  const holds = (operation, id, q) => {
    const parameters = { path: { id, name: id, path: id, format: 'diff' }, query: { q } };
    let request;
    try {
      request = buildRequest(operation, { parameters }, ['path'], catalog);
    } catch (error) {
      expect(error.cause).toBe('bad_input');
      return;
    }
    built++;
    const url = new URL(`https://console.test/api${request.target}`);
    expect([url.origin, url.hash]).toEqual(['https://console.test', '']);
    expect(router.find(([pattern]) => pattern.test(decodeURIComponent(url.pathname)))?.[1]).toBe(operation.path);
    expect([...url.searchParams.keys()].filter((key) => key !== 'q')).toEqual([]);
  };
  await fc.assert(fc.property(fc.constantFrom(...posts), value, value, holds), { seed: 5, numRuns: 3000 });
  expect(built).toBeGreaterThan(1000);
});

const posting = (post, schemas) => {
  const own = catalogOf({ '/x': { post } }, schemas);
  return { send: (call) => requestFor(own, 'POST /x', call), described: describeOperation(own, own.operations[0]) };
};
const header = (name, schema = text, more = {}) => ({ name, in: 'header', required: true, schema, ...more });

test('a header is described and sent, and one with a single value is filled in', () => {
  const parameters = [
    header('X-Tenant'),
    header('X-Mode', { enum: ['safe'] }),
    header('Tags', { type: 'array' }, { required: false }),
  ];
  const { send, described } = posting({ parameters });
  expect(described).toContain('parameters.header: {X-Tenant: string, X-Mode?: "safe" = "safe", Tags?: any[]}');
  for (const call of [
    { parameters: { header: { 'X-Tenant': 'a' } } },
    { headers: { 'x-tenant': 'a' } },
    { 'X-Tenant': 'a' },
  ]) {
    expect(send(call).headers).toEqual({ 'x-tenant': 'a', 'x-mode': 'safe' });
  }
  expect(send({ 'X-Tenant': 'a', Tags: ['b', 'c'] }).headers.tags).toBe('b,c');
  expect(() => send({})).toThrow('parameters.header.X-Tenant is required');
  expect(() => send({ 'X-Tenant': 'a\r\nSudo: root' })).toThrow('one line');
  expect(() => send({ 'X-Tenant': 'a', header: { 'X-Other': 'b' } })).toThrow('has no "X-Other"');
});

test.each([
  ...[
    'Authorization',
    'X-Api-Key',
    'PRIVATE-TOKEN',
    'X-Registry-Auth',
    'X-CSRFToken',
    'Cookie',
    'Ocp-Apim-Subscription-Key',
  ],
  ...['Sudo', 'Impersonate-Group', 'X-User-Id', 'Remote-User', 'X-On-Behalf-Of', 'X-Run-As', 'X-Forwarded-For'],
  ...['X-HTTP-Method', 'X-Original-URL', 'Host'],
])('the header %s is neither taken nor filled in', (name) => {
  const { send, described } = posting({ parameters: [header(name, { enum: ['a'] })] });
  expect(send({}).headers).toEqual({});
  expect(() => send({ parameters: { header: { [name]: 'a' } } })).toThrow('cannot be set');
  expect(described).not.toContain('parameters.header');
});

test.each([
  ['named by its schema', 'kind', {}, 'Cat'],
  ['named by a mapping', { propertyName: 'kind', mapping: { tom: 'Cat', rex: '#/components/schemas/Dog' } }, {}, 'tom'],
  ["among its parent's choices", { propertyName: 'kind' }, { enum: ['cat', 'dog', 'fish'] }, 'cat'],
])('a subtype %s is described and sent', (_, discriminator, choices, kind) => {
  const schemas = {
    Pet: object({ kind: { ...text, ...choices }, name: text }, { required: ['kind'], discriminator }),
    Cat: { allOf: [ref('Pet'), object({ lives: integer, friend: ref('Pet') })] },
    Dog: { allOf: [ref('Pet'), object({ bark: text })] },
  };
  const { send, described } = posting({ requestBody: content(ref('Pet')) }, schemas);
  expect(described).toMatch(new RegExp(`kind: "${kind}"[^}]*lives.*bark`, 's'));
  const body = { kind, name: 'a', lives: 9, friend: { kind, lives: 1 } };
  expect(JSON.parse(send({ body }).body)).toEqual(body);
  expect(() => send({ body: { kind, bark: 'loud' } })).toThrow('has no "bark"');
  expect(() => send({ body: { kind, friend: { kind, lives: 'many' } } })).toThrow('must be integer');
});

test("a union's mapping gives each member its value", () => {
  const schemas = { A: object({ type: text, a: text }), B: object({ type: text, b: text }) };
  const union = {
    oneOf: [ref('A'), ref('B')],
    discriminator: { propertyName: 'type', mapping: { one: 'A', two: 'B' } },
  };
  const { send, described } = posting({ requestBody: content(union) }, schemas);
  expect(described).toContain('{type: "one", a?: string}|{type: "two", b?: string}');
  expect(() => send({ body: { type: 'one', b: 'x' } })).toThrow('has no "b"');
});

test('a merge patch clears with null and needs no other field, but a list in it is whole', () => {
  const inner = object({ a: text, b: text }, { required: ['a'] });
  const schema = object({ name: text, note: text, inner, list: { items: inner } }, { required: ['name'] });
  const offered = { ...content(schema).content, ...content(schema, 'application/merge-patch+json').content };
  const { send } = posting({ requestBody: { content: offered } });
  expect(send({ body: { note: null, inner: { b: null } } })).toMatchObject({
    headers: { 'content-type': 'application/merge-patch+json' },
    body: '{"note":null,"inner":{"b":null}}',
  });
  expect(() => send({ body: { list: [{ a: null }] } })).toThrow('must be string');
  expect(() => send({ body: { other: null } })).toThrow('has no "other"');
});

test.each([
  ['application/xml', object({ a: text }), '<a>1</a>', 'application/xml', '<a>1</a>'],
  ['application/x-ndjson', { type: 'array' }, [{ a: 1 }, { a: 2 }], 'application/x-ndjson', '{"a":1}\n{"a":2}\n'],
  ['text/*', text, 'a', 'text/plain', 'a'],
  ['text/plain; charset=ISO-8859-1', text, 'ö', 'text/plain; charset=utf-8', 'ö'],
  [
    'application/json',
    object({ a: text }, { dependentSchemas: { a: object({ b: text }) } }),
    { b: 'c' },
    'application/json',
    '{"b":"c"}',
  ],
])('a body of %s is sent as such', (type, schema, body, label, sent) => {
  expect(posting({ requestBody: content(schema, type) }).send({ body })).toMatchObject({
    headers: { 'content-type': label },
    body: sent,
  });
});

test("a form's parts have their media types, and what a form cannot carry is refused", () => {
  const schema = object({ meta: { type: 'object' }, ids: { type: 'array' }, spec: text });
  const encoding = { ids: { contentType: 'application/json' }, spec: { contentType: 'text/yaml' } };
  const { send } = posting({ requestBody: { content: { 'multipart/form-data': { schema, encoding } } } });
  const { body } = send({ body: { meta: { a: 1 }, ids: [1, 2], spec: 'a: 1' } });
  for (const part of ['application/json\r\n\r\n{"a":1}', 'application/json\r\n\r\n[1,2]', 'text/yaml\r\n\r\na: 1'])
    expect(body).toContain(part);
  const form = posting({ requestBody: content(schema, 'application/x-www-form-urlencoded') });
  expect(() => form.send({ body: { ids: [] } })).toThrow('A form cannot carry []');
});

test('a description names what the document offers and a call cannot use', () => {
  const { described } = posting({
    parameters: [{ name: 'theme', in: 'cookie' }, { $ref: '#/gone' }],
    callbacks: { done: {} },
    responses: {
      200: { content: { 'application/json': {}, 'text/csv': {} }, headers: { 'X-Job': {}, 'Set-Cookie': {} } },
    },
  });
  expect(described).toContain('Response headers: x-job.');
  expect(described).toContain('cookie theme');
  expect(described).toContain(
    'Not supported: the missing parameter #/gone, receiving its callbacks, the format text/csv.',
  );
});

test('a mistyped key deep in a filter is refused, since the console would match everything', () => {
  const post = {
    requestBody: content(
      object({ runs: object({ state: text }), labels: object({ a: text }, { additionalProperties: true }) }),
    ),
  };
  const own = catalogOf({ '/runs/count': { post }, '/runs/bulk_delete': { post }, '/runs': { post } });
  const send = (route, body) => requestFor(own, route, { body }).body;
  for (const route of ['POST /runs/count', 'POST /runs/bulk_delete']) {
    expect(() => send(route, { runs: { stat: 'x' } })).toThrow('Did you mean "state"');
    expect(send(route, { labels: { b: 'x' } })).toBe('{"labels":{"b":"x"}}');
  }
  expect(send('POST /runs', { runs: { extra: 'x' } })).toBe('{"runs":{"extra":"x"}}');
});

test('of several servers, the one that served the document is used', () => {
  const servers = [{ url: 'https://production.test/v1' }, { url: 'https://staging.test/beta' }];
  const serverAt = (url) => loadCatalog(JSON.stringify({ openapi: '3.0.3', servers, paths: {} }), { url }).server;
  expect(serverAt('https://staging.test/openapi.json')).toBe('https://staging.test/beta');
  expect(serverAt('https://docs.test/openapi.json')).toBe('https://production.test/v1');
});
