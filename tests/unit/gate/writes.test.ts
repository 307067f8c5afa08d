import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { call, read, together, write } from '../../support/scripted-model.ts';
import { sendJson } from '../../support/serve.ts';
import { sessionArea, startWorkerRig, tab } from '../../support/worker-rig.ts';

const { readChoices } = await import('../../../lib/store/reads.ts');
const { keepChoice } = await import('../../../lib/worker/cards.ts');
const [ops, rig] = await Promise.all([startOpsConsole(), startWorkerRig()]);
beforeEach(() => {
  ops.reset();
  return rig.open(ops.url, ops.cookie);
});
afterEach(() => vi.useRealTimers());
afterAll(() => Promise.all([ops.close(), rig.close()]));

const APPROVE = { kind: 'approve' };
const deleteJob = (id) => write(`DELETE /jobs/${id}`);
const patchJob = (body) => write('PATCH /jobs/j1', { body });
const previewOf = async (reply) => (await rig.play(reply)).item.preview;
const later = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);

describe('the confirmation protocol', () => {
  test('answers that arrive together send the write once', async () => {
    const turn = await rig.play(deleteJob('j1'));
    const reply = { cardId: turn.card.id, decisions: { [turn.item.callId]: APPROVE } };
    later(80);
    await Promise.all([turn.reply(reply), turn.reply(reply), turn.reply(reply)]);
    expect((await turn.rest()).result.receipt).toEqual({
      outcome: 'done',
      sentence: 'Delete a job: Nightly backup',
      staleScreen: false,
    });
    expect(ops.changes).toEqual(['DELETE /api/jobs/j1']);
  });

  test.each([
    ['90 seconds pass', () => later(91), /90 seconds/],
    ['the browser restarts', () => sessionArea.items.clear(), /restarted/],
    ['the target changes', () => Object.assign(ops.jobs.get('j1'), { state: 'ok' }), /changed after/],
  ])('a second card says why when %s', async (_, happen, reason) => {
    const turn = await rig.play(deleteJob('j1'));
    happen();
    expect((await turn.approve()).item.reason).toMatch(reason);
    expect(ops.changes).toEqual([]);
    await turn.approve();
    expect(ops.changes).toEqual(['DELETE /api/jobs/j1']);
  });

  test('a target that never stops changing can still be approved', async () => {
    const turn = await rig.play(deleteJob('j1'));
    for (const retries of [2, 3]) {
      ops.jobs.get('j1').retries = retries;
      await turn.approve();
    }
    expect(ops.changes).toHaveLength(1);
  });

  test('an edit gets a second card, and the edited call is the one that is sent', async () => {
    const turn = await (await rig.play(deleteJob('j1'))).edit({ operationId: 'DELETE /jobs/{id}', id: 'j2' });
    expect(turn.item).toMatchObject({ reason: expect.stringMatching(/edited/), preview: { target: 'Weekly report' } });
    await turn.approve();
    expect(ops.changes).toEqual(['DELETE /api/jobs/j2']);
  });

  test('an edit that fails its schema is refused, and the card can still be answered', async () => {
    const turn = await rig.play(patchJob({ retries: 2 }));
    await expect(turn.edit({ operationId: 'PATCH /jobs/j1', body: { retries: 'many' } })).rejects.toThrow(
      /^body\.retries/,
    );
    const mistyped = await turn.edit({ operationId: 'PATCH /jbos/j1' }).catch(({ message }) => message);
    expect([mistyped, mistyped.includes('list_operations')]).toEqual([expect.stringContaining('/jbos'), false]);
    expect(ops.changes).toEqual([]);
    await turn.approve();
    expect(ops.changes).toEqual(['PATCH /api/jobs/j1 {"retries":2}']);
  });

  test('Read only stops a card that is already open, and the write tool is no longer declared', async () => {
    const turn = await rig.play(deleteJob('j1'));
    await rig.open(ops.url, ops.cookie, { writeMode: 'read_only' });
    await turn.approve();
    expect(ops.changes).toEqual([]);
    expect(JSON.stringify(rig.model.requests.at(-1).tools)).not.toContain('call_write_operation');
  });

  test('several writes share a card, and only the ticked ones are sent, in order', async () => {
    const turn = await rig.play(together(deleteJob('j3'), deleteJob('j2'), deleteJob('j1')));
    const { steps, status } = await turn.answer([APPROVE, { kind: 'reject' }, APPROVE]);
    expect(ops.changes).toEqual(['DELETE /api/jobs/j3', 'DELETE /api/jobs/j1']);
    expect([status, ...steps.map(({ result }) => result.status).sort()]).toEqual([
      'finished',
      'done',
      'done',
      'rejected',
    ]);
  });

  test('a write that needs no asking does not overtake one that waits', async () => {
    await rig.open(ops.url, ops.cookie, { writeMode: 'write_without_asking' });
    const turn = await rig.play(together(deleteJob('j2'), patchJob({ retries: 5 })));
    expect([turn.card.items.length, ops.changes]).toEqual([1, []]);
    await turn.approve();
    expect(ops.changes).toEqual(['DELETE /api/jobs/j2', 'PATCH /api/jobs/j1 {"retries":5}']);
  });

  test('a write that meets a 401 is reported as not made, and the run waits for a sign-in', async () => {
    const turn = await rig.play(deleteJob('j1'));
    ops.intercept = ({ method }, response) => method === 'DELETE' && !sendJson(response, {}, 401);
    expect(await turn.approve()).toMatchObject({ status: 'paused', result: { status: 'failed' } });
  });
});

describe('a card with no profile', () => {
  test('names the target, shows only what changes, and holds the normalised request', async () => {
    const preview = await previewOf(write('patch /jobs/j1', { retries: '3', state: 'late' }));
    expect(preview).toMatchObject({ sentence: 'Update a job', verb: 'update', target: 'Nightly backup' });
    expect(preview.changes).toEqual([{ field: 'retries', before: '1', after: '3' }]);
    expect(preview.request).toContain(`PATCH ${ops.url}/api/jobs/j1\n\n{\n  "retries": 3`);
  });

  test('shows what a PUT leaves out', async () => {
    const { changes } = await previewOf(
      write('PUT /jobs/j1', { body: { id: 'j1', name: 'Nightly backup', state: 'late' } }),
    );
    expect(changes).toEqual([
      { field: 'retries', before: '1' },
      { field: 'labels.team', before: 'data' },
    ]);
  });

  test.each([
    [write('DELETE /jobs'), { count: 3, everything: true }],
    [write('DELETE /jobs?state=late'), { count: 2, everything: false, sample: ['Nightly backup', 'Weekly report'] }],
    [write('POST /jobs/bulk_delete', { body: { ids: [] } }), { count: 3, everything: true }],
    [write('POST /jobs/bulk_delete', { body: { ids: ['j2'] } }), { count: 1, everything: false }],
    [write('POST /jobs/j1/clear'), { count: 2, sample: ['extract', 'load'] }],
  ])('counts what a bulk call or its dry run touches (%#)', async (reply, matches) => {
    expect((await previewOf(reply)).matches).toMatchObject(matches);
    expect(ops.changes).toEqual([]);
  });

  test('lists the defaults that will apply', async () => {
    expect((await previewOf(write('POST /jobs/j1/backfill'))).defaults).toEqual([{ field: 'lanes', after: '4' }]);
  });

  test('has no sentence when the document gives none', async () => {
    expect((await previewOf(write('POST /jobs/j1/touch'))).sentence).toBeUndefined();
  });

  test('says so when the preview fails', async () => {
    ops.intercept = (_, response) => !sendJson(response, { detail: 'The index is down' }, 500);
    expect(await previewOf(deleteJob('j1'))).toMatchObject({
      problem: expect.stringMatching(/500: The index is down/),
      target: 'j1',
    });
  });

  test('is not needed for a dry run', async () => {
    const { result } = await rig.play(read('POST /jobs/j1/clear', { body: { dry_run: true } }));
    expect(result.output).toMatch(/extract[\s\S]*dry run/);
  });
});

describe('secrets', () => {
  test.each([[{ host: 'db' }], [{ host: 'db', pin: 'from-the-model' }]])(
    'what is typed reaches only the console',
    async (body) => {
      const turn = await rig.play(write('POST /sources', { body }));
      expect(turn.item.preview.secrets).toEqual([{ field: 'pin', required: true }]);
      const { events, result } = await turn.approve({ pin: 'typed-by-the-person', host: 'smuggled' });
      expect(ops.changes).toEqual(['POST /api/sources {"host":"db","pin":"typed-by-the-person"}']);
      expect(result.output).toContain('got db,[redacted]');
      expect(JSON.stringify([events, rig.model.requests])).not.toContain('typed-by-the-person');
    },
  );

  test('an optional secret that is left blank is left out', async () => {
    await (await rig.play(write('PATCH /sources/s1', { body: { host: 'new' } }))).approve({ pin: '' });
    expect(ops.changes).toEqual(['PATCH /api/sources/s1 {"host":"new"}']);
  });

  test('a secret that is typed into an edit is not stored', async () => {
    const turn = await rig.play(write('POST /sources', { body: { host: 'db' } }));
    const { events } = await turn.edit({
      operationId: 'POST /sources',
      body: { host: 'db', pin: 'typed-in-the-edit' },
    });
    expect(JSON.stringify(events)).not.toContain('typed-in-the-edit');
  });

  test('an unfinished edit is stored without its secret, and not at all while it is not JSON', async () => {
    const { events, item } = await rig.play(write('POST /sources', { body: { host: 'db' } }));
    const { conversationId } = events[0];
    const keep = (text, at) => keepChoice({ conversationId, name: `arguments:${item.callId}`, text, at });
    const text = JSON.stringify({ operationId: 'POST /sources', body: { host: 'replica', pin: 'typed-in-the-edit' } });
    await keep(text, 1);
    await expect(keep(text.slice(0, -1), 2)).rejects.toThrow('JSON');
    const [stored] = await readChoices(conversationId);
    expect(JSON.parse(stored.text).body).toEqual({ host: 'replica', pin: '[typed on the card]' });
  });

  test('half an edit is stored as it stands while nothing in it could be a secret', async () => {
    const { id, item } = await rig.play(patchJob({ retries: 2 }));
    const keep = (text, at) => keepChoice({ conversationId: id, name: `arguments:${item.callId}`, text, at });
    await keep('{"body": {"name": "Nigh', 1);
    await expect(keep('{"body": {"name": "db_password", "note": "", "value": "sesa', 2)).rejects.toThrow('JSON');
    expect(await readChoices(id)).toMatchObject([{ text: '{"body": {"name": "Nigh' }]);
  });
});

describe('receipts', () => {
  const patched = async (body) => (await rig.play(patchJob(body))).approve();

  test('Undo asks, restores the old values and works once', async () => {
    const { steps, undo } = await patched({ retries: 9, labels: { team: 'ops' } });
    const asking = await undo(steps[0].call.id);
    expect([asking.item.reason, ops.jobs.get('j1').retries]).toEqual([undefined, 9]);
    await asking.approve();
    expect(ops.jobs.get('j1')).toMatchObject({ retries: 1, labels: { team: 'data' } });
    await expect(undo(steps[0].call.id)).rejects.toThrow(/already/);
  });

  test('Undo warns if the thing has changed since, even where writes need no asking', async () => {
    await rig.open(ops.url, ops.cookie, { writeMode: 'write_without_asking' });
    const { steps, undo } = await rig.play(patchJob({ retries: 9 }));
    ops.jobs.get('j1').retries = 4;
    expect((await undo(steps[0].call.id)).item.reason).toMatch(/changed since/);
  });

  test.each([
    ['adds a key that a merge would keep', { labels: { team: 'data', tier: 'gold' } }],
    ['changes nothing', { retries: 1 }],
  ])('there is no Undo for a write that %s', async (_, body) => {
    expect((await patched(body)).result).toMatchObject({ status: 'done', receipt: { inverse: undefined } });
  });

  test('there is no Undo for a write that changed more than it named', async () => {
    const turn = await rig.play(patchJob({ retries: 9 }));
    ops.intercept = ({ method }) =>
      void (method === 'PATCH' && Object.assign(ops.jobs.get('j1'), { state: 'restarted' }));
    expect((await turn.approve()).result).toMatchObject({ status: 'done', receipt: { inverse: undefined } });
  });

  test.each([
    [false, 1],
    [true, 0],
  ])('with unsaved input %s, two writes refresh the screen %i times', async (unsaved, loads) => {
    Object.assign(tab, { unsaved, loadedAt: 0 });
    const { result } = await (await rig.play(together(deleteJob('j1'), deleteJob('j2')))).approve();
    expect([result.receipt.staleScreen, tab.loadedAt]).toEqual([unsaved, loads]);
  });
});

test('a card names a thing that has no field called name', async () => {
  for (const thing of [
    { pk: 7, hostname: 'web-7' },
    { Id: 7, Name: 'web-7' },
  ]) {
    ops.jobs.set('7', thing);
    expect((await previewOf(deleteJob(7))).target).toBe('web-7');
  }
});

test('an act on a collection that takes ids says everything when it is given none', async () => {
  const matchesOf = async (body) => (await previewOf(write('POST /jobs/restart', { body }))).matches;
  expect(await matchesOf({})).toMatchObject({ everything: true, count: 3 });
  expect(await matchesOf({ state: 'late' })).toMatchObject({ everything: false, count: 2 });
  expect(await matchesOf({ ids: ['j1'] })).toMatchObject({ everything: false, count: 1 });
});

test.each([
  { steps: [{ options: { Include_Secrets: true } }] },
  { 'options[sudo]': 'root' },
  { 'options.sudo': 'root' },
])('a forbidden parameter is refused however it is nested: %j', async (body) => {
  const { result, card } = await rig.play(write('POST /jobs/j1/run', { body }));
  expect([result.output, card, ops.changes]).toEqual([expect.stringContaining('is refused'), undefined, []]);
});

test('navigate asks before it leaves unsaved input, and only then', async () => {
  const go = (screen) => rig.play(call('navigate', { screen }));
  tab.links = [`${ops.url}/jobs`, `${ops.url}/sources`];
  expect((await go('/jobs')).status).toBe('finished');
  tab.unsaved = true;
  expect((await go('/jobs')).status).toBe('finished');
  const refused = await go('/sources');
  expect(refused.item).toMatchObject({ reason: expect.stringContaining('unsaved input'), preview: { verb: 'leave' } });
  await refused.reject();
  expect(tab.url).toBe(`${ops.url}/jobs`);
  expect((await (await go('/sources')).approve()).result.status).toBe('done');
  expect(tab.url).toBe(`${ops.url}/sources`);
});

test("with no summary a card takes the description's first sentence, unless other methods share it", async () => {
  expect((await previewOf(write('POST /jobs/j1/hold'))).sentence).toBe('Keeps a job from starting.');
  expect((await previewOf(write('DELETE /jobs/j1/owner'))).sentence).toBeUndefined();
});

test('a profile that names the target keeps the dry run on the card', async () => {
  const { importProfile } = await import('../../../lib/settings/profiles.ts');
  const reads = { target: { route: 'GET /jobs/{id}', path: { id: '{{path.id}}' } } };
  const profile = { formatVersion: 1, id: 'named', name: 'Named', document: { path: '/openapi.json', title: 'Named' } };
  await importProfile(JSON.stringify({ ...profile, operations: [{ match: 'POST /jobs/{id}/clear', reads }] }));
  await rig.open(ops.url, ops.cookie, { profileId: 'named' });
  expect((await previewOf(write('POST /jobs/j1/clear'))).matches.sample).toEqual(['extract', 'load']);
});
