import yaml from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { describeOperation } from '../../../lib/openapi/describe.ts';
import { loadCatalog, loadLinkedCatalog } from '../../../lib/openapi/load.ts';
import {
  catalogOf,
  content,
  documentOf,
  inQuery,
  integer,
  object,
  ref,
  requestFor,
  text,
} from '../../support/documents.ts';

const routes = (catalog) => catalog.operations.map(({ route }) => route);

describe('documents as servers emit them', () => {
  test('operations with circular references and missing or duplicate ids are listed, described and callable', () => {
    const requestBody = content(ref('Node'));
    const catalog = catalogOf(
      {
        '/a': { post: { operationId: 'save', requestBody } },
        '/b': { post: { operationId: 'save', requestBody } },
        '/c': { post: { requestBody } },
        '/d': { post: { operationId: 'POST /c', requestBody } },
      },
      { Node: { allOf: [ref('Node'), object({ name: text, children: { type: 'array', items: ref('Node') } })] } },
    );
    expect(catalog.operations.map(({ id }) => id)).toEqual(['POST /a', 'POST /b', 'POST /c', 'POST /d']);
    for (const operation of catalog.operations) {
      expect(describeOperation(catalog, operation)).toContain('{name?: string, children?: {…}[]}');
      expect(requestFor(catalog, operation.id, { body: { children: [{ name: 'leaf' }] } })).toMatchObject({
        target: operation.path,
        body: '{"children":[{"name":"leaf"}]}',
      });
    }
  });

  test('a Swagger 2 body and path-level parameters are sent as declared', () => {
    const id = { name: 'id', in: 'path', type: 'integer' };
    const force = { name: 'force', in: 'query', type: 'boolean' };
    const body = { name: 'job', in: 'body', schema: { $ref: '#/definitions/Job' } };
    const catalog = loadCatalog(
      JSON.stringify({
        swagger: '2.0',
        basePath: '/api',
        parameters: { force },
        paths: { '/jobs/{id}': { parameters: [id, { $ref: '#/parameters/force' }], put: { parameters: [body] } } },
        definitions: { Job: object({ name: text }) },
      }),
    );
    expect(catalog.server).toBe('/api');
    const call = { parameters: { path: { id: 7 }, query: { force: true } }, body: { name: 'x' } };
    expect(requestFor(catalog, 'PUT /jobs/{id}', call)).toEqual({
      method: 'PUT',
      target: '/jobs/7?force=true',
      headers: { 'content-type': 'application/json' },
      body: '{"name":"x"}',
    });
  });

  test("an operation's parameter replaces the path's", () => {
    const item = { parameters: [inQuery('n', text)], get: { parameters: [inQuery('n', integer)] } };
    expect(catalogOf({ '/a': item }).operations[0].parameters).toMatchObject([{ name: 'n', schema: integer }]);
  });

  test('a templated server takes its defaults', () => {
    const servers = [{ url: '/{area}/v1', variables: { area: { default: 'api' } } }];
    expect(loadCatalog(JSON.stringify({ ...documentOf({}), servers })).server).toBe('/api/v1');
  });

  test('a bad operation is named and loses no other', () => {
    const catalog = catalogOf({
      '/null': { get: null },
      '/../admin': { get: {} },
      '/odd': { post: { parameters: [null, 7, {}], tags: 3, responses: 'ok', requestBody: content(ref('Gone')) } },
      '/loop': { $ref: '#/paths/~1loop' },
      '/fine': { get: {} },
    });
    expect(routes(catalog)).toEqual(['POST /odd', 'GET /fine']);
    expect(catalog.warnings.join('\n')).toMatch(/GET \/null.*\n.*\/\.\.\/admin.*\n.*schemas\/Gone.*\n.*~1loop/);
    expect(() => requestFor(catalog, 'POST /odd', { body: { a: 1 } })).toThrow('#/components/schemas/Gone');
  });

  test('hints are kept without being applied, and a faulty one keeps its access', () => {
    const { operations, warnings } = catalogOf({
      '/jobs/{id}': { delete: { 'x-copilot': { access: 'read', verb: 'peek' } } },
      '/jobs': { get: { 'x-copilot': { access: 'hidden', title: 4 } } },
    });
    expect(operations[0]).toMatchObject({ access: 'confirm', hints: { access: 'read', verb: 'peek' } });
    expect(operations[1].hints).toEqual({ access: 'hidden' });
    expect(warnings[0]).toContain('GET /jobs: x-copilot.title');
  });

  test('the catalog drops what nothing reads and survives a structured clone', () => {
    const schemas = { Used: object({ name: { ...text, example: 'EXAMPLE' } }), Unused: text };
    const catalog = catalogOf({ '/a': { post: { requestBody: content(ref('Used')) } } }, schemas);
    expect(JSON.stringify(catalog)).not.toMatch(/EXAMPLE|Unused/);
    expect(structuredClone(catalog)).toStrictEqual(catalog);
  });

  test('a long chain of references does not overflow the stack', () => {
    const chain = Array.from({ length: 10_000 }, (_, n) => [`S${n}`, object({ next: ref(`S${(n + 1) % 10_000}`) })]);
    const catalog = catalogOf({ '/a': { post: { requestBody: content(ref('S0')) } } }, Object.fromEntries(chain));
    expect(Object.keys(catalog.document.components.schemas)).toHaveLength(10_000);
  });
});

describe('documents as people save them', () => {
  const document = documentOf({ '/jobs': { get: { description: 'One\nTwo', parameters: [inQuery('n', integer)] } } });
  test.each([
    ['JSON with a BOM, tabs and CRLF', `\uFEFF${JSON.stringify(document, null, '\t').replaceAll('\n', '\r\n')}`],
    ['YAML with a BOM and CRLF', `\uFEFF${yaml.dump(document).replaceAll('\n', '\r\n')}`],
    ['YAML with a comment and a document marker', `\n# Jobs\n---\n${yaml.dump(document)}`],
    ['YAML indented with tabs', yaml.dump(document).replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2))],
    ['YAML in flow style', yaml.dump(document, { flowLevel: 0 })],
  ])('%s gives the same catalog', (_, saved) => {
    expect(loadCatalog(saved)).toEqual(loadCatalog(JSON.stringify(document)));
  });

  test('YAML merge keys, hundreds of aliases and unquoted dates are read', () => {
    const paths = Array.from({ length: 300 }, (_, n) => `  /p${n}: {get: {<<: *base}}`).join('\n');
    const catalog = loadCatalog(`swagger: 2.0\ninfo: {version: 2025-01-31}\nx: &base {summary: Hi}\npaths:\n${paths}`);
    expect(catalog.version).toBe('2025-01-31');
    expect(catalog.operations.filter(({ summary }) => summary === 'Hi')).toHaveLength(300);
  });
});

const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join('\n');
test.each([
  ['over 32 MB', ' '.repeat(33 * 2 ** 20), 'limit of 32 MB'],
  ['deeply nested JSON', '['.repeat(100_000) + ']'.repeat(100_000), 'nested more than 100 levels'],
  ['deeply nested YAML', `a: ${'['.repeat(100_000)}${']'.repeat(100_000)}`, 'nested more than 100 levels'],
  ['an alias of itself', 'a: &a [*a]', 'nested more than 100 levels'],
  ['an alias bomb', `a0: &a0 x\n${bomb}`, 'aliases add more than a million values'],
  ['broken JSON', '{\n"openapi": "3.0.0",\n"paths": nope\n}', 'not valid JSON at line 3'],
  ['broken YAML', 'openapi: 3.0.0\npaths:\n  a: b: c', 'not valid YAML at line 3'],
  ['YAML with tabs and spaces mixed', 'openapi: 3.0.0\npaths:\n  /a:\n\t\tget: {}', /line 4: tab/],
  ['YAML with a no-break space', 'openapi:\u00a03.0.0\npaths: {}', 'no-break spaces'],
  ['JSON with a comment', '// saved\n{"paths":{}}', 'not valid JSON at line 1'],
  ['in a code fence', '```json\n{}\n```', 'code fence'],
  ['UTF-16', Buffer.from('{"paths":{}}', 'utf16le').toString(), 'Save it as UTF-8'],
  ['a web page', '<!doctype html><title>App</title>', 'HTML'],
  ['empty', '\n', 'empty'],
  ['other JSON', '{"name":"x"}', 'not an OpenAPI document'],
  ['Swagger 1', '{"swaggerVersion":"1.2"}', 'version 1.2'],
])('a document that is %s is refused with the cause', (_, source, cause) => {
  expect(() => loadCatalog(source)).toThrow(cause);
});

describe('references to other files', () => {
  const url = 'http://127.0.0.1/api/openapi.json';
  const root = JSON.stringify(documentOf({ '/jobs': { post: { $ref: './paths/create.yaml' } } }, { Name: text }));
  const files = {
    'http://127.0.0.1/api/paths/create.yaml': yaml.dump({ requestBody: content({ $ref: '../job.json#/Job' }) }),
    'http://127.0.0.1/api/job.json': JSON.stringify({
      Job: object({ tries: { $ref: '#/Count' }, name: { $ref: 'openapi.json#/components/schemas/Name' } }),
      Count: integer,
    }),
  };

  test('without the file, the route is listed and the reference is named', async () => {
    const catalog = await loadLinkedCatalog(root, url, async () => undefined);
    expect(catalog.missingFiles).toEqual(['http://127.0.0.1/api/paths/create.yaml']);
    expect(describeOperation(catalog, catalog.operations[0])).toContain('./paths/create.yaml');
    expect(() => requestFor(catalog, 'POST /jobs', { body: { name: 'x' } })).toThrow('./paths/create.yaml');
  });

  test("each file's references resolve against its own address", async () => {
    const catalog = await loadLinkedCatalog(root, url, async (address) => files[address]);
    expect(catalog.missingFiles).toEqual([]);
    expect(describeOperation(catalog, catalog.operations[0])).toContain('{tries?: integer, name?: string}');
  });
});
