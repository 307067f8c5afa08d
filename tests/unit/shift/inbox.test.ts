import * as fc from 'fast-check';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { choiceOf, cronOf } from '../../../lib/ui/inbox/schedule-choice.ts';
import { startPlainConsole } from '../../support/plain-console.ts';
import { sendJson, serve } from '../../support/serve.ts';
import { sessionArea, startWorkerRig, tab } from '../../support/worker-rig.ts';

const { parseSchedules } = await import('../../../lib/domain/inbox.ts');
const { rememberPerson } = await import('../../../lib/settings/installations.ts');
const { resetSettings, saveSettings } = await import('../../../lib/settings/settings.ts');
const { saveWebhook } = await import('../../../lib/settings/webhook.ts');
const { database } = await import('../../../lib/store/database.ts');
const { markFindingsRead, raiseFinding, remindOf } = await import('../../../lib/store/writes/shift.ts');
const { actOnInbox } = await import('../../../lib/worker/inbox/inbox.ts');
const { startNotifications } = await import('../../../lib/worker/notifications.ts');
const { actOnShift } = await import('../../../lib/worker/shift/actions.ts');
const { awaitsCommand, noteCommandReady, reportShift } = await import('../../../lib/worker/shift/command.ts');

const shown = new Map();
let badge = '';
Object.assign(chrome, {
  action: { setBadgeText: ({ text }) => (badge = text) },
  notifications: {
    create: (id, options) => shown.set(id, options),
    clear: (id) => shown.delete(id),
    onClicked: { addListener() {} },
  },
});
chrome.tabs.query = async () => [tab];
const hook = await serve((_request, _body, response) => sendJson(response, {}));
const [rig, jobs] = await Promise.all([startWorkerRig(), startPlainConsole()]);
await rig.open(jobs.url, 'session=open');
await saveWebhook(hook.url);
startNotifications();
afterAll(() => Promise.all([rig.close(), jobs.close(), hook.close()]));
beforeEach(async () => {
  await Promise.all([database.duties.clear(), database.findings.clear(), resetSettings(['scheduledQuestions'])]);
  await rememberPerson(jobs.url, 'local');
  hook.received.length = 0;
});

const soon = (look) => expect.poll(look, { timeout: 10_000 });
const owner = { installationId: jobs.url, project: '', person: 'local' };
const posts = () => hook.received.map(({ body }) => JSON.parse(body));

describe('a finding', () => {
  const url = `${jobs.url}/jobs/backup`;
  const failure = { id: 'one', owner, event: 'stopped', title: 'backup failed @channel', detail: 'disk full', url };

  test('is told once with its title and link, and again only when it has a new time', async () => {
    await raiseFinding({ ...failure, at: 1000 });
    await soon(posts).toMatchObject([{ event: 'stopped', status: 'failed', url: jobs.url, link: url }]);
    expect(posts()[0].text).toContain(`backup failed @\u200Bchannel ${url}`);
    await soon(() => [badge, shown.size]).toEqual(['1', 1]);
    expect(JSON.stringify([posts(), [...shown], await reportShift()])).not.toContain('disk full');
    await remindOf('one', 0);
    await remindOf('one', 2000);
    await soon(() => posts().map(({ count }) => count)).toEqual([1, 3]);
    await markFindingsRead(['one']);
    await soon(() => [badge, shown.size]).toEqual(['', 0]);
    await database.findings.update('one', { read: false });
    await raiseFinding({ ...failure, id: 'two', title: 'Another' });
    await soon(() => [badge, [...shown.keys()], posts().length]).toEqual(['2', ['finding:two'], 3]);
  });

  test('is neither shown, counted nor opened while someone else is signed in', async () => {
    await raiseFinding({ ...failure, id: 'theirs', owner: { ...owner, person: 'other' } });
    await soon(() => database.settings.get('told-finding:theirs')).toBeDefined();
    expect([badge, shown.size]).toEqual(['', 0]);
    await expect(actOnInbox({ kind: 'open_finding', id: 'theirs' })).rejects.toThrow('another person');
  });
});

describe('an exported file', () => {
  const question = { kind: 'question', name: 'Late', prompt: 'Which jobs are late?', cron: '0 8 * * *' };
  const watcher = { kind: 'watcher', name: 'Done', read: { operationId: 'listJobs' }, until: 'length(@) == `0`' };
  const fileOf = (...entries) =>
    JSON.stringify({
      format: 'studio-copilot-schedules',
      formatVersion: 1,
      entries: entries.map((entry, index) => ({ id: `id-${index}`, installation: jobs.url, duty: question, ...entry })),
    });
  const take = async (text, accepted = true) =>
    (await actOnInbox({ kind: 'import', text, accepted })).map(({ outcome, cause }) => cause ?? outcome);

  test('brings schedules and watchers, paused as they were, and a second import adds none', async () => {
    await actOnShift({ kind: 'pause', id: await actOnShift({ kind: 'save', draft: question }, owner) });
    await actOnShift({ kind: 'save', draft: { ...watcher, everySeconds: 60, expiresAt: Date.now() + 1e6 } }, owner);
    const text = await actOnInbox({ kind: 'export' });
    expect(text).not.toMatch(/local|session=open/);
    expect(await take(text)).toEqual(['present', 'present']);
    await database.duties.clear();
    expect(await take(text, false)).toEqual(['added', 'added']);
    expect(await database.duties.count()).toBe(0);
    expect((await Promise.all([take(text), take(text)])).flat()).toEqual(['added', 'added', 'present', 'present']);
    expect(await actOnInbox({ kind: 'export' })).toBe(text);
  });

  test('updates what it brought before, and leaves a namesake alone', async () => {
    await actOnShift({ kind: 'save', draft: { ...question, prompt: 'Mine' } }, owner);
    await take(fileOf({}));
    expect(await take(fileOf({ paused: true, duty: { ...question, prompt: 'Changed' } }))).toEqual(['updated']);
    expect((await database.duties.toArray()).map(({ prompt, paused }) => paused ?? prompt).sort()).toEqual([
      'Changed',
      'Mine',
    ]);
  });

  test('cannot name an owner, and what cannot be taken is left out with its cause', async () => {
    const text = fileOf(
      { duty: { ...question, owner: { ...owner, person: 'other' }, owedAt: 1 } },
      { installation: 'https://elsewhere.example' },
      { duty: { ...question, cron: '61 * * * *' } },
      { duty: { ...watcher, everySeconds: 60, expiresAt: 1 } },
      { id: 'id-0', duty: { ...question, name: 'Twin' } },
    );
    const causes = ['added', 'Enable the copilot', 'cannot be read as a schedule', 'expired', 'same id'];
    expect(await take(text)).toEqual(causes.map((cause) => expect.stringContaining(cause)));
    const [stored, ...others] = await database.duties.toArray();
    expect([stored.owner, stored.owedAt, others]).toEqual([owner, undefined, []]);
  });

  test('brings no schedule while they are turned off, which the inbox is told', async () => {
    await saveSettings({ scheduledQuestions: false });
    expect(await take(fileOf({}))).toEqual([expect.stringContaining('no scheduled questions')]);
    expect((await actOnInbox({ kind: 'read' })).off).toEqual({ question: 'settings' });
  });

  test.each([
    ['the file is empty', ''],
    ['not JSON', '{"format":'],
    ['not an export of schedules', '[]'],
    ['formatVersion is 2', fileOf().replace('"formatVersion":1', '"formatVersion":2')],
    ['entries[1].duty.prompt', fileOf({}, { duty: { ...question, prompt: '' } })],
  ])('is refused with its cause: %s', (cause, text) => {
    expect(() => parseSchedules(text)).toThrow(cause);
  });
});

test("in a command's profile the clock waits at each browser start until the command is ready", async () => {
  expect(await awaitsCommand()).toBe(false);
  await noteCommandReady();
  sessionArea.items.clear();
  expect([await awaitsCommand(), await awaitsCommand()]).toEqual([true, true]);
  await noteCommandReady();
  expect(await awaitsCommand()).toBe(false);
});

test('opening a schedule in the form never changes it, and a plain one gets its plain choice', () => {
  const field = fc.constantFrom('*', '0', '7', '08', '23', '24', '59', '*/1', '*/5', '*/7', '1-5', 'MON', '1,2');
  const lines = fc.tuple(field, field, fc.constantFrom('*', '1'), fc.constant('*'), field).map((all) => all.join(' '));
  fc.assert(
    fc.property(lines, (cron) => cronOf(choiceOf(cron)) === cron),
    { seed: 1, numRuns: 2000 },
  );
  const plain = ['5 8 * * *', '0 8 * * 1-5', '30 17 * * 5', '15 * * * *', '*/5 * * * *', '* * * * *', '*/7 * * * *'];
  expect(plain.map((cron) => choiceOf(cron).repeat).join()).toBe('daily,weekdays,weekly,hourly,minutes,minutes,cron');
});
