import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSchema, introspectionFromSchema } from 'graphql';
import yaml from 'js-yaml';
import { afterAll, expect, test, vi } from 'vitest';
import { runCatalog } from '../../../cli/catalog.ts';
import { documentOf } from '../../support/documents.ts';
import { SCHEMA } from '../../support/graphql-console.ts';

const folder = await mkdtemp(join(tmpdir(), 'catalog-'));
afterAll(() => rm(folder, { recursive: true }));

async function saved(name, text) {
  await writeFile(join(folder, name), text);
  return join(folder, name);
}

async function run(...argv) {
  const spies = ['log', 'error'].map((stream) => vi.spyOn(console, stream).mockImplementation(() => {}));
  await runCatalog(argv);
  const [output, error] = spies.map((spy) => spy.mock.calls.join('\n'));
  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  vi.restoreAllMocks();
  return { output, error, code };
}

const paths = {
  '/jobs': { get: { operationId: 'listJobs', summary: 'List jobs' } },
  '/jobs/{id}': { delete: { summary: 'Delete a job' } },
  '/stats': { get: { operationId: 'stats\u001b[2J', 'x-copilot': { access: 'hidden' } } },
};
const document = await saved('API.YAML', `\uFEFF${yaml.dump(documentOf(paths))}`);

test("--json gives operations, searches and descriptions, with the document's tightening hints applied", async () => {
  const { output, code } = await run(document, '--json', '--search', 'remove a job', '--describe', 'listJobs');
  const report = JSON.parse(output);
  expect(code).toBe(0);
  expect(report.operations).toMatchObject([
    { id: 'listJobs', route: 'GET /jobs', access: 'read' },
    { id: 'DELETE /jobs/{id}', access: 'confirm' },
    { route: 'GET /stats', access: 'hidden' },
  ]);
  expect(report.searches[0].routes[0]).toBe('DELETE /jobs/{id}');
  expect(report.descriptions).toEqual([{ id: 'listJobs', text: 'GET /jobs: List jobs\nUse call_read_operation.' }]);
});

test('a profile changes access, and the table carries no control characters', async () => {
  const operations = [{ match: 'GET /jobs', access: 'confirm' }];
  const profile = {
    formatVersion: 1,
    id: 'jobs',
    name: 'Jobs',
    document: { path: '/api.yaml', title: 'Jobs' },
    operations,
  };
  const { output } = await run(document, '--profile', await saved('jobs.json', JSON.stringify(profile)));
  expect(output).toMatch(/^confirm +GET \/jobs +listJobs$/m);
  expect(output).not.toContain('\u001b');
});

test("referenced files are read from the document's folder and not from above it", async () => {
  await mkdir(join(folder, 'api'));
  await saved('outside.json', '{"summary":"Outside"}');
  await saved('api/inside.json', '{"summary":"Inside"}');
  const split = documentOf({ '/a': { get: { $ref: 'inside.json' }, put: { $ref: '../outside.json' } } });
  const report = JSON.parse((await run(await saved('api/root.json', JSON.stringify(split)), '--json')).output);
  expect(report.operations.map(({ summary }) => summary)).toEqual(['Inside', '']);
  expect(report.warnings[0]).toContain('outside.json');
});

test.each([
  [[join(folder, 'none.json')], 'none.json: There is no such file.'],
  [[await saved('bad.yaml', 'paths:\n  a: b: c')], 'bad.yaml: The document is not valid YAML at line 2'],
  [[document, '--profile', await saved('bad.json', '{}')], /bad\.json: .*formatVersion/s],
  [[document, '--describe', 'nope'], 'no operation "nope"'],
  [[], 'Usage'],
])('bad input exits 1 and names the cause (%#)', async (argv, cause) => {
  const { output, error, code } = await run(...argv);
  expect([output, code]).toEqual(['', 1]);
  expect(error).toMatch(cause);
});

test('a rule fits its route in any letter case and with a final slash, and what fits nothing is named', async () => {
  const profile = {
    formatVersion: 1,
    id: 'jobs',
    name: 'Jobs',
    document: { path: '/openapi.json', title: 'Another product' },
    operations: [
      { match: 'get /jobs/', access: 'hidden' },
      { match: 'DELETE /jobs/{jobId}', undo: { call: { route: 'POST /restore' } } },
    ],
  };
  const { output } = await run(document, '--json', '--profile', await saved('slips.json', JSON.stringify(profile)));
  const { operations, warnings } = JSON.parse(output);
  expect(operations[0]).toMatchObject({ route: 'GET /jobs', access: 'hidden' });
  expect(warnings).toEqual([
    expect.stringMatching(/^document.title: "Another product" is not in/),
    'operations[1].match: "DELETE /jobs/{jobId}" fits no operation. The nearest is DELETE /jobs/{id}.',
    expect.stringMatching(/^operations\[1\].undo.call.route: "POST \/restore" fits no/),
  ]);
});

test('with a profile, the writes that no rule covers are listed, for the version that --at names', async () => {
  const profile = await saved(
    'ranged.json',
    JSON.stringify({
      ...{ formatVersion: 1, id: 'jobs', name: 'Jobs', document: { path: '/openapi.json', title: 'Jobs' } },
      versions: { below: '3', path: '/version' },
      operations: [{ match: 'DELETE /jobs/{id}', versions: { below: '2' }, sentence: 'Delete the job.' }],
    }),
  );
  const reportAt = async (version) =>
    JSON.parse((await run(document, '--json', '--profile', profile, '--at', version)).output);
  expect((await reportAt('1.4')).uncovered).toEqual([]);
  expect((await reportAt('2.0')).uncovered).toEqual([{ route: 'DELETE /jobs/{id}', access: 'confirm' }]);
  expect((await reportAt('3.0')).warnings).toContainEqual(expect.stringContaining('for versions below 3'));
  expect((await run(document, '--profile', profile)).output).toMatch(/Writes that no rule covers\n.*\nconfirm +DELETE/);
  expect(await run(document, '--at', 'next')).toMatchObject({ code: 1, error: expect.stringContaining('--at takes') });
});

test.each([
  ['schema.graphql', SCHEMA],
  ['introspection.json', JSON.stringify({ data: introspectionFromSchema(buildSchema(SCHEMA)) }, null, 2)],
])('%s gives its root fields as operations', async (name, text) => {
  const { output } = await run(
    await saved(name, text),
    '--json',
    '--search',
    'remove a job',
    '--describe',
    'query job',
  );
  const { operations, searches, descriptions } = JSON.parse(output);
  expect(operations).toContainEqual(expect.objectContaining({ route: 'mutation login', access: 'hidden' }));
  expect(searches[0].routes[0]).toBe('mutation deleteJob');
  expect(descriptions[0].text).toContain('body: {id: string}');
});

test('a broken GraphQL schema exits 1 with the cause', async () => {
  const { code, error } = await run(await saved('broken.graphql', 'type Query { job: Job }'));
  expect([code, error]).toEqual([1, expect.stringContaining('Unknown type: "Job"')]);
});
