import { afterAll, beforeEach, expect, test } from 'vitest';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { saveSettings, startIntegrationsRig, world } from '../../support/integrations/rig.ts';
import { call, read, write } from '../../support/scripted-model.ts';
import { route, startTestStudio } from '../../support/studio.ts';

const [home, staging, studio] = await Promise.all([
  startOpsConsole(),
  startOpsConsole(),
  startTestStudio({ ui: false }),
]);
const rig = await startIntegrationsRig(home);
afterAll(() => Promise.all([home, staging, studio, rig].map((one) => one.close())));
beforeEach(() => staging.reset());

async function connect(other, cookie, settings, project) {
  world.cookies.set(other.url, cookie);
  await rig.open(other.url, cookie, settings);
  await rig.open(home.url, home.cookie, { writeMode: 'write_without_asking' });
  await saveSettings({ connectedConsoles: [{ from: home.url, to: other.url, project }] });
}
const connectStaging = (settings) => connect(staging, 'session=staging', { name: 'Staging', ...settings });
const rename = write('staging:PATCH /jobs/j1', { body: { name: 'Renamed' } });

test('a conversation reaches no other console until the person connects it, and then in that direction only', async () => {
  await connectStaging();
  await saveSettings({ connectedConsoles: [{ from: staging.url, to: home.url }] });
  staging.reset();
  expect([(await rig.play(read('staging:GET /jobs'))).result.status, staging.received]).toEqual(['failed', []]);
});

test('a connected console is searched and read with its own credentials', async () => {
  await connectStaging();
  const { steps } = await rig.play(call('list_operations', { query: 'list jobs' }), read('staging:GET /jobs'));
  expect(steps[0].result.output).toContain('read staging:GET /jobs');
  expect(steps[1].result).toMatchObject({
    title: expect.stringMatching(/^Staging: /),
    output: expect.stringContaining('Nightly backup'),
  });
  expect(staging.received.at(-1)).toMatchObject({ url: '/api/jobs', headers: { cookie: 'session=staging' } });
});

test('a write asks by its own mode, and its Edit and Undo go to it, never to the console beside the panel', async () => {
  await connectStaging({ colour: 'amber' });
  const asked = await rig.play(rename);
  expect(asked.item.preview).toMatchObject({ kind: 'peer', name: 'Staging', colour: 'amber' });
  const done = await (
    await asked.edit({ ...JSON.parse(asked.item.preview.arguments), body: { name: 'Edited' } })
  ).approve();
  await (await done.undo(done.steps[0].call.id)).approve();
  expect(staging.changes).toEqual(['Edited', 'Nightly backup'].map((name) => `PATCH /api/jobs/j1 {"name":"${name}"}`));
  expect(home.changes).toEqual([]);
});

test('its read-only mode holds, and disconnecting it stops a card that is already open', async () => {
  await connectStaging({ writeMode: 'read_only' });
  expect((await rig.play(rename)).result.output).toContain('Staging is set to read only');
  await connectStaging();
  const asked = await rig.play(rename);
  await saveSettings({ connectedConsoles: [] });
  expect([(await asked.approve()).result.status, staging.changes, home.changes]).toEqual(['failed', [], []]);
});

test('it stays within its project, an approval holds for one account, and a lapsed sign-in fails only the step', async () => {
  await connect(studio, await studio.cookie('owner'), { name: 'Studio' }, 'production');
  const runs = (projectId) => read(`studio:${route('GET /runs')}`, { parameters: { path: { projectId } } });
  const remove = write('studio:deleteAgent', { agentId: 'test-summarizer-bot' });
  const asked = await rig.play(runs('production'), runs('staging'), remove);
  expect(asked.steps.map(({ result }) => result.status)).toEqual(['done', 'failed']);
  expect(asked.item.preview.consequences[0]).toMatch(/^On Studio \(127.+\), in project production, as /);
  world.cookies.set(studio.url, await studio.cookie('admin'));
  const again = await asked.approve();
  expect([again.item.reason, studio.writes()]).toEqual([expect.stringContaining('no longer the one'), []]);
  studio.expireSessions();
  expect(await again.approve()).toMatchObject({
    status: 'finished',
    result: { output: expect.stringMatching(/Sign in.*Studio/) },
  });
});
