import * as fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { saveSettings } from '../../support/integrations/rig.ts';
import { write } from '../../support/scripted-model.ts';
import { DAY, HOUR, MINUTE, startShiftRig } from '../../support/shift-rig.ts';

const { database } = await import('../../../lib/store/database.ts');

const ops = await startOpsConsole();
const rig = await startShiftRig(ops);
afterAll(() => Promise.all([ops.close(), rig.close()]));

/** Each is shortly before the clock changes there. */
const PLACES = [
  ['2026-03-08T06:20Z', 'America/New_York'],
  ['2026-11-01T05:20Z', 'America/New_York'],
  ['2026-10-25T00:20Z', 'Europe/Berlin'],
  ['2026-04-04T14:20Z', 'Australia/Lord_Howe'],
];
const DAILY = ['30 1 * * *', '30 2 * * *'];

const WATCHER = {
  kind: 'watcher',
  name: 'The report',
  read: { operationId: 'GET /jobs/{id}', parameters: { path: { id: 'j2' } } },
  until: "state == 'ok'",
  everySeconds: 60,
  // biome-ignore lint/suspicious/noThenProperty: it is text, and has the name of the tool's argument.
  then: 'Say what changed.',
};
const heal = () => Object.assign(ops.jobs.get('j2'), { state: 'ok' });

const happening = fc.record({
  /** The worker dies in place of this write, counted from when it next wakes. */
  killAt: fc.option(fc.nat(14), { freq: 4, nil: Infinity }),
  move: fc.constantFrom('next', 'next', 'next', MINUTE, HOUR, 3 * DAY, 400 * DAY, -2 * MINUTE, -HOUR, -DAY, -400 * DAY),
  also: fc.constantFrom('nothing', 'nothing', 'restart', 'fly'),
});
const story = fc.record({
  place: fc.constantFrom(...PLACES),
  cron: fc.constantFrom(...DAILY, '* * * * *', '30 * * * *'),
  writesAt: fc.nat(5),
  /** The happening before which what the watcher waits for comes about. */
  healsAt: fc.nat(4),
  happenings: fc.array(happening, { minLength: 3, maxLength: 5 }),
});

/** The time that each conversation was begun for, and the day that this was where the person then was. */
const claims = new Map();
database.duties.hook('updating', function () {
  this.onsuccess = ({ open }) => {
    if (!open || claims.has(open.conversationId)) return;
    claims.set(open.conversationId, { time: open.time, day: new Date(open.time).toDateString() });
  };
});

async function live({ killAt, move, also }, id) {
  rig.state.writesLeft = killAt;
  if (also === 'fly') vi.stubEnv('TZ', process.env.TZ === 'Asia/Tokyo' ? 'America/Los_Angeles' : 'Asia/Tokyo');
  const { nextAt } = await rig.duty(id);
  await rig.jump(move === 'next' ? Math.max(0, nextAt - Date.now()) : move);
  if (also === 'restart' || move < 0) await rig.restartBrowser();
  rig.state.writesLeft = Infinity;
}

test('over 100 seeded stories of kills and clocks, no time runs twice, nothing is lost and nothing is written', async () => {
  await saveSettings({ unattendedWrites: true });
  await rig.open(ops.url, ops.cookie, { writeMode: 'write_without_asking' });
  vi.spyOn(console, 'error').mockImplementation(() => {});
  const retry = write('PATCH /jobs/{id}', { parameters: { path: { id: 'j1' } }, body: { retries: 3 } });
  let runCount = 0;
  const holds = async ({ place, cron, writesAt, healsAt, happenings }) => {
    await rig.reset(...place);
    ops.reset();
    claims.clear();
    rig.model.play(() => (rig.model.requests.length > writesAt ? retry : 'All is well.'));
    const id = await rig.schedule(cron);
    const watcher = await rig.save({ ...WATCHER, expiresAt: Date.now() + 5 * DAY });
    for (const [index, one] of happenings.entries()) {
      if (index === healsAt) heal();
      const before = (await rig.runs(id)).length;
      await live(one, id);
      expect((await rig.runs(id)).length - before, 'runs made up at once').toBeLessThanOrEqual(1);
    }

    // Left alone, it finishes what it owes and comes to its next time.
    heal();
    await rig.jump(5 * MINUTE);
    const { nextAt } = await rig.duty(id);
    expect(nextAt - Date.now()).toBeGreaterThan(0);
    expect(nextAt - Date.now()).toBeLessThan(7 * DAY);
    const runs = await rig.runs(id);
    const begun = runs.map((run) => claims.get(run.id));
    const distinct = new Set(begun.map(({ time, day }) => (DAILY.includes(cron) ? day : time)));
    expect(distinct.size, 'times that ran').toBe(runs.length);
    if (runs.every(({ status }) => status === 'finished')) expect(runs, 'claims that ran').toHaveLength(claims.size);
    expect(runs.filter(({ status }) => status === 'waiting').length, 'runs at once').toBeLessThanOrEqual(1);
    const told = Object.fromEntries((await rig.findings()).map((finding) => [finding.id, finding.event]));
    expect(runs.map((run) => told[run.id])).toEqual(runs.map(({ status }) => status));
    // A watcher either fires and runs its prompt once, or says that it has expired.
    expect(['finished', 'stopped'], 'what the watcher told').toContain(told[watcher]);
    expect(await rig.runs(watcher), "runs of the watcher's prompt").toHaveLength(told[watcher] === 'finished' ? 1 : 0);
    expect(ops.changes).toEqual([]);
    runCount += runs.length;
  };
  await fc.assert(fc.asyncProperty(story, holds), { seed: 18, numRuns: 100, endOnFailure: true });
  expect(rig.state.kills).toBeGreaterThan(100);
  expect(runCount).toBeGreaterThan(150);
}, 240_000);
