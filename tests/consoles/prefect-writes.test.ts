import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import profile from '../../lib/profiles/consoles/prefect.json' with { type: 'json' };
import { call } from '../support/scripted-model.ts';
import { startPrefect } from './servers/prefect.ts';
import { apiClient } from './servers/sandbox.ts';
import { startWriter, unsaidSentences } from './writer.ts';

const { interfaceTests } = await import('./prefect-interfaces.ts');

let prefect;
let writer;
let api;
let own;
let flow;
let deployment;

const get = (path) => api('GET', path).catch((error) => (/ 404: /.test(error.message) ? null : Promise.reject(error)));
const stateOf = async ({ id }) => (await get(`/flow_runs/${id}`))?.state_type;
const runIn = (type, name = 'a', rest = {}) =>
  api('POST', '/flow_runs/', { name, flow_id: flow.id, deployment_id: deployment.id, state: { type }, ...rest });
const chosen = (...things) => ({ id: { any_: things.map(({ id }) => id) } });

/** The card's words and the receipt, in one line. Reading back may cost one request. */
async function write(route, thing, body, rest) {
  const result = await writer.write(route, { path: thing?.id ? { id: thing.id } : thing, body, ...rest });
  const { card, receipt, readBacks } = result;
  if (receipt.outcome !== 'under_way') expect(readBacks.length).toBeLessThanOrEqual(1);
  const { count, noun, sample = [], states = [] } = card.matches ?? {};
  const named = sample.map((name, at) => [name, states[at]].filter(Boolean).join(' ')).sort();
  const line = [card.sentence, noun && `${count} ${noun}: ${named.join(', ')}`, receipt.outcome, receipt.detail];
  return { ...result, line: line.filter(Boolean).join(' | ').replaceAll(own, 'X') };
}
const lineOf = async (...call) => (await write(...call)).line;

function on(options) {
  beforeAll(async () => {
    const { facts, stop } = await startPrefect(options);
    prefect = { ...facts, stop };
    api = apiClient(`${prefect.url}/api`);
    writer = await startWriter(`${prefect.url}/`);
  });
  beforeEach(async () => {
    own = `t${crypto.randomUUID().slice(0, 8)}`;
    flow = await api('POST', '/flows/', { name: own });
    deployment = await api('POST', '/deployments/', { name: own, flow_id: flow.id });
  });
  afterAll(async () => {
    await writer?.close();
    await prefect?.stop();
  });
}

function healthTests() {
  test('health finds a pool with no worker and a late run, and both checks work with no profile', async () => {
    const due = (minutes) => ({ scheduled_time: new Date(Date.now() + minutes * 60_000).toISOString() });
    for (const name of ['idle', 'staffed']) await api('POST', '/work_pools/', { name, type: 'process' });
    await api('POST', '/work_pools/staffed/workers/heartbeat', { name: 'only' });
    const runs = [
      await runIn('SCHEDULED', 'overdue', { state: { type: 'SCHEDULED', state_details: due(-30) } }),
      await runIn('SCHEDULED', 'upcoming', { state: { type: 'SCHEDULED', state_details: due(30) } }),
      await runIn('FAILED', 'broken'),
    ];
    const flow_run_id = runs.at(-1).id;
    const message = 'Traceback (most recent call last):\n  File "a.py", line 1, in load\nKeyError: "region"';
    await api('POST', '/logs/', [{ name: 'flow', level: 40, message, timestamp: new Date(), flow_run_id }]);
    const page = `${prefect.url}/runs/flow-run/${flow_run_id}`;
    const health = await writer.outputOn(page, call('check_health', {}));
    const [cause, unaided] = await writer.outputsUnaided(page, call('diagnose', {}), call('check_health', {}));
    for (const { id } of runs) await api('DELETE', `/flow_runs/${id}`, {});
    for (const name of ['idle', 'staffed']) await api('DELETE', `/work_pools/${name}`, {});

    expect(health).toMatch(/Work pool idle has no worker online.*overdue is 30 min late.*broken: KeyError: "region"/s);
    expect(health).not.toMatch(/staffed|upcoming|Could not check/);
    expect(cause).toMatch(/^Cause: KeyError: "region".*Could not check: the last good run/s);
    expect(unaided).toMatch(/^No problem found, but not everything could be checked/);
  });
}

function runStateTests() {
  const SET = 'POST /flow_runs/{id}/set_state';
  const BULK = 'POST /flow_runs/bulk_set_state';
  const cancel = { state: { type: 'CANCELLING' } };

  test('@ finds a flow, a deployment, a run and a work pool by part of a name', async () => {
    const run = await runIn('FAILED', own);
    await api('POST', '/work_pools/', { name: own, type: 'process' });
    expect(await writer.mentions(own.slice(1).toUpperCase())).toEqual([
      `Flow @${own} (flowId: ${flow.id})`,
      `Deployment @${own} (deploymentId: ${deployment.id})`,
      `Flow run @${own} (flowRunId: ${run.id})`,
      `Work pool @${own} (workPoolName: ${own})`,
    ]);
    await api('DELETE', `/work_pools/${own}`);
    expect(await writer.mentions('')).toEqual(expect.not.arrayContaining([expect.any(Object)]));
  });

  test('a cancel is refused, done or under way, as Prefect has it', async () => {
    const runs = [await runIn('FAILED'), await runIn('SCHEDULED'), await runIn('RUNNING')];
    const results = [];
    for (const run of runs) results.push(await write(SET, run, cancel));
    expect(results.map(({ line }) => line)).toEqual([
      'Cancel flow run a. | refused | Run is already in terminal state FAILED.',
      'Cancel flow run a. | done',
      'Cancel flow run a. | under_way | It is Cancelling.',
    ]);
    expect(results[0].output).toMatch(/refused[\s\S]*terminal state/i);
    expect(await Promise.all(runs.map(stateOf))).toEqual(['FAILED', 'CANCELLED', 'CANCELLING']);
  });

  test('a bulk rerun names the run that Prefect refused', async () => {
    const runs = [
      await runIn('FAILED'),
      await runIn('CRASHED', 'b'),
      await runIn('FAILED', 'c', { deployment_id: null }),
    ];
    const { line, card } = await write(BULK, {}, { flow_runs: chosen(...runs), state: { type: 'SCHEDULED' } });
    expect([card.verb, line]).toEqual([
      'rerun',
      'Rerun the flow runs that match. | 3 flow runs: a Failed, b Crashed, c Failed | partly | 2 of 3 scheduled.\nRefused: c (Cannot reschedule a run without an associated deployment).',
    ]);
    expect(await Promise.all(runs.map(stateOf))).toEqual(['SCHEDULED', 'SCHEDULED', 'FAILED']);
  });

  test('the rerun for releases with no bulk call works', async () => {
    const { profileAt } = await import('../../lib/profiles/versions.ts');
    const { parseProfile } = await import('../../lib/profiles/parse-profile.ts');
    const { rerunCalls } = await import('../../lib/workspace/runs/console-runs.ts');
    const run = await runIn('FAILED');
    const { rerun } = profileAt(parseProfile(JSON.stringify(profile)), '3.6.15').runs;
    const [{ operationId, parameters, body }] = rerunCalls(rerun, [run]).map((call) => JSON.parse(call));
    expect([operationId, await lineOf(operationId, parameters.path, body)]).toEqual([SET, 'Rerun flow run a. | done']);
    expect(await stateOf(run)).toBe('SCHEDULED');
  });

  test('Undo of a bulk mark gives each run its own state back', async () => {
    const runs = [await runIn('FAILED'), await runIn('CRASHED', 'b'), await runIn('COMPLETED', 'c')];
    const marked = await write(BULK, {}, { flow_runs: chosen(...runs), state: { type: 'COMPLETED' }, force: true });
    expect(marked.line).toMatch(/^Mark the flow runs that match as COMPLETED. \| 3 flow runs: .* \| done \| 3 of 3/);
    expect(await Promise.all(runs.map(stateOf))).toEqual(['COMPLETED', 'COMPLETED', 'COMPLETED']);
    expect((await marked.undo()).receipts).toMatchObject([{ outcome: 'done' }, { outcome: 'done' }]);
    expect(await Promise.all(runs.map(stateOf))).toEqual(['FAILED', 'CRASHED', 'COMPLETED']);
    expect(await lineOf(BULK, {}, { flow_runs: chosen(runs[0]), ...cancel })).toMatch(
      /^Cancel the flow runs that match. \| 1 flow runs?: a Failed \| refused \| 0 of 1 cancelled.*terminal state FAILED/s,
    );
  });
}

describe('on the oldest release', () => {
  on({ release: 'oldest' });
  interfaceTests(() => prefect, ['']);
  runStateTests();
});

describe('on the newest release', () => {
  on({ seedWith: () => ({}) });
  healthTests();
  runStateTests();

  /** The second delete finds nothing, so it must not read as done. */
  async function expectDeleted(route, thing, sentence) {
    expect(await lineOf(route, thing)).toBe(`${sentence} | done`);
    const path = route.replace('DELETE ', '').replace(/\{(\w+)\}/, (_, name) => thing[name]);
    expect(await get(path)).toBeNull();
    await expectMissed(route, thing);
  }

  async function expectMissed(...call) {
    expect((await write(...call)).receipt).toMatchObject({ outcome: 'refused', detail: expect.stringMatching(/404/) });
  }

  test('a deployment is paused, resumed, changed, overwritten, run and deleted', async () => {
    const now = () => get(`/deployments/${deployment.id}`);
    const paused = await write('POST /deployments/{id}/pause_deployment', deployment);
    expect([paused.line, (await now()).paused]).toEqual(['Pause deployment X. | done', true]);
    expect(await lineOf('POST /deployments/{id}/pause_deployment', deployment)).toMatch(
      /\| (done|unchanged) \|.*already/i,
    );
    expect(await lineOf('POST /deployments/{id}/resume_deployment', deployment)).toBe('Resume deployment X. | done');
    expect((await now()).paused).toBe(false);

    const PATCH = 'PATCH /deployments/{id}';
    expect(await lineOf(PATCH, deployment, { paused: true })).toBe('Pause deployment X. | done');
    expect(await lineOf(PATCH, deployment, { paused: false })).toBe('Resume deployment X. | done');
    const schedules = [{ schedule: { cron: '0 6 * * *' }, active: false }];
    expect(await lineOf(PATCH, deployment, { tags: ['eu'], schedules })).toBe('Change deployment X. | done');
    expect(await lineOf(PATCH, deployment, { concurrency_limit: 3 })).toBe('Change deployment X. | done');
    expect(await now()).toMatchObject({
      paused: false,
      tags: ['eu'],
      schedules,
      global_concurrency_limit: { limit: 3 },
    });
    expect(await lineOf(PATCH, deployment, { work_pool_name: 'none' })).toMatch(/\| refused \|.*not found/i);

    const saved = { name: own, flow_id: flow.id, description: 'Anew' };
    expect(await lineOf('POST /deployments/', {}, saved)).toBe('Overwrite deployment X, which already exists. | done');
    expect((await now()).description).toBe('Anew');
    expect(await lineOf('POST /deployments/', {}, { ...saved, name: 'hourly', concurrency_limit: 2 })).toBe(
      'Create deployment hourly. | done',
    );
    expect(await get(`/deployments/name/${own}/hourly`)).not.toBeNull();
    expect(await lineOf('POST /deployments/', {}, { ...saved, work_pool_name: 'none' })).toMatch(/\| refused \|/);

    const RUN = 'POST /deployments/{id}/create_flow_run';
    expect(await lineOf(RUN, deployment, {})).toBe('Start a run of deployment X. | done');
    expect(await lineOf(`${RUN}/bulk`, deployment, [{}, {}])).toBe('Start 2 runs of deployment X. | done');
    const parameter_openapi_schema = { type: 'object', properties: { size: { type: 'integer' } } };
    await api('PATCH', `/deployments/${deployment.id}`, { parameter_openapi_schema, enforce_parameter_schema: true });
    const bad = { parameters: { size: 'large' } };
    expect(await lineOf(RUN, deployment, bad)).toMatch(/\| refused \|.*size/s);
    expect(await lineOf(`${RUN}/bulk`, deployment, [{}, bad])).toMatch(/\| partly \| 1 of 2 started.*size/s);
    expect(await api('POST', '/flow_runs/count', { deployments: chosen(deployment) })).toBe(4);
    await expectDeleted('DELETE /deployments/{id}', deployment, 'Delete deployment X.');
    for (const act of ['pause_deployment', 'resume_deployment'])
      await expectMissed(`POST /deployments/{id}/${act}`, deployment);
  });

  test('runs are resumed, marked and deleted, and a flow takes its runs with it', async () => {
    const [paused, failed] = [await runIn('PAUSED'), await runIn('FAILED', 'b')];
    expect(await lineOf('POST /flow_runs/{id}/resume', paused)).toBe('Resume flow run a. | done');
    expect(await lineOf('POST /flow_runs/{id}/resume', failed)).toBe(
      'Resume flow run b. | refused | Cannot resume a flow run that is not paused.',
    );
    expect([await stateOf(paused), await stateOf(failed)]).toEqual(['RUNNING', 'FAILED']);
    expect(await lineOf('POST /flow_runs/{id}/set_state', paused, { state: { type: 'CRASHED' } })).toBe(
      'Mark flow run a as CRASHED. | done',
    );
    expect(await stateOf(paused)).toBe('CRASHED');

    const task = await api('POST', '/task_runs/', {
      name: 'load',
      flow_run_id: failed.id,
      task_key: 'k',
      dynamic_key: '0',
    });
    const mark = (type) => lineOf('POST /task_runs/{id}/set_state', task, { state: { type } });
    expect(await mark('COMPLETED')).toBe('Mark task run load as COMPLETED. | done');
    expect(await mark('CRASHED')).toBe('Mark task run load as CRASHED. | refused | Run is already COMPLETED.');
    expect((await get(`/task_runs/${task.id}`)).state_type).toBe('COMPLETED');
    await expectDeleted('DELETE /task_runs/{id}', task, 'Delete task run load.');
    await expectDeleted('DELETE /flow_runs/{id}', failed, 'Delete flow run b.');

    const { line, card } = await write('DELETE /flows/{id}', flow);
    expect([line, ...card.consequences]).toEqual([
      'Delete flow X. | done',
      'Deployments deleted with it: 1. Runs deleted with it: 1.',
    ]);
    expect([await get(`/deployments/${deployment.id}`), await stateOf(paused)]).toEqual([null, undefined]);
    await expectMissed('DELETE /flows/{id}', flow);
  });

  test('a bulk delete counts what Prefect will take, and reads that back', async () => {
    for (const name of 'abcde') await runIn('FAILED', name, { tags: [own] });
    const flow_runs = { tags: { all_: [own] } };
    const some = await write('POST /flow_runs/bulk_delete', {}, { flow_runs, limit: 3 });
    expect([some.card.matches.count, some.card.consequences[0], some.receipt]).toMatchObject([
      3,
      expect.stringMatching(/^5 match/),
      { outcome: 'done', detail: '3 of 3 deleted.' },
    ]);
    expect(await api('POST', '/flow_runs/count', { flow_runs })).toBe(2);
    expect(await lineOf('POST /deployments/bulk_delete', {}, { deployments: chosen(deployment) })).toMatch(
      /^Delete the deployments that match. \| 1 deployments?: X active \| done/,
    );
    expect(await get(`/deployments/${deployment.id}`)).toBeNull();
    const deleteFlow = () => lineOf('POST /flows/bulk_delete', {}, { flows: chosen(flow) });
    expect(await deleteFlow()).toMatch(/^Delete the flows that match. \| 1 flows?: X \| done/);
    expect([await get(`/flows/${flow.id}`), await api('POST', '/flow_runs/count', { flow_runs })]).toEqual([null, 0]);
    expect(await deleteFlow()).toMatch(/\| unchanged \| No flows matched/);
  });

  test('a work pool and its queue are paused, resumed, changed and deleted', async () => {
    await api('POST', '/work_pools/', { name: own, type: 'process' });
    for (const [route, path, address, thing] of [
      ['PATCH /work_pools/{name}', { name: own }, '', 'pool X'],
      [
        'PATCH /work_pools/{work_pool_name}/queues/{name}',
        { work_pool_name: own, name: 'default' },
        '/queues/default',
        'queue default',
      ],
    ]) {
      for (const [body, verb] of [
        [{ is_paused: true }, 'Pause'],
        [{ is_paused: false }, 'Resume'],
        [{ concurrency_limit: 4 }, 'Change'],
      ]) {
        expect(await lineOf(route, path, body)).toBe(`${verb} work ${thing}. | done`);
        expect(await get(`/work_pools/${own}${address}`)).toMatchObject(body);
      }
      expect(await lineOf(route, { ...path, name: 'none' }, { is_paused: true })).toMatch(/\| refused \|/);
    }
    await expectDeleted('DELETE /work_pools/{name}', { name: own }, 'Delete work pool X.');
  });

  test('an automation is saved, paused, resumed and deleted', async () => {
    const body = {
      name: own,
      trigger: { type: 'event', expect: ['x'], posture: 'Reactive', threshold: 1 },
      actions: [{ type: 'do-nothing' }],
    };
    expect(await lineOf('POST /automations/', {}, body)).toBe('Save automation X, which then acts by itself. | done');
    const [automation] = await api('POST', '/automations/filter', { automations: { name: { any_: [own] } } });
    const now = () => get(`/automations/${automation.id}`);
    expect(await lineOf('PUT /automations/{id}', automation, { ...body, description: 'Anew' })).toMatch(
      /^Save .*\| done$/,
    );
    expect(await lineOf('PATCH /automations/{id}', automation, { enabled: false })).toBe('Pause automation X. | done');
    expect(await now()).toMatchObject({ description: 'Anew', enabled: false });
    expect(await lineOf('PATCH /automations/{id}', automation, { enabled: true })).toBe('Resume automation X. | done');
    expect((await now()).enabled).toBe(true);
    expect(await lineOf('PATCH /automations/{id}', automation, {})).toMatch(/^Change automation X. \| sent/);
    await expectDeleted('DELETE /automations/{id}', automation, 'Delete automation X.');
    await expectMissed('PATCH /automations/{id}', automation, { enabled: false });
    await expectMissed('PUT /automations/{id}', automation, body);
  });

  test('a variable is created, changed, undone and deleted', async () => {
    const create = () => write('POST /variables/', {}, { name: own, value: 'one' });
    expect((await create()).line).toBe('Create variable X. | done');
    expect((await create()).line).toMatch(/\| refused \|.*already exists/);
    const variable = await get(`/variables/name/${own}`);
    expect(await lineOf('PATCH /variables/{id}', variable, { value: 'two' })).toBe('Change variable X. | done');
    const changed = await write('PATCH /variables/name/{name}', { name: own }, { value: 'three' });
    expect([changed.line, (await get(`/variables/name/${own}`)).value]).toEqual(['Change variable X. | done', 'three']);
    await changed.undo();
    expect((await get(`/variables/name/${own}`)).value).toBe('two');
    await expectDeleted('DELETE /variables/{id}', variable, 'Delete variable X.');
    await create();
    await expectDeleted('DELETE /variables/name/{name}', { name: own }, 'Delete variable X.');
    await expectMissed('PATCH /variables/{id}', variable, { value: 'four' });
    await expectMissed('PATCH /variables/name/{name}', { name: own }, { value: 'four' });
  });

  test('a secret block is saved from the card, changed and deleted', async () => {
    const { id: block_type_id } = await get('/block_types/slug/secret');
    const [{ id: block_schema_id }] = await api('POST', '/block_schemas/filter', {
      block_schemas: { block_type_id: { any_: [block_type_id] } },
    });
    const typing = (value) => ({ secrets: { 'data.value': value } });
    const create = () =>
      lineOf(
        'POST /block_documents/',
        {},
        { name: own, block_type_id, block_schema_id, data: { value: 'x' } },
        typing('first-typed-7'),
      );
    const stored = () => get(`/block_types/slug/secret/block_documents/name/${own}?include_secrets=true`);
    expect(await create()).toMatch(/^Create block X. \| done/);
    expect(await create()).toMatch(/\| refused \|/);
    const block = await stored();
    expect(block.data.value).toBe('first-typed-7');
    expect(
      await lineOf('PATCH /block_documents/{id}', block, { data: { value: 'x' } }, typing('second-typed-8')),
    ).toMatch(/^Change block X. \| sent/);
    expect((await stored()).data.value).toBe('second-typed-8');
    await expectDeleted('DELETE /block_documents/{id}', block, 'Delete block X.');
    await expectMissed('PATCH /block_documents/{id}', block, { data: { value: 'x' } }, typing('third-typed-9'));
  });

  test("a limit's slots are released, and an event is only sent", async () => {
    const RESET = 'POST /concurrency_limits/tag/{tag}/reset';
    expect(await lineOf(RESET, { tag: own })).toMatch(/\| refused \|/);
    await api('POST', '/concurrency_limits/', { tag: own, concurrency_limit: 2 });
    await api('POST', `/concurrency_limits/tag/${own}/reset`, { slot_override: [crypto.randomUUID()] });
    expect(await lineOf(RESET, { tag: own })).toBe('Release every slot of the limit on tag X. | done');
    expect((await get(`/concurrency_limits/tag/${own}`)).active_slots).toEqual([]);
    const event = {
      id: crypto.randomUUID(),
      occurred: new Date().toISOString(),
      event: 'x',
      resource: { 'prefect.resource.id': own },
    };
    expect(await lineOf('POST /events', {}, [event])).toMatch(/^Emit events, which can set off automations. \| sent/);
  });

  test('those were all the writes that the profile describes', async () => {
    expect(await unsaidSentences(profile, prefect.version)).toEqual([]);
  });
});
