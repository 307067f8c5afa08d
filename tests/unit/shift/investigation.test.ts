import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { saveSettings } from '../../support/integrations/rig.ts';
import { write } from '../../support/scripted-model.ts';
import { DAY, HOUR, MINUTE, startShiftRig } from '../../support/shift-rig.ts';
import { route, startTestStudio } from '../../support/studio.ts';

const { database } = await import('../../../lib/store/database.ts');
const { actOnShift } = await import('../../../lib/worker/shift/actions.ts');
const { tick } = await import('../../../lib/worker/shift/clock.ts');
const { watchUntilEnded } = await import('../../../lib/worker/shift/watchers.ts');

const studio = await startTestStudio({ ui: false });
const rig = await startShiftRig({ url: studio.url, cookie: await studio.cookie('owner'), reset: () => {} });
afterAll(() => Promise.all([studio.close(), rig.close()]));

const REFUSED = 'ConnectionError: the warehouse refused the connection';
const NO_COLUMN = 'KeyError: the column discount_code is missing';
let [owner, made] = [undefined, 0];

function fail(message, { ago = 0, ...more } = {}) {
  const time = new Date(Date.now() - ago).toISOString();
  const logs = [{ time, level: 'error', message }];
  const run = { id: `run-${5000 + made++}`, name: 'nightly', kind: 'workflow', status: 'failed', steps: [] };
  studio.state.production.runs.unshift({ ...run, createdAt: time, durationMs: 0, totalTokens: 0, logs, ...more });
  return studio.state.production.runs[0];
}
const failMany = (count, message, spread = 0) =>
  Array.from({ length: count }, (_, n) => fail(message(n), { ago: ((count - n) * spread) / count }));
const counts = async () => (await rig.findings()).map(({ count }) => count).sort((a, b) => b - a);

async function switchOn() {
  await actOnShift({ kind: 'save', draft: { kind: 'investigation', name: 'New failures' } }, owner);
  await rig.settle(tick());
}

async function begin() {
  studio.reset();
  studio.state.production.runs.length = 0;
  await rig.open(`${studio.url}/projects/production/runs`, await studio.cookie('owner'));
  owner = (await rig.play()).events[0].run.owner;
  rig.model.play('Not asked.');
}
beforeEach(begin);

describe('investigating new failures', () => {
  test('only a failure since it was switched on is told of, once, with its cause kept out of the title', async () => {
    fail(NO_COLUMN, { ago: MINUTE });
    await switchOn();
    await rig.pass(2 * MINUTE);
    expect(await rig.findings()).toEqual([]);
    const { id } = fail(REFUSED);
    await rig.pass(20 * MINUTE);
    await rig.jump(3 * DAY);
    await rig.pass(2 * MINUTE);
    expect(await rig.findings()).toMatchObject([
      {
        title: `Failed: run ${id}`,
        detail: REFUSED,
        count: 1,
        url: `${studio.url}/projects/production/runs/${id}`,
        step: { name: 'diagnose', input: { runId: id } },
      },
    ]);
    expect([rig.model.requests, studio.writes()]).toEqual([[], []]);
  });

  test('fifty failures with one cause make one notice over several looks, and another cause its own', async () => {
    await switchOn();
    const times = new Set();
    for (const size of [1, 20, 29]) {
      failMany(size, (n) => `TimeoutError: request 9f3a${n}c0ffee1 took ${n + 30} s`);
      await rig.pass(MINUTE);
      times.add((await rig.findings())[0].at);
    }
    fail(NO_COLUMN);
    await rig.pass(MINUTE);
    expect([await counts(), times.size]).toEqual([[50, 1], 1]);
    expect((await rig.findings())[0].title).toMatch(/^50 failures with one cause, the latest run run-\d+$/);
  });

  test('errors that differ only in a name are one cause, in later looks too', async () => {
    await switchOn();
    for (const names of [['acme', 'globex', 'initech', 'hooli'], ['umbrella']]) {
      for (const name of names) fail(`ValueError: the feed of ${name} is empty`);
      await rig.pass(MINUTE);
    }
    expect(await counts()).toEqual([5]);
  });

  test('a run that fails again counts and is unread again, and a day later its cause is news again', async () => {
    await switchOn();
    const run = fail(REFUSED);
    await rig.pass(MINUTE);
    await rig.act({ kind: 'read_findings', ids: [(await rig.findings())[0].id] });
    run.createdAt = new Date().toISOString();
    await rig.pass(MINUTE);
    expect(await rig.findings()).toMatchObject([{ count: 2, read: false }]);
    await rig.jump(DAY);
    fail(REFUSED);
    await rig.pass(MINUTE);
    expect(await counts()).toEqual([2, 1]);
  });

  test('a run that began hours before it failed is found, where the console lists by start', async () => {
    const run = fail(REFUSED, { ago: 5 * HOUR, status: 'running' });
    await switchOn();
    await rig.pass(2 * MINUTE);
    run.status = 'failed';
    await rig.pass(MINUTE);
    expect(await counts()).toEqual([1]);
  });

  test('none is missed or counted twice after days of sleep, over many pages, and each look is bounded', async () => {
    await saveSettings({ investigationLimit: 60 });
    await switchOn();
    vi.setSystemTime(Date.now() + 3 * DAY);
    failMany(130, (n) => (n % 10 ? REFUSED : NO_COLUMN), 3 * DAY - MINUTE);
    const requests = [];
    for (let look = 0; look < 6; look++) {
      studio.received.length = 0;
      await rig.jump(MINUTE);
      requests.push(studio.received.length);
    }
    expect(await counts()).toEqual([117, 13]);
    expect(Math.max(...requests)).toBeLessThan(2 * 60 + 10);
    expect(requests.at(-1)).toBeLessThan(5);
  });

  test('a storm that is too large to list is worked through from its start', async () => {
    await saveSettings({ investigationLimit: 3 });
    await switchOn();
    vi.setSystemTime(Date.now() + 10 * HOUR);
    const oldest = failMany(1100, () => REFUSED, 9 * HOUR).slice(0, 6);
    studio.received.length = 0;
    await rig.jump(MINUTE);
    await rig.jump(MINUTE);
    const diagnosed = studio.received.flatMap(({ url }) => /(run-\d+)\/logs/.exec(url)?.[1] ?? []);
    expect(diagnosed.sort()).toEqual(oldest.map(({ id }) => id));
  });

  test('a console that is down is told of once, and what failed meanwhile is not lost', async () => {
    await switchOn();
    studio.intercept(({ url }) => (url.includes('/runs') ? new Response('', { status: 500 }) : undefined));
    fail(REFUSED);
    await rig.pass(HOUR);
    expect(await rig.findings()).toMatchObject([{ title: 'Unable to look: New failures' }]);
    studio.intercept(undefined);
    await rig.pass(15 * MINUTE);
    expect((await rig.findings()).at(-1).detail).toBe(REFUSED);
  });

  test('a log that never loads holds back neither its own failure nor any other', async () => {
    await switchOn();
    const { id } = fail(NO_COLUMN, { ago: 1 });
    fail(REFUSED);
    studio.intercept(({ url }) => (url.includes(`${id}/logs`) ? new Response('', { status: 502 }) : undefined));
    await rig.pass(3 * MINUTE);
    expect((await rig.findings()).map(({ detail }) => detail).sort()).toEqual([REFUSED, 'No cause was found.']);
  });

  test('each failure counts once, at whichever write the worker dies, and with the switch pressed twice', async () => {
    let writes = 0;
    for (let kills = -1; rig.state.kills > kills; writes++) {
      kills = rig.state.kills;
      await rig.reset();
      await begin();
      await Promise.all([switchOn(), switchOn()]);
      failMany(2, () => REFUSED);
      rig.state.writesLeft = writes;
      await rig.pass(3 * MINUTE);
      expect([writes, await counts(), await database.duties.count()]).toEqual([writes, [2], 1]);
    }
    rig.state.writesLeft = Infinity;
    expect(writes).toBeGreaterThan(3);
  });
});

test.each([
  ['succeeded', 'finished', undefined],
  ['failed', 'stopped', 'diagnose'],
  ['cancelled', 'stopped', undefined],
])('a rerun that has %s is reported from its receipt, with no model call', async (status, event, step) => {
  const workflowId = studio.state.production.workflows.find(({ version }) => version > 0).id;
  const asking = await rig.play(
    write(route('POST /workflows/{workflowId}/start'), { parameters: { path: { workflowId } } }),
  );
  const turn = asking.card ? await asking.approve() : asking;
  rig.model.play('Not asked.');
  await rig.settle(watchUntilEnded(owner, turn.id, turn.steps[0].call.id).then(tick));
  await rig.pass(2 * MINUTE);
  expect(await rig.findings()).toEqual([]);
  const run = Object.assign(studio.state.production.runs[0], { status });
  await rig.pass(MINUTE);
  const [finding, ...others] = await rig.findings();
  expect(finding).toMatchObject({
    event,
    title: `Run ${run.id} of ${workflowId} ${status}`,
    url: expect.stringContaining(run.id),
  });
  expect([finding.step?.name, others, rig.model.requests]).toEqual([step, [], []]);
});
