import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { call, write } from '../../support/scripted-model.ts';
import { FAILED_RUN, route, startTestStudio } from '../../support/studio.ts';
import { startWorkerRig, tab } from '../../support/worker-rig.ts';

const { shiftStart } = await import('../../../lib/long-work/shift-start.ts');
const { resetSettings, saveSettings } = await import('../../../lib/settings/settings.ts');
const { database } = await import('../../../lib/store/database.ts');
const { panelStatus } = await import('../../../lib/worker/panel/status.ts');

const [studio, rig] = await Promise.all([startTestStudio({ ui: false }), startWorkerRig()]);
const HOUR = 3_600_000;
const open = async (path, role = 'owner') => rig.open(studio.url + path, await studio.cookie(role));
const remove = (runId) => write(route('DELETE /runs/{runId}'), { parameters: { path: { runId } } });
const told = () => rig.model.requests.at(-1).messages.at(-1).content;
const linesUnder = ({ result }, heading) =>
  result.publication.sections.find((section) => section.heading.startsWith(heading))?.lines.map(({ text }) => text) ??
  [];

async function backdate({ id }, ms) {
  await database.events
    .where('[conversationId+seq]')
    .between([id, 0], [id, Infinity])
    .modify((event) => {
      event.at -= ms;
    });
  await database.conversations.update(id, { updatedAt: Date.now() - ms });
}

beforeEach(async () => {
  studio.reset();
  await Promise.all(['conversations', 'duties', 'findings', 'memories'].map((name) => database[name].clear()));
  await open(FAILED_RUN);
});
afterAll(() => Promise.all([studio.close(), rig.close()]));

describe('the words after /handover', () => {
  // A Sunday on which the clocks went forward at 02:00.
  const now = Date.parse('2026-03-29T10:00+02:00');
  beforeEach(() => void vi.stubEnv('TZ', 'Europe/Berlin'));
  afterEach(() => void vi.unstubAllEnvs());

  test.each([
    ['since 08:00', '03-29T08:00+02:00'],
    ['Since 8am, keep it short', '03-29T08:00+02:00'],
    ['08:00 get to the point', '03-29T08:00+02:00'],
    ['since 18:00', '03-28T18:00+01:00'],
    ['since 06:00 UTC', '03-29T08:00+02:00'],
    ['since 18:00 UTC', '03-28T19:00+01:00'],
    ['since midnight', '03-29T00:00+01:00'],
    ['12h', '03-28T21:00+01:00'],
    ['1h30m for the night team', '03-29T08:30+02:00'],
    ['for the last 90 minutes', '03-29T08:30+02:00'],
    ['since 2 hours ago', '03-29T08:00+02:00'],
    ['yesterday 18:00', '03-28T18:00+01:00'],
    ['yesterday', '03-28T00:00+01:00'],
    ['since Friday', '03-27T00:00+01:00'],
    ['2026-03-20', '03-20T00:00+01:00'],
    ['since 2026-03-20T18:00Z', '03-20T19:00+01:00'],
    ['for the night team, since 07:30', '03-29T07:30+02:00'],
  ])('%j begin the shift at %s', (words, time) => {
    expect(new Date(shiftStart(words, now))).toEqual(new Date(`2026-${time}`));
  });

  test.each([
    '',
    'keep it short',
    '3 bullets',
    '5-line summary',
    "today's incidents first",
    'for Monday',
    'from my notes',
    'what changed since the deploy',
  ])('%j name no time', (words) => expect(shiftStart(words, now)).toBeUndefined());

  test.each([
    ['since 25:00', 'cannot be read'],
    ['yesterday 25:00', 'cannot be read'],
    ['since whenever', 'cannot be read'],
    ['8', 'cannot be read'],
    ['12x', 'cannot be read'],
    ['01/02/2026', 'cannot be read'],
    ['2026-02-30', 'cannot be read'],
    ['2027-01-01', 'in the future'],
    ['08:00 to 09:00', 'no end'],
  ])('%j are refused: %s', (words, cause) => expect(() => shiftStart(words, now)).toThrow(cause));
});

test('a new conversation hands over the changes, cards, failures and duties of the others', async () => {
  const done = await (await rig.ask('Delete one', remove('run-1041'))).approve();
  await (await rig.ask('Delete another', remove('run-1040'))).reject();
  await backdate(await rig.ask('Delete a third', remove('run-1039')), 48 * HOUR);
  await rig.ask('Why did this fail?', call('diagnose', {}), 'The token ran out.');
  await (
    await rig.play(call('schedule_question', { name: 'Morning', prompt: 'All well?', cron: '0 8 * * *' }))
  ).approve();
  const { owner } = done.events[0].run;
  const watcher = { kind: 'watcher', name: 'Export', until: 'done', expiresAt: Date.now() + HOUR, createdAt: 0 };
  const owned = { owner, ownerKey: (await database.conversations.get(done.id)).ownerKey };
  await database.duties.bulkAdd([
    { ...watcher, ...owned, id: 'live', nextAt: Date.now() + HOUR },
    { ...watcher, ...owned, id: 'ended', name: 'Ended' },
  ]);
  studio.plant('runs', { id: 'run-new', status: 'failed', createdAt: new Date(Date.now() - 1000).toISOString() });

  const handover = await rig.ask('/handover keep it short');
  expect(linesUnder(handover, 'Changes made')).toContainEqual(expect.stringContaining('run-1041'));
  expect(linesUnder(handover, 'Rejected')).toEqual([expect.stringContaining('run-1040')]);
  expect(linesUnder(handover, 'Waiting')).toEqual([expect.stringMatching(/^Card: .*run-1039/)]);
  expect(linesUnder(handover, 'Failed, as the console')).toContainEqual(expect.stringContaining('run-new'));
  expect(linesUnder(handover, 'Diagnosed')).toEqual([expect.stringContaining('run-1042')]);
  expect(linesUnder(handover, 'Watchers')).toEqual([
    expect.stringMatching(/^Watcher “Export”/),
    expect.stringMatching(/^Schedule “Morning”.*Next/),
  ]);
  expect(told()).toMatch(/last 12 hours.*run-1039.*run-1041.*The token ran out.*Addresses:.*runs\/run-new/s);
  const { messages, tools } = rig.model.requests.at(-1);
  expect(JSON.stringify(messages)).toContain('keep it short');
  expect(JSON.stringify(tools)).not.toContain('gather_shift');
});

test('it is given the changes from receipts and the open goal', async () => {
  await saveSettings({ goalRoundLimit: 1 });
  const chat = await (await rig.ask('/goal fix every job', remove('run-1041'))).approve();
  await resetSettings(['goalRoundLimit']);
  await backdate(chat, 48 * HOUR);
  rig.model.play('Handed over.');
  await chat.say('/handover');
  expect(told()).toMatch(/Changes made \(1\):\n- .*run-1041.*\n\n/);
  expect(told()).toMatch(/Goal \(paused.*fix every job/);
});

test('it holds nothing from before its time, of another person or of another project', async () => {
  await backdate(await (await rig.ask('Old', remove('run-1041'))).approve(), 3 * HOUR);
  await open(FAILED_RUN, 'admin');
  await rig.ask('Theirs', 'Said to another person.');
  await open('/projects/staging/agents');
  await rig.ask('Elsewhere', 'Said in another project.');
  await open(FAILED_RUN);
  expect(linesUnder(await rig.ask('/handover 2h'), 'Changes made')).toEqual([]);
  expect(told()).toContain('Left out: 1 conversation in other projects.');
  expect(told()).not.toContain('Said');
  expect(linesUnder(await rig.ask('/handover 4h'), 'Changes made')).toHaveLength(1);
});

test('a long list is cut, and says by how much', async () => {
  const createdAt = new Date(Date.now() - 1000).toISOString();
  for (let at = 0; at < 150; at++)
    studio.plant('runs', { id: `run-${crypto.randomUUID()}`, status: 'failed', createdAt });
  await rig.ask('A question', 'An answer.');
  const { result } = await rig.ask('/handover 1m');
  const [, listed, rest] = /as the console has it now \(150\):\n(.*?)\n…and (\d+) more/s.exec(result.output);
  expect(listed.split('\n').length + Number(rest)).toBe(150);
  expect(result.output).toContain('An answer.');
  expect(countTokens(result.output)).toBeLessThan(3300);
});

test('a console that will not list its runs costs only the failures', async () => {
  await (await rig.ask('Delete one', remove('run-1041'))).approve();
  studio.intercept(({ url }) => (url.includes('/runs?') ? Response.json({ error: 'No' }, { status: 403 }) : undefined));
  const handover = await rig.ask('/handover');
  expect(handover.result.publication.notes.at(-1)).toMatch(/^Failures were not checked.*403/);
  expect(linesUnder(handover, 'Changes made')).toHaveLength(1);
});

test('it needs no model, and a time that cannot be read stores nothing', async () => {
  await (await rig.ask('Delete one', remove('run-1041'))).approve();
  await expect(rig.ask('/handover since 25:00')).rejects.toThrow('“25:00” cannot be read as a time');
  expect(await database.conversations.count()).toBe(1);
  await resetSettings(['defaultModel']);
  const { commands } = await panelStatus({ tabId: tab.id, installationId: studio.url }, { id: studio.url });
  expect(commands.map(({ name }) => name)).toEqual(['handover']);
  const handover = await rig.ask('/handover');
  expect([handover.status, rig.model.requests.length]).toEqual(['finished', 0]);
  expect(linesUnder(handover, 'Changes made')).toHaveLength(1);
});
