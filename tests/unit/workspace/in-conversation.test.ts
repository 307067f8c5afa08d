import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { call, read } from '../../support/scripted-model.ts';
import { FAILED_RUN, route, startTestStudio } from '../../support/studio.ts';
import { startWorkerRig, tab } from '../../support/worker-rig.ts';

vi.mock('../../../lib/worker/offscreen/client.ts', async (original) => ({
  ...(await original()),
  ...(await import('../../support/jobs-in-node.ts')),
}));
const { resetSettings, saveSettings } = await import('../../../lib/settings/settings.ts');
const { database } = await import('../../../lib/store/database.ts');
const { readScriptMilliseconds } = await import('../../../lib/store/files.ts');
const { deleteAllOf, deleteConversation } = await import('../../../lib/store/writes/conversations.ts');
const { removeExpiredFiles } = await import('../../../lib/store/writes/files.ts');
const { answerWorkspace } = await import('../../../lib/worker/panel/requests.ts');

const DAY_MS = 86_400_000;
const [studio, rig] = await Promise.all([startTestStudio({ ui: false }), startWorkerRig()]);
beforeEach(async () => {
  studio.reset();
  await resetSettings(['workspace']);
  await rig.open(studio.url + FAILED_RUN, await studio.cookie('owner'));
});
afterAll(() => Promise.all([studio.close(), rig.close()]));

const saveRuns = read(route('GET /runs'), { saveAs: 'runs.json', parameters: { query: { limit: 10 } } });
const toolsOf = (request) => request.tools.map((tool) => tool.function.name);
const filesOf = ({ id }) => database.files.filter((file) => file.conversationId === id).count();
const ownerOf = ({ events }) => events[0].run.owner;

test('a saved list is counted exactly by a script, and the file tools come only once there is a file', async () => {
  const { result } = await rig.play(saveRuns, call('run_script', { code: 'JSON.parse(readFile("runs.json")).length' }));
  expect(result.output).toBe(String(studio.state.production.runs.length));
  const [before, after] = rig.model.requests.map(toolsOf);
  expect(after.filter((name) => !before.includes(name))).toEqual([
    'list_files',
    'read_file',
    'search_files',
    'write_file',
    'publish',
  ]);
  expect(await readScriptMilliseconds(Date.now())).toBeGreaterThan(0);
  expect(await readScriptMilliseconds(Date.now() + 32 * DAY_MS)).toBe(0);
});

test("a Link header takes saveAs to the operation's next page", async () => {
  studio.intercept(({ url }) => {
    if (!url.includes('limit=10')) return undefined;
    if (url.includes('offset=70')) return Response.json([{ id: 'b' }]);
    return Response.json([{ id: 'a' }], { headers: { Link: '</elsewhere?offset=70>; rel="next"' } });
  });
  expect((await rig.play(saveRuns)).result.output).toMatch(/^Saved runs.json: JSON array of 2 rows with id\. It/);
});

test('a busy console is asked again, and a page that fails saves nothing', async () => {
  const statuses = [429, undefined, 500];
  studio.intercept(({ url }) => {
    const status = url.includes('offset') && statuses.shift();
    return status ? Response.json({ message: 'No' }, { status }) : undefined;
  });
  const turn = await rig.play(read(route('GET /runs'), { saveAs: 'runs.json', parameters: { query: { limit: 2 } } }));
  expect([turn.result.status, turn.result.output, await filesOf(turn)]).toEqual([
    'failed',
    expect.stringContaining('HTTP 500'),
    0,
  ]);
});

test.each([
  [429, '0', 4],
  [503, '0', 4],
  [429, '3600', 1],
  [502, '0', 3],
])('a page that always answers %i, with Retry-After %s, is asked for %i times', async (status, wait, times) => {
  let asked = 0;
  studio.intercept(({ url }) => {
    if (!url.includes('offset')) return undefined;
    asked++;
    return Response.json({ message: 'No' }, { status, headers: { 'retry-after': wait } });
  });
  const turn = await rig.play(read(route('GET /runs'), { saveAs: 'runs.json', parameters: { query: { limit: 2 } } }));
  expect([turn.result.status, asked]).toEqual(['failed', times]);
});

test('turned off, it declares nothing and saves nothing; on, it costs at most 330 tokens', async () => {
  await rig.play();
  const on = JSON.stringify(rig.model.requests[0].tools);
  await saveSettings({ workspace: false });
  expect((await rig.play(saveRuns)).result).toMatchObject({
    status: 'failed',
    output: expect.stringContaining('turned off'),
  });
  const off = JSON.stringify(rig.model.requests[0].tools);
  expect(off).not.toMatch(/saveAs|run_script|triage/);
  expect(countTokens(on) - countTokens(off)).toBeLessThanOrEqual(330);
});

test("one conversation cannot read another's files", async () => {
  await rig.play(saveRuns);
  expect((await rig.play(call('run_script', { code: 'readFile("runs.json")' }))).result.output).toContain(
    'There are none',
  );
});

test('files go 7 days after the last use of any, with their conversation, and at sign-out', async () => {
  const [idle, used, deleted] = [
    await rig.play(saveRuns),
    await rig.play(saveRuns, call('write_file', { name: 'a', text: 'b' })),
    await rig.play(saveRuns),
  ];
  await database.files.filter((file) => file.conversationId !== deleted.id).modify({ usedAt: Date.now() - 6 * DAY_MS });
  rig.model.play(call('read_file', { name: 'a' }), 'Done.');
  await used.say('Again.');
  await removeExpiredFiles(Date.now() + 2 * DAY_MS);
  await deleteConversation(ownerOf(deleted), deleted.id);
  expect(await Promise.all([idle, used, deleted].map(filesOf))).toEqual([0, 2, 0]);
  await deleteAllOf(ownerOf(used).installationId, ownerOf(used).person);
  expect(await database.files.count()).toBe(0);
});

test('a chart names the fields when it is given a wrong one, and a download cannot be a program', async () => {
  const { steps } = await rig.play(
    call('run_script', { code: 'writeFile("n.csv", "flow,n\\na,1\\nb,"); writeFile("run.bat", "del")' }),
    call('publish', { file: 'n.csv', as: 'bar', y: 'count' }),
    ...['line', 'download'].map((as) => call('publish', { file: 'n.csv', as })),
    call('publish', { file: 'run.bat', as: 'download' }),
  );
  expect(steps[1].result.output).toBe('There is no field "count". The fields are flow, n.');
  expect(steps.slice(2).map(({ result }) => result.publication)).toMatchObject([
    { labels: ['a', 'b'], series: [{ name: 'n', values: [1, null] }] },
    { kind: 'table' },
    { name: 'run.bat.txt' },
  ]);
});

test('triage links every failed run under its cause, and Rerun raises one card with no model call', async () => {
  const { workflows, runs } = studio.state.production;
  const names = workflows.filter(({ version }) => version > 0).map(({ id }) => id);
  for (const run of runs) run.status = 'succeeded';
  for (const [n, message] of ['Timed out after 30 s', 'Timed out after 45 s', 'No such table'].entries()) {
    const logs = [{ time: new Date().toISOString(), level: 'error', message }];
    studio.plant('runs', {
      id: `run-${n}`,
      name: names[n % 2],
      kind: 'workflow',
      status: 'failed',
      createdAt: logs[0].time,
      logs,
    });
  }
  const turn = await rig.play(call('triage_failures', {}));
  expect(turn.result.publication.causes.map(({ runs }) => runs.map(({ url }) => url.replace(studio.url, '')))).toEqual(
    [[1, 0], [2]].map((ids) => ids.map((n) => `/projects/production/runs/run-${n}`)),
  );
  const request = { type: 'rerun_cause', conversationId: turn.id, seq: turn.steps[0].seq, cause: 0 };
  await answerWorkspace({ tabId: tab.id, installationId: ownerOf(turn).installationId }, ownerOf(turn), request);
  expect([(await turn.rest()).card.items.length, studio.writes().length]).toEqual([2, 0]);
  await turn.approve();
  expect([studio.writes().length, rig.model.requests.length]).toEqual([2, 2]);
});

test.each(['3 h ago', '3 hours', 'the last 3 hours'])('triage takes "%s" for a time', async (since) => {
  const { result } = await rig.play(call('triage_failures', { since }));
  const [, from, to] = /From (\S+) to (\S+Z)/.exec(result.output);
  expect(Date.parse(to) - Date.parse(from)).toBe(3 * 3_600_000);
});

test('triage takes months, and refuses a period that has not begun', async () => {
  const [past, future] = [
    await rig.play(call('triage_failures', { since: '3 months' })),
    await rig.play(call('triage_failures', { since: 'tomorrow' })),
  ];
  const [, from, to] = /From (\S+) to (\S+Z)/.exec(past.result.output);
  expect(Math.round((Date.parse(to) - Date.parse(from)) / 86_400_000 / 30)).toBe(3);
  expect(future.result.output).toContain('after it ends');
});

test('the open run is compared with the last good one in one step', async () => {
  const { result } = await rig.play(call('compare_runs', {}));
  expect(result.output).toMatch(/^Failed: run-1042.*\nLast good: run-\d+/);
  expect(result.output).toContain('status: "succeeded" → "failed"');
});

test('with no profile, triage and comparison take their reads from the model, within the same 330 tokens', async () => {
  const ops = await startOpsConsole();
  onTestFinished(ops.close);
  await rig.open(ops.url, ops.cookie);
  const log = { operationId: 'GET /jobs/{id}/logs', parameters: { path: { id: '{{id}}' } } };
  const { steps } = await rig.play(
    call('triage_failures', { list: { operationId: 'GET /jobs' }, log }),
    call('compare_runs', { failed: { operationId: 'GET /jobs/j2' }, good: { operationId: 'GET /jobs/j1' } }),
  );
  expect(steps[0].result.output).toMatch(/^3 failures, 1 cause/);
  expect(steps[1].result.output).toContain('name: "Nightly backup" → "Weekly report"');
  const on = JSON.stringify(rig.model.requests[0].tools);
  await saveSettings({ workspace: false });
  await rig.play();
  expect(countTokens(on) - countTokens(JSON.stringify(rig.model.requests[0].tools))).toBeLessThanOrEqual(330);
});

test('calls that the person requested do not stop at 40 steps', async () => {
  const { startRun } = await import('../../../lib/worker/runs/start-run.ts');
  const turn = await rig.play();
  const calls = Array.from({ length: 41 }, (_, n) => ({ id: `call-${n}`, name: 'list_operations', arguments: '{}' }));
  const binding = { tabId: tab.id, installationId: ownerOf(turn).installationId };
  await startRun(binding, turn.id, () => [{ type: 'calls_requested', calls }]);
  const { status, steps } = await turn.rest();
  expect([status, steps.length]).toEqual(['finished', 41]);
});
