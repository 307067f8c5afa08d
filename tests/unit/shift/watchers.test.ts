import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { startFleet } from '../../support/fleet-console.ts';
import { saveSettings } from '../../support/integrations/rig.ts';
import { call, write } from '../../support/scripted-model.ts';
import { DAY, HOUR, MINUTE, startShiftRig } from '../../support/shift-rig.ts';

const { database } = await import('../../../lib/store/database.ts');
const { tick } = await import('../../../lib/worker/shift/clock.ts');
const { watchUntilEnded } = await import('../../../lib/worker/shift/watchers.ts');

const fleet = await startFleet();
const rig = await startShiftRig(Object.assign(fleet, { cookie: '' }));
afterAll(() => Promise.all([fleet.close(), rig.close()]));

const SECOND = 1000;
const ofJob = (id) => ({ operationId: 'GET /jobs/{id}', parameters: { path: { id } } });
const asked = { ...ofJob('j1'), until: "state == 'done'", everySeconds: 30 };
const propose = (more) => rig.play(call('watch', { ...asked, ...more }));
const titles = async () => (await rig.findings()).map(({ title }) => title);
const looks = (path = '/jobs/j1') => fleet.received.filter(({ url }) => url === path).length;
const setJob = (fields, id = 'j1') => Object.assign(fleet.jobs.get(id), fields);
// biome-ignore lint/suspicious/noThenProperty: it is the tool's argument.
const andThen = (prompt) => ({ then: prompt });

async function watch(more) {
  const turn = await (await propose(more)).approve();
  rig.model.play('Here is why.');
  await rig.settle(tick());
  fleet.received.length = 0;
  return turn;
}

describe('making a watcher', () => {
  test.each(['write_without_asking', 'read_only'])(
    'under %s its card shows the read, the condition and the whole prompt, and a no leaves nothing',
    async (writeMode) => {
      await rig.open(fleet.url, '', { writeMode });
      const prompt = `${'Look closely. '.repeat(200)}Then say so.`;
      const turn = await propose(andThen(prompt));
      expect(turn.item.preview).toMatchObject({
        sentence: expect.stringMatching(/every 30 seconds.*j1: state == 'done'/),
        changes: [{ after: 'GET /jobs/{id}\nid: j1' }, { after: asked.until }, { after: prompt }],
        warnings: [],
      });
      await turn.reject();
      expect(await database.duties.count()).toBe(0);
    },
  );

  test.each([
    ['a write', { operationId: 'POST /jobs/{id}/cancel' }, /Only a read can be watched/],
    ['a condition that does not parse', { until: 'state ==' }, /not JMESPath/],
    ['a value in double quotes', { until: 'state == "done"' }, /write 'done'/],
    ['a field that goes by another name', { until: "status == 'done'" }, /It has state/],
    ['a thing that does not exist', ofJob('j9'), /HTTP 404/],
    ['too short a period', { everySeconds: 5 }, /everySeconds.*at least 30/],
  ])('%s is refused with the cause, and gets no card', async (_name, more, cause) => {
    const { card, result } = await propose(more);
    expect([card, result.status, result.output]).toEqual([undefined, 'failed', expect.stringMatching(cause)]);
    expect(fleet.received.filter(({ method }) => method === 'POST')).toEqual([]);
  });

  test('a field that the response lacks is flagged on the card, to the model and when it expires', async () => {
    const turn = await propose({ until: 'finished_at' });
    expect(turn.item.preview.warnings).toEqual([expect.stringContaining('no "finished_at"')]);
    expect((await turn.approve()).result.output).toContain('no "finished_at"');
    await rig.settle(tick());
    await rig.jump(DAY);
    expect(await rig.findings()).toMatchObject([{ detail: expect.stringContaining('no "finished_at"') }]);
  });

  test('a list with further pages is flagged', async () => {
    fleet.reset(60);
    const turn = await propose({ operationId: 'GET /jobs', parameters: {}, until: "jobs[?state == 'done']" });
    expect(turn.item.preview.warnings).toEqual([expect.stringContaining('one page')]);
  });

  test('a condition that holds already says so, and tells at once', async () => {
    const turn = await propose({ until: "state == 'running'" });
    expect(turn.item.preview.warnings).toEqual([expect.stringContaining('holds already')]);
    expect((await turn.approve()).result.output).toContain('holds already');
    await rig.settle(tick());
    expect(await titles()).toEqual(["j1: state == 'running' now holds"]);
  });

  test('one that comes to hold while its card waits needs no second card', async () => {
    const turn = await propose();
    setJob({ state: 'done' });
    expect((await turn.approve()).status).toBe('finished');
  });

  test('the cap and the switch refuse it', async () => {
    await saveSettings({ watcherLimit: 1 });
    await watch();
    expect((await propose()).result.output).toMatch(/no more watchers/);
    await saveSettings({ watchers: false });
    expect((await rig.declared()).map((tool) => tool.function.name)).not.toContain('watch');
  });

  test('a form or a file cannot save a write or a wrong condition either', async () => {
    const draft = { kind: 'watcher', name: 'Job', until: 'paused', everySeconds: 30, expiresAt: Date.now() + HOUR };
    const cancel = { ...ofJob('j1'), operationId: 'POST /jobs/{id}/cancel' };
    await expect(rig.save({ ...draft, read: cancel })).rejects.toThrow(/changes something/);
    await expect(rig.save({ ...draft, read: ofJob('j1'), until: 'paused == true' })).rejects.toThrow(/`true`/);
    expect(fleet.jobs.get('j1').state).toBe('running');
  });
});

describe('a watcher', () => {
  test('it looks once a period with no model call, tells once, and then stops', async () => {
    await watch();
    await rig.pass(5 * MINUTE);
    expect([looks(), await titles()]).toEqual([10, []]);
    setJob({ state: 'done' });
    await rig.pass(5 * MINUTE);
    expect([looks(), await titles()]).toEqual([11, ["j1: state == 'done' now holds"]]);
    expect([rig.model.requests, await database.duties.count()]).toEqual([[], 0]);
  });

  test('those on one read share a request, whenever each was made, and each keeps its own condition', async () => {
    for (const retries of [2, 3, 4]) {
      await watch({ until: `retries == \`${retries}\``, everySeconds: 15 * retries });
      await rig.pass(7 * SECOND);
    }
    await watch(ofJob('j2'));
    await rig.pass(5 * MINUTE);
    expect([looks(), looks('/jobs/j2')]).toEqual([10, 10]);
    setJob({ retries: 3 });
    await rig.pass(MINUTE);
    expect(await titles()).toEqual(['j1: retries == `3` now holds']);
  });

  test('the condition sees redacted data, so it cannot guess at a secret', async () => {
    await watch({ until: "starts_with(password || '', 'hunter')" });
    await watch({ until: "contains(password || '', 'redacted')" });
    setJob({ password: 'hunter2-hunter2' });
    await rig.pass(MINUTE);
    expect(await titles()).toEqual([expect.stringContaining("'redacted'")]);
  });

  test('a person who is named by a stand-in is still matched', async () => {
    await saveSettings({ maskPeople: true });
    setJob({ owner: 'ana@example.com' }, 'j2');
    const standIn = ({ result }) => /person-\w+@[\w.]+\w/.exec(result)[0];
    const watching = (turn) => call('watch', { ...asked, until: `owner == '${standIn(turn)}'` });
    await (await rig.play(call('call_read_operation', ofJob('j2')), watching)).approve();
    await rig.settle(tick());
    setJob({ owner: 'ana@example.com' });
    await rig.pass(MINUTE);
    expect(await titles()).toEqual([expect.stringContaining('now holds')]);
  });

  test('a stored read that is no longer a read is never sent', async () => {
    await watch();
    await database.duties.toCollection().modify((duty) => {
      duty.read.operationId = 'DELETE /jobs/{id}';
    });
    await rig.pass(5 * MINUTE);
    expect([looks(), await titles()]).toEqual([0, [expect.stringMatching(/^Unable to look/)]]);
  });

  test('it backs off while the console fails, says so once for all, and carries on afterwards', async () => {
    await watch();
    await watch(ofJob('j2'));
    fleet.failsReads = true;
    await rig.pass(MINUTE);
    expect(await titles()).toEqual([]);
    await rig.pass(59 * MINUTE);
    expect(looks()).toBe(8);
    expect(await rig.findings()).toMatchObject([
      { title: expect.stringMatching(/^Unable to look/), count: 2, detail: expect.stringContaining('HTTP 500') },
    ]);
    fleet.failsReads = false;
    await rig.pass(15 * MINUTE);
    fleet.received.length = 0;
    await rig.pass(5 * MINUTE);
    expect(looks()).toBe(10);
  });

  test('it expires and says so, without its prompt, but first looks once more after a long sleep', async () => {
    await watch(andThen('Why?'));
    await watch(ofJob('j2'));
    setJob({ state: 'done' }, 'j2');
    await rig.jump(2 * DAY);
    expect((await titles()).sort()).toEqual(["Stopped watching j1: state == 'done'", "j2: state == 'done' now holds"]);
    expect([rig.model.requests, await database.duties.count()]).toEqual([[], 0]);
  });

  test('one that is paused, or deleted during a look, tells nothing', async () => {
    await watch();
    await watch({ until: "state != 'running'" });
    const [paused, deleted] = await database.duties.toCollection().primaryKeys();
    await rig.act({ kind: 'pause', id: paused });
    setJob({ state: 'done' });
    fleet.intercept = ({ url }) => url === '/jobs/j1' && void database.duties.delete(deleted);
    await rig.pass(2 * MINUTE);
    expect([looks(), await titles()]).toEqual([1, []]);
  });
});

describe('its prompt', () => {
  const prompted = () =>
    database.events.filter(({ type, text }) => type === 'message' && text.startsWith('Why?')).count();

  test('it runs in a conversation of its own, where a write waits as a card', async () => {
    await rig.open(fleet.url, '', { writeMode: 'write_without_asking' });
    await watch(andThen('Why?'));
    rig.model.play(write('PATCH /jobs/{id}', { parameters: { path: { id: 'j1' } }, body: { retries: 9 } }));
    setJob({ state: 'done' });
    await rig.pass(5 * MINUTE);
    expect(rig.model.requests.map(({ messages }) => messages.at(-1).content)).toEqual([
      expect.stringMatching(/Why\?.*j1/s),
    ]);
    expect([fleet.jobs.get('j1').retries, await database.duties.count()]).toEqual([1, 0]);
    expect((await rig.findings()).map(({ event }) => event).sort()).toEqual(['finished', 'waiting']);
  });

  test('it runs exactly once, and the person is told, at whichever write the worker dies', async () => {
    let writes = 0;
    for (let kills = -1; rig.state.kills > kills; writes++) {
      kills = rig.state.kills;
      await rig.reset();
      setJob({ state: 'running' });
      await watch(andThen('Why?'));
      setJob({ state: 'done' });
      rig.state.writesLeft = writes;
      await rig.pass(3 * MINUTE);
      const told = (await titles()).filter((title) => title.endsWith('now holds'));
      expect([writes, await prompted(), told.length, await database.duties.count()]).toEqual([writes, 1, 1, 0]);
    }
    rig.state.writesLeft = Infinity;
    expect(writes).toBeGreaterThan(5);
  });
});

describe('a write that is under way', () => {
  let turn;
  const press = () => rig.settle(watchUntilEnded(turn.events[0].run.owner, turn.id, turn.steps[0].call.id).then(tick));
  beforeEach(async () => {
    Object.assign(fleet, { ignores: () => true, answer: [202, {}] });
    turn = await (
      await rig.play(write('POST /jobs/{id}/cancel', { parameters: ofJob('j1').parameters }), 'Sent.')
    ).approve();
    rig.model.play('Not asked.');
  });

  test('one press reports its end with no model call, and a second press adds nothing', async () => {
    expect(turn.result.receipt.outcome).toBe('under_way');
    await press();
    await press();
    fleet.received.length = 0;
    await rig.pass(2 * MINUTE);
    expect([looks(), await titles()]).toEqual([4, []]);
    setJob({ state: 'cancelled' });
    await rig.pass(2 * MINUTE);
    expect([await titles(), rig.model.requests]).toEqual([[expect.stringMatching(/^Done: /)], []]);
  });

  test('an imported receipt makes no watcher', async () => {
    await database.conversations.update(turn.id, { imported: true });
    await expect(press()).rejects.toThrow(/nothing here/);
  });
});
