import { afterAll, beforeAll, expect, test } from 'vitest';
import profile from '../../lib/profiles/consoles/dagster.json' with { type: 'json' };
import { call, read, write } from '../support/scripted-model.ts';
import { dagsterClient } from './servers/dagster.ts';
import { until } from './servers/sandbox.ts';
import { seededConsole } from './servers/start.ts';
import { startWriter } from './writer.ts';

const CAUSE = 'column "discount_code" of relation "orders" does not exist';
const SHOP = { repositoryLocationName: 'shop', repositoryName: '__repository__' };

let dagster;
let client;
let writer;

beforeAll(async () => {
  dagster = await seededConsole('dagster');
  client = dagsterClient(dagster.url);
  writer = await startWriter(dagster.failedRunPage);
});
afterAll(async () => {
  await writer?.close();
  await dagster?.stop();
});

const told = async (reply) => (await writer.rig.play(reply)).result;
const stateOf = async (name) => {
  const query = `query($selector: InstigationSelector!) {
    instigationStateOrError(instigationSelector: $selector) { ... on InstigationState { id status } }
  }`;
  return (await client.ask(query, { selector: { ...SHOP, name } })).instigationStateOrError;
};

test("the profile is recognised, and the run's screen leads to the cause in one read", async () => {
  const turn = await writer.rig.play(read('query logsForRun', { body: { runId: dagster.failedRunId } }));
  const { pointer } = turn.events.find((event) => event.pointer);
  expect(pointer).toMatchObject({ screen: 'run', open: { runId: dagster.failedRunId } });
  expect(pointer.operations[0]).toContain('read query logsForRun');
  expect(turn.result.output).toContain(CAUSE);
});

test('@ finds a job, with what launching it needs, a run and an asset', async () => {
  const { failedRunId: id } = dagster;
  const event = 'eventType: ASSET_MATERIALIZATION, assetKey: { path: ["shop", "orders"] }';
  await client.ask(`mutation { reportRunlessAssetEvents(eventParams: { ${event} }) { __typename } }`);
  const found = await writer.mentions('orders');
  expect(found).toContain(
    'Job @orders_etl (jobName: orders_etl, repositoryName: __repository__, repositoryLocationName: shop)',
  );
  expect(found).toContain('Asset @shop/orders (assetKey: shop/orders)');
  expect(await writer.mentions(id)).toEqual([`Run @orders_etl ${id.slice(0, 8)} (runId: ${id})`]);
});

test('the schema has every operation and selection that the profile names', async () => {
  const { buildClientSchema, getIntrospectionQuery } = await import('graphql');
  const { catalogOf } = await import('../../lib/graphql/catalog.ts');
  const { buildDocument } = await import('../../lib/graphql/document.ts');
  const { operations } = catalogOf(buildClientSchema(await client.ask(getIntrospectionQuery())));
  const named = [
    ...profile.screens.flatMap((screen) => screen.operations.map(({ route }) => route)),
    ...profile.operations.flatMap(({ match }) => match).filter((route) => !route.includes('*')),
  ];
  expect(operations.map(({ route }) => route)).toEqual(expect.arrayContaining(named));
  for (const operation of operations) {
    const { selection } =
      profile.operations.find(({ match, selection }) => selection && match === operation.route) ?? {};
    for (const fields of [undefined, selection]) {
      expect(buildDocument(operation, operation.input.properties, fields).text).toContain(operation.name);
    }
  }
});

test('triage finds the failed run and its cause', async () => {
  const { output } = await told(call('triage_failures', {}));
  expect(output).toContain('orders_etl');
  expect(output).toContain(CAUSE);
});

test.each([
  [undefined, `Cause: RuntimeError: ${CAUSE}`, 'Failed first: step load'],
  ['/locations/shop/jobs/orders_etl', `Cause: RuntimeError: ${CAUSE}`, 'The latest run, orders_etl'],
  ['/locations/shop/schedules/every_morning', 'Cause: The scheduler daemon is not running', 'is held up'],
])('diagnose on %s opens with "%s"', async (path, cause, fact) => {
  const output = await writer.outputOn(path ? dagster.url + path : dagster.failedRunPage, call('diagnose', {}));
  expect([output.slice(0, cause.length), output]).toEqual([cause, expect.stringContaining(fact)]);
});

test('health names the daemons that are down, and the failure', async () => {
  const output = await writer.outputOn(dagster.failedRunPage, call('check_health', {}));
  expect(output).toContain('The SCHEDULER daemon is not running');
  expect(output).toContain(`: RuntimeError: ${CAUSE}`);
  expect(output).toContain('nothing found: code locations, stuck runs, pools.');
});

test('with no profile, the schema alone leads to the cause and to the daemons', async () => {
  const [cause, health] = await writer.outputsUnaided(
    dagster.failedRunPage,
    call('diagnose', {}),
    call('check_health', {}),
  );
  expect(cause).toMatch(/^Cause: RuntimeError: column "discount_code".*Could not check: the last good run/s);
  expect(health).toMatch(/SCHEDULER is not healthy.*Could not check:.*Recent failures/s);
});

test('a rerun makes a new run of the same job, which can be compared with the one before', async () => {
  const body = { reexecutionParams: { parentRunId: dagster.goodRunId, strategy: 'ALL_STEPS' } };
  const { card, receipt, output } = await writer.write('mutation launchRunReexecution', { body });
  expect(card.sentence).toBe(`Run daily_report again, with all the steps of run ${dagster.goodRunId}.`);
  expect([card.access, receipt.outcome]).toEqual(['confirm', 'done']);
  const { runsOrError } = await client.ask('{ runsOrError { ... on Runs { results { id parentRunId } } } }');
  const made = runsOrError.results.find(({ id }) => id !== dagster.goodRunId && output.includes(id));
  expect(made.parentRunId).toBe(dagster.goodRunId);
  expect((await told(call('compare_runs', { runId: made.id }))).output).toContain('Last good: daily_report');
});

test('a rerun from the failure says so', async () => {
  const body = { reexecutionParams: { parentRunId: dagster.failedRunId, strategy: 'FROM_FAILURE' } };
  const turn = await writer.rig.play(write('mutation launchRunReexecution', { body }));
  expect(turn.item.preview.sentence).toBe(`Run orders_etl again, from where run ${dagster.failedRunId} failed.`);
  await turn.reject();
});

test('a job is launched, terminated and deleted, and a second terminate fails with the reason', async () => {
  const executionParams = { selector: { ...SHOP, jobName: 'slow_export' } };
  const launched = await writer.write('mutation launchRun', { body: { executionParams } });
  expect([launched.card.sentence, launched.receipt.outcome]).toEqual(['Launch a run of slow_export in shop.', 'done']);
  const [, runId] = /"id":"([\da-f-]{36})"/.exec(launched.output);
  await until('the run to start', async () => (await client.statusOf(runId)) === 'STARTED');

  const { card, receipt } = await writer.write('mutation terminateRun', { body: { runId } });
  expect(card.sentence).toBe(`Terminate run ${runId} of slow_export.`);
  expect(['done', 'under_way']).toContain(receipt.outcome);
  await until('the run to end', async () => (await client.statusOf(runId)) === 'CANCELED');

  const again = await writer.write('mutation terminateRun', { body: { runId } });
  expect(again.card.consequences).toEqual(['It has ended already (CANCELED), so Dagster will refuse.']);
  expect(again.receipt).toMatchObject({ outcome: 'failed', detail: expect.stringContaining('status CANCELED') });

  expect((await writer.write('mutation deleteRun', { body: { runId } })).receipt.outcome).toBe('done');
  expect(await client.statusOf(runId)).toBeUndefined();
});

test.each([
  ['schedule', 'every_morning', 'mutation stopRunningSchedule'],
  ['sensor', 'new_files', 'mutation stopSensor'],
])('a %s is stopped, and Undo starts it again', async (kind, name, route) => {
  const { card, receipt, undo } = await writer.write(route, { body: { id: (await stateOf(name)).id } });
  expect([card.sentence, receipt.outcome]).toEqual([`Stop ${kind} ${name} in shop.`, 'done']);
  expect((await stateOf(name)).status).toBe('STOPPED');
  const { items, receipts } = await undo();
  expect([items[0].preview.sentence, receipts[0].outcome]).toEqual([`Start ${kind} ${name} in shop.`, 'done']);
  expect((await stateOf(name)).status).toBe('RUNNING');
});

test('a call that names its schedule in another way gets the plain card', async () => {
  const [scheduleOriginId, scheduleSelectorId] = (await stateOf('every_morning')).id.split('::');
  const turn = await writer.rig.play(
    write('mutation stopRunningSchedule', { body: { scheduleOriginId, scheduleSelectorId } }),
  );
  expect(turn.item.preview.sentence).toBe('Stop running schedule (mutation stopRunningSchedule).');
  await turn.reject();
});
