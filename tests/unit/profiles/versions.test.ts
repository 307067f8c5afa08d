import { describe, expect, test } from 'vitest';
import { attach, fakePage, serveRoutes } from '../../support/console-site.ts';

const { consoleConnection } = await import('../../../lib/connections/console/connection.ts');
const { prepareCall } = await import('../../../lib/connections/console/calls/prepare-call.ts');
const { locate } = await import('../../../lib/connections/console/pointer.ts');
const { uncoveredWrites } = await import('../../../lib/connections/console/coverage.ts');
const { parseProfile } = await import('../../../lib/profiles/parse-profile.ts');
const { holdsAt, profileAt } = await import('../../../lib/profiles/versions.ts');
const { importProfile } = await import('../../../lib/settings/profiles.ts');

const head = { formatVersion: 1, id: 'queue', name: 'Queue', document: { path: '/openapi.json', title: 'Queue' } };
const parse = (rest) => parseProfile(JSON.stringify({ ...head, ...rest }));
const parameters = [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }];
const taking = (...names) => ({
  requestBody: {
    content: { 'application/json': { schema: { properties: Object.fromEntries(names.map((name) => [name, {}])) } } },
  },
});
const paths = {
  '/jobs/{id}': {
    parameters,
    get: {},
    patch: taking('paused', 'mode', 'force', 'forceUpdate', 'on_conflict', 'enforce', 'team', 'pin', 'raw'),
    delete: {},
  },
  '/jobs/{id}/scale': { parameters, post: taking('replicas', 'drain') },
  '/jobs/clear': { post: taking('dry_run', 'ids') },
  '/jobs/peek': { post: {} },
  '/report': { get: {} },
  '/rebuild-hint': { get: {} },
};

async function queueAt(version, profile) {
  await importProfile(JSON.stringify({ ...head, ...profile }));
  const site = await serveRoutes({
    '/openapi.json': { openapi: '3.1.0', info: { title: 'Queue', version }, paths },
    '/jobs/j1': { name: 'Backup', paused: false, mode: 'on', replicas: 3, locked: true },
  });
  const page = fakePage(`${site.url}/teams/red`);
  const session = await (await attach(page)).open();
  const place = await locate(session, page, { person: 'local' });
  const reach = { session, project: place.project };
  const connection = consoleConnection(reach, page);
  return {
    session,
    place,
    access: Object.fromEntries(session.catalog.operations.map(({ route, access }) => [route, access])),
    async card(operationId, body) {
      const { effect } = prepareCall(reach, 'write', { operationId, body });
      if (effect.access === 'read') return { ruling: { access: 'read' } };
      return connection.preview(effect, (read) => connection.send(read, AbortSignal.timeout(5000)));
    },
  };
}

const pausing = {
  match: 'PATCH /jobs/{id}',
  access: 'write',
  routine: true,
  sentence: 'Unpause {{target.name}}.',
  when: [{ if: 'body.paused', sentence: 'Pause {{target.name}}.' }],
};

test.each([
  ['1.9.3', false],
  ['1.10', true],
  ['v1.10.0rc1', true],
  ['1.99.7', true],
  ['2', false],
  ['2.0.0+dev', false],
  ['main', false],
])('from 1.10 and below 2 holds for %s: %s', (version, holds) => {
  expect(holdsAt({ versions: { from: '1.10', below: '2.0' } }, version)).toBe(holds);
});

test('rules, screens, their operations and runs follow the version, and an unreadable one counts as the newest', () => {
  const [old, current] = [{ below: '2' }, { from: '2' }];
  const call = { route: 'GET /report' };
  const operations = [{ route: 'GET /report', use: 'new', versions: current }];
  const profile = parse({
    screens: [
      { id: 'job', title: 'Job', path: '/jobs/:number', example: '/jobs/1', versions: old, operations },
      { id: 'job', title: 'Job', path: '/jobs/:id', example: '/jobs/1', versions: current, operations },
    ],
    runs: {
      ...{ name: 'name', ids: { id: 'id' }, failed: call, one: call, log: call, lastGood: call },
      rerun: { batch: 50, call },
      byVersion: [{ versions: old, rerun: { call } }],
    },
    operations: [{ match: 'GET /report', access: 'hidden', versions: old }],
  });
  const seenAt = (version) => {
    const { screens, runs, operations: rules } = profileAt(profile, version);
    const access = rules.map((rule) => rule.access ?? rule.atLeast);
    return [screens.map(({ path, operations }) => `${path} ${operations.length}`), runs.rerun.batch, access];
  };
  expect(seenAt('1.5')).toEqual([['/jobs/:number 0'], 1, ['hidden']]);
  expect(seenAt('2.1')).toEqual([['/jobs/:id 1'], 50, []]);
  expect(seenAt('main')).toEqual([['/jobs/:id 1'], 50, ['hidden']]);
});

test('screens that share an id on some version, and a range that holds nothing, are refused', () => {
  const screen = (versions) => ({ id: 'job', title: 'Job', path: '/job', example: '/job', versions });
  expect(() => parse({ screens: [screen({ below: '3' }), screen({ from: '2' })] })).toThrow('screens[1].id');
  expect(() => parse({ operations: [{ match: '*', versions: { from: '2', below: '2.0' } }] })).toThrow(
    'operations[0].versions',
  );
});

test('outside its range a profile restricts as before, and loosens and words nothing', async () => {
  const profile = {
    versions: { below: '2' },
    project: { id: 'team', parameter: 'team' },
    forbiddenParameters: ['raw'],
    screens: [{ id: 'team', title: 'Team', path: '/teams/:team', example: '/teams/a', starters: ['Hello?'] }],
    operations: [
      { match: 'POST /jobs/peek', access: 'read' },
      { match: 'DELETE /jobs/{id}', access: 'write', routine: true },
      { match: 'GET /report', access: 'hidden', versions: { below: '2' } },
      { match: 'GET /rebuild-hint', access: 'confirm' },
      { ...pausing, secretFields: ['pin'], when: [{ if: 'body.mode && target.locked', access: 'confirm' }] },
    ],
  };
  const { access, place, card, session } = await queueAt('2.0.1', profile);
  expect(session.notice).toMatch(/Queue 2\.0\.1.*below 2/);
  expect(access).toMatchObject({
    'POST /jobs/peek': 'write',
    'DELETE /jobs/{id}': 'confirm',
    'GET /report': 'hidden',
    'GET /rebuild-hint': 'confirm',
  });
  expect(place).toMatchObject({ project: 'red', starters: [], pointer: { screen: '/teams/red' } });
  const plain = await card('PATCH /jobs/j1', { paused: true });
  expect(plain.ruling).toEqual({ access: 'write', routine: false });
  expect(plain.sentence ?? '').not.toMatch(/pause/i);
  expect((await card('PATCH /jobs/j1', { mode: 'off' })).ruling.access).toBe('confirm');
  expect(JSON.stringify(await card('PATCH /jobs/j1', { pin: '73914' }))).not.toContain('73914');
  await expect(card('PATCH /jobs/j1', { raw: true })).rejects.toThrow('refused');
  await expect(card('PATCH /jobs/j1', { team: 'blue' })).rejects.toThrow('cannot reach another');
});

describe('a body field that the rule does not know', () => {
  test.each([
    ['says what it knows', { ...pausing, knows: ['paused'] }],
    ['chooses its sentence by a field', pausing],
    [
      'chooses inside its sentence',
      { ...pausing, when: undefined, sentence: "{{body.paused && 'Pause' || 'Unpause'}} Backup." },
    ],
  ])('gives the plain card with its diff, where the rule %s', async (_, rule) => {
    const { card } = await queueAt('1', { operations: [rule] });
    expect(await card('PATCH /jobs/j1', { paused: true })).toMatchObject({
      sentence: 'Pause Backup.',
      ruling: { routine: true },
    });
    const plain = await card('PATCH /jobs/j1', { mode: 'off' });
    expect(plain.sentence ?? '').not.toMatch(/pause/i);
    expect(plain).toMatchObject({
      ruling: { access: 'write', routine: false },
      changes: [{ field: 'mode', before: 'on', after: 'off' }],
    });
  });

  test('takes away an exception to the general rules', async () => {
    const when = [{ if: 'body.replicas <= target.replicas', access: 'write', routine: true }];
    const { card } = await queueAt('1', { operations: [{ match: 'POST */scale', when }] });
    expect((await card('POST /jobs/j1/scale', { replicas: 1 })).ruling).toEqual({ access: 'write', routine: true });
    expect((await card('POST /jobs/j1/scale', { replicas: 1, drain: true })).ruling.access).toBe('confirm');
  });

  test('changes nothing for a rule that says the same of any body, or only tells a dry run apart', async () => {
    const { card } = await queueAt('1', {
      operations: [
        { ...pausing, when: undefined, sentence: 'Change {{target.name}}.' },
        { match: 'POST /jobs/clear', sentence: 'Clear jobs.', when: [{ if: 'body.dry_run', access: 'read' }] },
      ],
    });
    expect(await card('PATCH /jobs/j1', { mode: 'off' })).toMatchObject({
      sentence: 'Change Backup.',
      ruling: { routine: true },
    });
    expect((await card('POST /jobs/clear', { dry_run: true, ids: [1] })).ruling.access).toBe('read');
    expect((await card('POST /jobs/clear', { dry_run: false, ids: [1] })).sentence).toBe('Clear jobs.');
  });
});

test.each([
  [{ force: true }, 'confirm'],
  [{ forceUpdate: 1 }, 'confirm'],
  [{ on_conflict: 'overwrite' }, 'confirm'],
  [{ mode: { overwrite: true } }, 'confirm'],
  [{ force: false }, 'write'],
  [{ enforce: true }, 'write'],
])('a write with %j is %s, even where it is routine', async (body, access) => {
  const { card } = await queueAt('1', { operations: [{ match: 'PATCH *', routine: true }] });
  expect((await card('PATCH /jobs/j1', body)).ruling).toEqual({ access, routine: access === 'write' });
});

test('the writes and fields that no rule covers are listed', async () => {
  const { session } = await queueAt('1', {
    operations: [
      { match: 'POST *', roles: ['admin'] },
      { match: ['PATCH *', 'POST /jobs/clear', 'POST /jobs/peek'], access: 'confirm' },
      { match: 'POST */scale', sentence: 'Scale it.', knows: ['replicas'] },
      { match: 'GET *', access: 'read' },
    ],
  });
  expect(uncoveredWrites(session.profile, session.catalog)).toEqual([
    { route: 'DELETE /jobs/{id}', access: 'confirm' },
    { route: 'POST /jobs/{id}/scale', access: 'confirm', fields: ['drain'] },
  ]);
});
