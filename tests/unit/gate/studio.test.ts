import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { call, read, together, write } from '../../support/scripted-model.ts';
import { route, startTestStudio } from '../../support/studio.ts';
import { startWorkerRig, tab } from '../../support/worker-rig.ts';

const [studio, rig] = await Promise.all([startTestStudio({ ui: false }), startWorkerRig()]);
const signIn = async (role) => rig.open(`${studio.url}/projects/production/runs`, await studio.cookie(role));
beforeEach(() => {
  studio.reset();
  return signIn('owner');
});
afterAll(() => Promise.all([studio.close(), rig.close()]));

const agent = (id) => studio.state.production.agents.find((one) => one.id === id);
const scale = (replicas) => write('scaleAgent', { agentId: 'customer-support-bot', replicas });
const failReads = () =>
  studio.intercept(({ url }) => (url.endsWith('-bot') ? Response.json({}, { status: 500 }) : undefined));

describe("a profile's rules", () => {
  test.each([
    ['more replicas', scale(3), 'waiting'],
    ['fewer replicas', scale(1), 'finished'],
    ['starting an agent in error', write('startAgent', { agentId: 'invoice-extractor' }), 'waiting'],
    ['stopping an agent', write('stopAgent', { agentId: 'customer-support-bot' }), 'finished'],
  ])('decide whether %s asks', async (_, reply, status) => {
    expect([(await rig.play(reply)).status, studio.writes().length]).toEqual([status, status === 'waiting' ? 0 : 1]);
  });

  test('ask when the state that a condition needs cannot be read', async () => {
    failReads();
    expect((await rig.play(scale(1))).item.preview.problem).toMatch(/500/);
  });

  test('say what goes with a deleted thing and what is kept', async () => {
    const { preview } = (await rig.play(write('deleteAgent', { agentId: 'test-summarizer-bot' }))).item;
    expect(preview.consequences.slice(1)).toEqual([
      'Detaches 1 skill and 1 knowledge base',
      'Keeps its session history and the activity log',
    ]);
  });

  test('give the true count of a bulk delete, and say "everything" for an empty filter', async () => {
    const { runs } = studio.state.production;
    const matchesOf = async (filter) =>
      (await rig.play(write('bulkDeleteRuns', { body: { filter } }))).item.preview.matches;
    const failed = runs.filter(({ status }) => status === 'failed');
    expect(await matchesOf({ status: 'failed' })).toMatchObject({ count: failed.length, everything: false });
    expect(await matchesOf({})).toMatchObject({ count: runs.length, everything: true });
  });

  test('give an inverse that Undo runs', async () => {
    const paused = () => studio.state.production.workflows.find(({ id }) => id === 'invoice-sync').paused;
    const { steps, undo } = await (await rig.play(write('pauseWorkflow', { workflowId: 'invoice-sync' }))).approve();
    expect(paused()).toBe(true);
    const asking = await undo(steps[0].call.id);
    expect(asking.item.reason).toBeUndefined();
    await asking.approve();
    expect(paused()).toBe(false);
  });

  test('link the ids in a result to their screens', async () => {
    const { result } = await rig.play(read('getRun', { runId: 'run-1042' }));
    expect(result.links).toEqual({ 'run-1042': `${studio.url}/projects/production/runs/run-1042` });
  });

  test("refuse another project's id, wherever it is written", async () => {
    const { steps } = await rig.play(
      together(read('listRuns', { projectId: 'staging' }), read('GET /api/projects/staging/runs')),
      write('stopAgent', { parameters: '{"projectId":"staging","agentId":"customer-support-bot"}' }),
    );
    expect(steps.map(({ result }) => result.status)).toEqual(['failed', 'failed', 'failed']);
    expect(studio.received.filter(({ url }) => url.includes('staging'))).toEqual([]);
  });
});

test('a write is not sent once someone else has signed in', async () => {
  const admin = await studio.cookie('admin');
  const turn = await rig.play(() => Object.assign(tab, { cookie: admin }) && scale(1));
  expect([turn.status, agent('customer-support-bot').replicas]).toEqual(['paused', 2]);
});

test("another person cannot answer someone's card", async () => {
  const turn = await rig.play(scale(3));
  await signIn('admin');
  await expect(turn.approve()).rejects.toThrow(/another person/);
  expect(studio.writes()).toEqual([]);
});

const EVERYONE = 'owner admin member approver viewer';
const MEMBERS = 'owner admin member';
const ADMINS = 'owner admin';
const ROLE_TABLE = [
  [EVERYONE, 'GET /runs/{runId}', { runId: 'run-1042' }],
  [EVERYONE, 'GET /approvals'],
  [EVERYONE, 'GET /guardrails'],
  [MEMBERS, 'GET /runs/{runId}/logs', { runId: 'run-1042' }],
  [MEMBERS, 'POST /database/query', { table: 'runs' }],
  [MEMBERS, 'GET /prompts'],
  [MEMBERS, 'PATCH /prompts/{promptId}', { promptId: 'refund-reply', text: 'Be brief.' }],
  [MEMBERS, 'POST /eval-runs/{evalRunId}/cancel', { evalRunId: 'eval-3' }],
  [MEMBERS, 'DELETE /runs/{runId}', { runId: 'run-1042' }],
  ['owner admin approver', 'POST /approvals/{approvalId}/decide', { approvalId: 'approval-3', decision: 'approved' }],
  [ADMINS, 'PATCH /settings/model-provider', { timeoutSeconds: 5 }],
  [ADMINS, 'POST /eval-suites/{evalSuiteId}/launch', { evalSuiteId: 'sql-accuracy' }],
  [ADMINS, 'DELETE /secrets/{secretId}', { secretId: 'LINEAR_TOKEN' }],
  [ADMINS, 'POST /api-keys/{apiKeyId}/revoke', { apiKeyId: 'ci-pipeline' }],
];

test.each(EVERYONE.split(' '))('the %s is shown what the role can use, and gets the 403 for the rest', async (role) => {
  await signIn(role);
  const looked = await rig.play(
    together(...ROLE_TABLE.map(([, short]) => call('list_operations', { query: route(short) }))),
    together(...ROLE_TABLE.map(([, short]) => call('describe_operation', { operationId: route(short) }))),
  );
  const asking = await rig.play(together(...ROLE_TABLE.map(([, short, input]) => write(route(short), input))));
  const steps = [...looked.steps, ...(await asking.approve()).steps];
  for (const [roles, short] of ROLE_TABLE) {
    const [listed, described, called] = ['list_operations', 'describe_operation', 'call_write_operation'].map(
      (tool) => steps.find(({ call }) => call.name === tool && call.arguments.includes(`${route(short)}"`)).result,
    );
    const seen = [listed.output.includes(`${route(short)}:`), described.status, /^HTTP \d+/m.exec(called.output)?.[0]];
    expect(seen, short).toEqual(roles.includes(role) ? [true, 'done', 'HTTP 200'] : [false, 'failed', 'HTTP 403']);
    if (!roles.includes(role))
      expect(listed.output).toMatch(new RegExp(`\\d+ match(es need| needs) the ${roles.replaceAll(' ', ' or ')} role`));
  }
});
