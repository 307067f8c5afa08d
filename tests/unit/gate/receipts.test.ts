import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { startWriter } from '../../consoles/writer.ts';
import { startFleet } from '../../support/fleet-console.ts';
import { read, write } from '../../support/scripted-model.ts';

const { readEvents } = await import('../../../lib/store/reads.ts');
const { importProfile } = await import('../../../lib/settings/profiles.ts');

const fleet = await startFleet();
const writer = await startWriter(fleet.url);
beforeEach(() => {
  fleet.reset();
  return writer.rig.open(fleet.url, '');
});
afterAll(() => Promise.all([fleet.close(), writer.close()]));

const path = { id: 'j1' };
const patch = (body, rest) => writer.write('PATCH /jobs/{id}', { path, body, ...rest });
const said = ({ receipt }) => [receipt.outcome, receipt.detail].filter(Boolean).join(': ');
const paused = () => [...fleet.jobs.values()].filter((job) => job.paused).map(({ id }) => id);

describe('one write with no profile', () => {
  const WRITES = [
    ['PATCH /jobs/{id}', { path, body: { retries: 5 } }, 'retries is still 1, not 5.'],
    ['PATCH /jobs/{id}', { path, body: { name: 'JOB 1' } }, 'name is still Job 1, not JOB 1.'],
    ['DELETE /jobs/{id}', { path }, 'It is still there, running, not paused.'],
    ['POST /jobs/{id}/pause', { path }, 'It is still running, not paused.'],
    ['POST /jobs/{id}/cancel', { path }, 'It is still running, not paused.'],
    ['POST /jobs', { body: { name: 'New' } }, 'The console does not have it.'],
  ];

  test.each(WRITES)('%s is done after one more request, which Undo shares', async (route, call) => {
    const done = await writer.write(route, call);
    expect([said(done), done.readBacks.length]).toEqual(['done', 1]);
    expect(done.output).toMatch(/^Receipt: Done: /);
  });

  test.each(WRITES)('%s is unchanged when the console ignores it, for the model too', async (route, call, detail) => {
    fleet.ignores = () => true;
    const ignored = await writer.write(route, call);
    expect([said(ignored), ignored.receipt.inverse]).toEqual([`unchanged: ${detail}`, undefined]);
    expect(writer.rig.model.requests.at(-1).messages.at(-1).content).toContain(`Receipt: Unchanged: `);
    expect(ignored.output).toContain(detail);
  });

  test.each([
    [409, { detail: 'It is locked' }, 'refused: HTTP 409: It is locked'],
    [500, { detail: 'Oops' }, 'failed: HTTP 500: Oops'],
    [504, {}, 'unknown'],
  ])('HTTP %i is not read back', async (status, body, expected) => {
    Object.assign(fleet, { ignores: () => true, answer: [status, body] });
    const written = await patch({ retries: 5 });
    expect([said(written), fleet.received.at(-1).method]).toEqual([expected, 'PATCH']);
  });

  test('a 200 that says no is refused, unless the change is there', async () => {
    fleet.answer = [200, { ok: false, error: 'Over quota' }];
    expect(said(await patch({ retries: 5 }))).toBe('done');
    fleet.ignores = () => true;
    expect(said(await patch({ retries: 6 }))).toBe('refused: Over quota');
  });

  test.each([
    [{ name: ' Nightly ' }, { name: 'nightly' }, 'done'],
    [{ tags: ['b', 'a'] }, { tags: [{ name: 'a' }, { name: 'b' }] }, 'done'],
    [{ due: '2026-03-01T10:00:00+01:00' }, { due: '2026-03-01T09:00:00.000Z' }, 'done'],
    [{ retries: 50 }, { retries: 10 }, 'partly: retries is now 10, not 50.'],
    [{ retries: 5, name: 'New' }, { retries: 5 }, 'partly: name is still Job 1, not New.'],
    [{ retries: 1 }, {}, 'done: It was already so.'],
  ])('asking for %j and getting %j is %s', async (body, stored, expected) => {
    fleet.stores = () => stored;
    expect(said(await patch(body))).toBe(expected);
  });

  test('a new order that the console does not keep is not called done', async () => {
    Object.assign(fleet.jobs.get('j1'), { tags: ['a', 'b'] });
    fleet.ignores = () => true;
    expect(said(await patch({ tags: ['b', 'a'] }))).toBe('sent: The console kept its own order: tags.');
  });

  test("a tenant's header goes with the read-back and the Undo", async () => {
    const parameters = { path, header: { 'X-Tenant': 'north' } };
    const asking = await writer.rig.play(write('PATCH /jobs/{id}', { parameters, body: { retries: 5 } }));
    const { undo, steps } = await asking.approve();
    await (await undo(steps[0].call.id)).approve();
    const tenants = fleet.received.filter(({ url }) => url === '/jobs/j1').map(({ headers }) => headers['x-tenant']);
    expect([fleet.jobs.get('j1').retries, ...new Set(tenants)]).toEqual([1, 'north']);
  });

  test('an address that is masked for the model is compared all the same', async () => {
    const written = await patch({ name: 'ada@example.org' });
    expect([said(written), fleet.jobs.get('j1').name]).toEqual(['done', 'ada@example.org']);
    expect(JSON.stringify(writer.rig.model.requests.at(-1))).not.toContain('ada@example.org');
  });

  test('a secret is not claimed to be there, and is not stored on the way', async () => {
    const secrets = { password: 'typed-on-the-card-1' };
    const unseen = 'Not compared, since it cannot be read: password.';
    expect(said(await patch({ password: 'x' }, { secrets }))).toBe(`sent: ${unseen}`);
    expect(said(await patch({ password: 'x', retries: 7 }, { secrets }))).toBe(`done: ${unseen}`);
    const { events } = await (await writer.rig.play(write('PATCH /jobs/j1', { body: { password: 'x' } }))).approve(
      secrets,
    );
    expect(JSON.stringify(events)).not.toContain(secrets.password);
  });

  test('a created thing is found by its Location', async () => {
    fleet.answer = [201, {}, { location: '/jobs/new' }];
    const created = await writer.write('POST /jobs', { body: { name: 'New' } });
    expect([said(created), created.readBacks]).toEqual(['done', ['GET /jobs/new']]);
  });

  test('a write that leaves no state to tell it by is sent, at no cost', async () => {
    const sent = await writer.write('POST /jobs/{id}/notes', { path, body: { name: 'A note' } });
    expect([sent.receipt.outcome, sent.readBacks]).toEqual(['sent', []]);
  });

  test('a read-back that fails leaves the write sent', async () => {
    fleet.afterWrite = () => Object.assign(fleet, { failsReads: true });
    expect(said(await patch({ retries: 5 }))).toMatch(/^sent: .*could not be read back.*500/);
  });

  test('a change that takes time is followed briefly', async () => {
    fleet.stores = () => ({ state: 'cancelling' });
    const going = await writer.write('POST /jobs/{id}/cancel', { path });
    expect([said(going), going.readBacks.length]).toEqual(['under_way: It is now cancelling, not paused.', 4]);

    Object.assign(fleet, { ignores: () => true, answer: [202, {}] });
    fleet.afterRead = (job) => fleet.received.at(-2).method === 'PATCH' && Object.assign(job, { retries: 5 });
    const arrived = await patch({ retries: 5 });
    expect([said(arrived), arrived.readBacks.length]).toEqual(['done', 2]);
  });

  test.each([
    ['shows the change', { id: 'j1', retries: 5 }, 'unchanged'],
    ['says that it is queued', { status: 'QUEUED' }, 'under_way'],
  ])('a 200 that %s is followed until a read shows it', async (_, answer, otherwise) => {
    Object.assign(fleet, { ignores: () => true, answer: [200, answer] });
    expect((await patch({ retries: 5 })).receipt.outcome).toBe(otherwise);
    fleet.afterRead = (job) => fleet.received.at(-2).method === 'PATCH' && Object.assign(job, { retries: 5 });
    const arrived = await patch({ retries: 5 });
    expect([said(arrived), arrived.readBacks.length]).toEqual(['done', 2]);
  });

  test('a 200 with the thing as it was costs one request, even if that is pending', async () => {
    const job = Object.assign(fleet.jobs.get('j1'), { state: 'pending' });
    Object.assign(fleet, { ignores: () => true, answer: [200, job] });
    const ignored = await patch({ retries: 5 });
    expect([ignored.receipt.outcome, ignored.readBacks.length]).toEqual(['unchanged', 1]);
  });
});

describe('a bulk write with no profile', () => {
  const pauseAll = () => writer.write('PATCH /jobs', { query: { team: 'data' }, body: { paused: true } });

  test('counts every page, and reads each back once', async () => {
    fleet.reset(120);
    const written = await pauseAll();
    expect(written.card.matches).toMatchObject({ count: 120, everything: false });
    expect([said(written), written.readBacks.length]).toEqual(['done: 120 of 120 changed.', 3]);
  });

  test('says before and after that it checks only so many', async () => {
    fleet.reset(2100);
    const { card, receipt } = await pauseAll();
    expect([card.matches.count, card.consequences]).toEqual([
      2100,
      ['Only 2,000 of them will be checked afterwards, and there is no Undo.'],
    ]);
    expect([said({ receipt }), receipt.inverse]).toEqual([
      'sent: At least 2,000 of 2,100 changed.\n100 could not be read back.',
      undefined,
    ]);
  });

  test('keeps the state from before for a restart, however large, and only until the receipt', async () => {
    for (const job of fleet.jobs.values()) job.notes = 'A long note. '.repeat(10_000);
    const asking = await writer.rig.play(write('PATCH /jobs?team=data', { body: { paused: true } }));
    const storedRows = async () => {
      const { write } = (await readEvents(asking.id)).find(({ type }) => type === 'write_accepted');
      return write.evidence?.baseline.listed.items.length;
    };
    let meanwhile;
    fleet.afterWrite = () => {
      fleet.afterRead = () => {
        meanwhile ??= storedRows();
      };
    };
    const { result } = await asking.approve();
    expect([await meanwhile, result.receipt.outcome, await storedRows()]).toEqual([3, 'done', undefined]);
  });

  test('names what did not take', async () => {
    fleet.ignores = ({ id }) => id === 'j3';
    expect(said(await pauseAll())).toBe('partly: 2 of 3 changed.\nNot changed: Job 3 (paused false).');
    expect(said(await pauseAll())).toMatch(/^unchanged: 0 of 3 changed/);
  });

  test('shows names and states for ids, and sees which were deleted', async () => {
    fleet.ignores = ({ id }) => id === 'j2';
    const written = await writer.write('POST /jobs/bulk_delete', { body: { ids: ['j1', 'j2'] } });
    expect(written.card.matches).toMatchObject({
      sample: ['Job 1', 'Job 2'],
      states: ['running, not paused', 'running, not paused'],
    });
    expect([said(written), written.readBacks.length]).toEqual(['partly: 1 of 2 deleted.\nNot deleted: Job 2.', 1]);
  });

  test("Undo restores each one's own state, and the model is told the same", async () => {
    fleet.jobs.get('j2').paused = true;
    const written = await pauseAll();
    expect(written.card.matches.states).toEqual(['paused false', 'paused true', 'paused false']);
    expect(written.output).toContain('j1 "Job 1", j3 "Job 3" (paused false)');
    expect((await written.undo()).receipts.map(({ outcome }) => outcome)).toEqual(['done', 'done']);
    expect(paused()).toEqual(['j2']);
    await expect(written.undo()).rejects.toThrow(/already/);
  });

  test('an Undo that only partly took can be finished', async () => {
    const written = await pauseAll();
    fleet.ignores = ({ id }) => id === 'j3';
    await written.undo();
    fleet.ignores = () => false;
    expect([(await written.undo()).items.length, paused()]).toEqual([1, []]);
  });

  test('an Undo of more calls than a card holds goes on to the end', async () => {
    fleet.reset(45);
    expect([(await (await pauseAll()).undo()).receipts.length, paused()]).toEqual([45, []]);
  });
});

describe("a profile's rules", async () => {
  const target = { route: 'GET /jobs/{id}', path: { id: '{{path.id}}' } };
  const listed = (ids) => ({ route: 'GET /jobs', query: { ids } });
  const operations = [
    {
      match: 'POST /jobs/{id}/cancel',
      reads: { target },
      consequences: [{ text: 'Its tasks stop too.' }],
      refusal: { if: "result.status == 'ABORT'", reason: '{{result.reason}}' },
      readBack: {
        done: "after.state == 'cancelled'",
        failed: "after.state == 'stuck'",
        state: 'It is {{after.state}}.',
      },
    },
    {
      match: 'POST /jobs/mark',
      access: 'confirm',
      items: {
        noun: 'jobs',
        list: listed('{{body.ids}}'),
        limit: 'body.limit',
        id: 'item.id',
        state: '{{item.state}}',
        participle: 'marked',
        reread: listed('{{ids}}'),
        idsPerRead: 50,
        done: 'after.state == body.state',
        answers: {
          list: 'result.results',
          id: 'answer.id',
          refusal: { if: 'answer.aborted', reason: '{{answer.aborted}}' },
        },
        undo: {
          batch: 50,
          call: { route: 'POST /jobs/mark', body: { ids: '{{items[].id}}', state: '{{item.state}}' } },
        },
      },
    },
  ];
  const document = { path: '/openapi.json', title: 'Ruled fleet' };
  await importProfile(JSON.stringify({ formatVersion: 1, id: 'fleet', name: 'Fleet', document, operations }));
  beforeEach(() => writer.rig.open(fleet.url, '', { profileId: 'fleet' }));
  const cancel = () => writer.write('POST /jobs/{id}/cancel', { path });
  const mark = (rest) =>
    writer.write('POST /jobs/mark', { body: { ids: ['j1', 'j2', 'j3'], state: 'queued', ...rest } });

  test('recognise a refusal inside a 200', async () => {
    Object.assign(fleet, { ignores: () => true, answer: [200, { status: 'ABORT', reason: 'It has ended.' }] });
    const refused = await cancel();
    expect([said(refused), refused.readBacks]).toEqual(['refused: It has ended.', []]);
    expect(refused.output).not.toContain('Its tasks stop too.');
  });

  test("give the model the card's consequences", async () => {
    expect((await cancel()).output).toContain('Its tasks stop too.');
  });

  test('tell a change that failed on its way', async () => {
    fleet.stores = () => ({ state: 'stuck' });
    expect(said(await cancel())).toBe('failed: It is stuck.');
  });

  test('give the reason for each item that was refused', async () => {
    fleet.ignores = ({ id }) => id === 'j3';
    const written = await mark();
    expect([said(written), written.readBacks.length]).toEqual(['partly: 2 of 3 marked.\nRefused: Job 3 (Locked).', 1]);
    fleet.ignores = () => true;
    expect((await mark({ state: 'failed' })).receipt.outcome).toBe('refused');
  });

  test('count only as many as one call takes', async () => {
    const written = await mark({ limit: 2 });
    expect([written.card.matches.count, said(written)]).toEqual([2, 'done: 2 of 2 marked.']);
  });

  test('undo in one call for each earlier state', async () => {
    fleet.jobs.get('j2').state = 'failed';
    expect((await (await mark()).undo()).items).toHaveLength(2);
    expect([...fleet.jobs.values()].map(({ state }) => state)).toEqual(['running', 'failed', 'running']);
  });
});

test("the first card after an upgrade goes by the new version's rule", async ({ onTestFinished }) => {
  const match = 'POST /jobs/{id}/pause';
  const operations = [
    { match, versions: { below: '2' }, access: 'write', routine: true, sentence: 'Pause it.' },
    { match, versions: { from: '2' }, access: 'confirm', sentence: 'Pause it and all below it.' },
  ];
  const document = { path: '/openapi.json', title: 'Growing fleet' };
  await importProfile(JSON.stringify({ formatVersion: 1, id: 'growing', name: 'Fleet', document, operations }));
  await writer.rig.open(fleet.url, '', { profileId: 'growing' });
  expect((await writer.write(match, { path })).card).toBeUndefined();

  fleet.version = '2';
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 6 * 60_000);
  onTestFinished(() => clock.mockRestore());
  expect((await writer.write(match, { path })).card?.sentence).toBe('Pause it and all below it.');
});

describe('a console that goes down during a read', () => {
  const readJob = () => writer.rig.play(read('GET /jobs/j1'), 'All is well.');

  test.each([
    ['drops the connection', (response) => response.destroy()],
    ['is only a gateway', (response) => response.writeHead(502).end()],
  ])('ends the run with its name when it %s', async (_, breakDown) => {
    fleet.intercept = ({ url }, response) => {
      if (url !== '/jobs/j1') return false;
      fleet.intercept = (_request, next) => breakDown(next);
      return breakDown(response);
    };
    const { status, events, result } = await readJob();
    expect([status, result.status]).toEqual(['failed', 'failed']);
    expect(events.at(-1).problem.message).toMatch(/^Fleet stopped answering\./);
  });

  test('is told from one operation that is broken', async () => {
    fleet.intercept = ({ url }, response) => url === '/jobs/j1' && response.writeHead(502).end();
    expect((await readJob()).status).toBe('finished');
  });
});
