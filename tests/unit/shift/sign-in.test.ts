import { afterAll, expect, test } from 'vitest';
import { read } from '../../support/scripted-model.ts';
import { DAY, MINUTE, startShiftRig } from '../../support/shift-rig.ts';
import { route, startTestStudio } from '../../support/studio.ts';
import { tab } from '../../support/worker-rig.ts';

const { peopleLastSeen } = await import('../../../lib/settings/installations.ts');
const { database } = await import('../../../lib/store/database.ts');
const { dutiesOf, findingsOf } = await import('../../../lib/store/shift.ts');
const { answerPageNotice } = await import('../../../lib/worker/panel/page-notices.ts');
const { lookForSignIn } = await import('../../../lib/worker/shift/clock.ts');

const studio = await startTestStudio({ ui: false });
const home = { url: studio.url, reset: studio.reset, cookie: await studio.cookie('owner') };
const rig = await startShiftRig(home);
afterAll(() => Promise.all([studio.close(), rig.close()]));

const statuses = async (id) => (await rig.runs(id)).map(({ status }) => status);
const unread = async () => (await rig.findings()).filter((one) => !one.read).map(({ title }) => title);
const NOTICE = expect.stringMatching(/^Sign in again/);

async function signIn(role) {
  tab.cookie = await studio.cookie(role);
  if (role === 'owner') home.cookie = tab.cookie;
}

test('an expired sign-in pauses every schedule with one notice, and each missed run follows the next sign-in', async () => {
  const ids = [await rig.schedule('* * * * *'), await rig.schedule('0 8 * * *')];
  studio.expireSessions();
  await rig.pass(20 * MINUTE);
  expect(await unread()).toEqual([NOTICE]);
  await rig.act({ kind: 'delete_findings', ids: (await rig.findings()).map(({ id }) => id) });
  await rig.jump(DAY);
  await rig.restartBrowser();
  expect([await unread(), rig.model.requests]).toEqual([[], []]);
  await signIn('owner');
  await rig.settle(lookForSignIn(studio.url));
  expect(await Promise.all(ids.map(statuses))).toEqual([['finished'], ['finished']]);
});

test('a run whose sign-in expires in mid-step goes on by itself after the next one', async () => {
  const here = { installationId: studio.url, project: 'production', person: (await peopleLastSeen()).get(studio.url) };
  const id = await rig.act(
    { kind: 'save', draft: { kind: 'question', name: 'Runs', prompt: 'Any failed?', cron: '0 8 * * *' } },
    here,
  );
  rig.model.play(
    () => studio.expireSessions() ?? read(route('GET /runs'), { parameters: { path: { projectId: 'production' } } }),
    'Done.',
  );
  await rig.pass(10 * MINUTE);
  expect(await statuses(id)).toEqual(['paused']);
  await rig.jump(DAY);
  expect(await unread()).toEqual([NOTICE]);
  rig.model.play('Done.');
  await signIn('owner');
  await rig.pass(6 * MINUTE);
  expect((await statuses(id))[0]).toBe('finished');
  expect(await unread()).not.toContainEqual(NOTICE);
});

test("another person neither sees, runs nor changes the owner's schedule", async () => {
  const id = await rig.schedule('* * * * *');
  await rig.pass(MINUTE);
  await signIn('viewer');
  await rig.pass(10 * MINUTE);
  const people = await peopleLastSeen();
  expect([await dutiesOf(people), await findingsOf(people), await statuses(id)]).toEqual([[], [], ['finished']]);
  for (const kind of ['run_now', 'resume', 'delete'])
    await expect(rig.act({ kind, id })).rejects.toThrow('another person');
  await rig.act({ kind: 'delete_findings', ids: (await rig.findings()).map((one) => one.id) });
  expect(await database.findings.count()).toBe(2);
  await signIn('owner');
});

test('signing out deletes conversations and findings, and only pauses the schedule', async () => {
  const id = await rig.schedule('0 8 * * *');
  await rig.pass(2 * MINUTE);
  studio.expireSessions();
  await answerPageNotice({ type: 'sign_out_pressed' }, { frameId: 0, tab });
  expect([(await rig.duty(id)).paused, await statuses(id), await rig.findings()]).toEqual(['sign_out', [], []]);
  await rig.jump(DAY);
  expect(await unread()).toEqual([NOTICE]);
  await signIn('owner');
  await rig.pass(10 * MINUTE);
  expect(await statuses(id)).toEqual([]);
  rig.state.tabs = [tab];
  await rig.settle(lookForSignIn(studio.url));
  expect(await statuses(id)).toEqual(['finished']);
});
