import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { saveSettings, setPolicy } from '../../support/integrations/rig.ts';
import { startTracker } from '../../support/integrations/tracker-server.ts';
import { startSite } from '../../support/integrations/web-site.ts';
import { call, read, write } from '../../support/scripted-model.ts';
import { DAY, HOUR, MINUTE, startShiftRig } from '../../support/shift-rig.ts';
import { tab } from '../../support/worker-rig.ts';

const { MORNING_CHECK } = await import('../../../lib/domain/shift.ts');
const { saveMcpServer } = await import('../../../lib/settings/mcp-servers.ts');
const { database } = await import('../../../lib/store/database.ts');
const { readEvents } = await import('../../../lib/store/reads.ts');
const { answerCard } = await import('../../../lib/worker/cards.ts');
const { sendMessage } = await import('../../../lib/worker/runs/start-run.ts');
const { lookForSignIn, tick } = await import('../../../lib/worker/shift/clock.ts');

const [ops, tracker, site] = await Promise.all([startOpsConsole(), startTracker(), startSite()]);
const rig = await startShiftRig(ops);
afterAll(() => Promise.all([ops, tracker, site, rig].map((one) => one.close())));

const EIGHT = '0 8 * * *';
const binding = { tabId: tab.id, installationId: ops.url };
const asked = { name: 'Late jobs', prompt: 'Which jobs are late?', cron: EIGHT };
const schedule = (more) => call('schedule_question', { ...asked, ...more });
const retry = write('PATCH /jobs/{id}', { parameters: { path: { id: 'j1' } }, body: { retries: 3 } });
const titles = async () => (await rig.findings()).map(({ title }) => title);
const statuses = async (id) => (await rig.runs(id)).map(({ status }) => status);
const declared = () => rig.model.requests[0].tools.map((tool) => tool.function.name);
const cardOf = async ({ id }) => (await readEvents(id)).findLast(({ type }) => type === 'card_raised').card;
const switchTo = (settings) => saveSettings(settings).then(() => rig.settle(tick()));

async function answer(conversation, kind) {
  const { id, items } = await cardOf(conversation);
  await rig.settle(answerCard(binding, conversation.id, { cardId: id, decisions: { [items[0].callId]: { kind } } }));
}

describe('asking for a schedule', () => {
  test('it always shows a card, with the whole question, the schedule in words and three times', async () => {
    await rig.open(ops.url, ops.cookie, { writeMode: 'write_without_asking' });
    const prompt = `${'Look closely. '.repeat(200)}Then say so.`;
    const turn = await rig.play(schedule({ prompt }));
    expect(turn.item.preview).toMatchObject({
      changes: [{ after: prompt }, { after: 'At 08:00 (UTC)' }],
      nextTimes: ['Mon 1 Jun, 08:00', 'Tue 2 Jun, 08:00', 'Wed 3 Jun, 08:00'],
    });
    await turn.reject();
    expect(await database.duties.count()).toBe(0);
  });

  test('a card for every minute is approved once, though its times have passed, and the question then runs', async () => {
    const turn = await rig.play(schedule({ cron: '* * * * *' }));
    await rig.jump(MINUTE);
    expect((await turn.approve()).result.receipt.outcome).toBe('done');
    rig.model.play(({ text }) => `You asked: ${text}`);
    await rig.settle(tick());
    await rig.pass(MINUTE);
    const [{ conversationId, ...finding }] = await rig.findings();
    expect(finding).toMatchObject({ title: 'Late jobs: Finished', event: 'finished', read: false });
    expect((await readEvents(conversationId)).find(({ reply }) => reply).reply.text).toContain(asked.prompt);
  });

  test('asking again under one name changes that schedule', async () => {
    await (await rig.play(schedule())).approve();
    const turn = await rig.play(schedule({ cron: '0 9 * * *' }));
    expect(turn.item.preview.changes.at(-1)).toMatchObject({ before: 'At 08:00 (UTC)', after: 'At 09:00 (UTC)' });
    await turn.approve();
    expect(await database.duties.toArray()).toMatchObject([{ nextAt: Date.parse('2026-06-01T09:00Z') }]);
  });

  test('a bad schedule is refused with its cause, by the tool and by the form', async () => {
    const turn = await rig.play(schedule({ cron: '0 0 30 2 *' }));
    expect(turn.result).toMatchObject({ status: 'failed', output: expect.stringContaining('never comes') });
    await expect(rig.schedule('* * * * * *')).rejects.toThrow('no seconds');
    expect(await database.duties.count()).toBe(0);
  });

  test('an agent definition with a tool of that name keeps its own', async () => {
    const tools = [{ name: 'schedule_question', description: 'Lists jobs.', operationId: 'GET /jobs' }];
    const agent = JSON.stringify({ formatVersion: 1, name: 'Ours', instructions: 'Help.', tools });
    setPolicy({ installations: [{ url: ops.url, agent }] });
    expect((await rig.play(call('schedule_question', {}))).result.output).toContain('Nightly backup');
  });

  test('its declaration takes at most 70 tokens', async () => {
    const tool = (await rig.declared()).find((one) => one.function.name === 'schedule_question');
    expect(countTokens(JSON.stringify(tool))).toBeLessThanOrEqual(70);
  });
});

describe('its times', () => {
  test('each has a conversation of its own', async () => {
    const id = await rig.schedule('*/2 * * * *');
    await rig.pass(6 * MINUTE);
    expect((await rig.runs(id)).map(({ createdAt }) => new Date(createdAt).getMinutes())).toEqual([0, 2, 4]);
  });

  test('after days of sleep or a closed browser, one missed run is made up, once', async () => {
    const id = await rig.schedule(EIGHT);
    await rig.jump(3 * DAY + HOUR);
    await rig.restartBrowser();
    expect(await statuses(id)).toEqual(['finished']);
    vi.setSystemTime(Date.now() + 2 * DAY);
    await rig.restartBrowser();
    await rig.pass(10 * MINUTE);
    expect(await statuses(id)).toEqual(['finished', 'finished']);
  });

  test('a clock that was a year ahead neither repeats a run nor holds the schedule up', async () => {
    const id = await rig.schedule(EIGHT);
    await rig.jump(365 * DAY + HOUR);
    await rig.jump(-365 * DAY - HOUR);
    await rig.restartBrowser();
    expect((await rig.duty(id)).nextAt).toBe(Date.parse('2026-06-02T08:00Z'));
  });

  test('flying west does not bring the same morning twice', async () => {
    const id = await rig.schedule(EIGHT);
    await rig.pass(5 * MINUTE);
    vi.stubEnv('TZ', 'America/New_York');
    await rig.pass(5 * MINUTE);
    expect((await rig.duty(id)).nextAt).toBe(Date.parse('2026-06-02T12:00Z'));
  });

  test('none starts while the last one waits, and the person is reminded of that one', async () => {
    const id = await rig.schedule('0 * * * *');
    rig.model.play(retry, 'Done.');
    await rig.pass(2 * MINUTE);
    await rig.act({ kind: 'read_findings', ids: (await rig.findings()).map((one) => one.id) });
    await rig.jump(HOUR);
    expect(await rig.findings()).toMatchObject([{ event: 'waiting', read: true }]);
    await rig.jump(DAY);
    expect(await rig.findings()).toMatchObject([{ event: 'waiting', read: false }]);
    await expect(rig.act({ kind: 'run_now', id })).rejects.toThrow('has yet to end');
    await answer((await rig.runs(id))[0], 'reject');
    await rig.jump(HOUR);
    expect(await statuses(id)).toEqual(['cancelled', 'waiting']);
  });

  test("the person's own follow-up in its last conversation does not hold it up", async () => {
    const id = await rig.schedule('* * * * *');
    await rig.pass(MINUTE);
    rig.model.play(({ text }) => (text.includes('Retry it') ? retry : 'All is well.'));
    await rig.settle(sendMessage(binding, (await rig.runs(id))[0].id, 'Retry it'));
    await rig.pass(MINUTE);
    expect(await statuses(id)).toEqual(['waiting', 'finished']);
  });

  test("the person's pause makes nothing up, and Run now works during it", async () => {
    const id = await rig.schedule(EIGHT);
    await rig.act({ kind: 'pause', id });
    await rig.jump(DAY + HOUR);
    expect(await statuses(id)).toEqual([]);
    await rig.act({ kind: 'run_now', id });
    await rig.act({ kind: 'resume', id });
    await rig.pass(10 * MINUTE);
    expect(await statuses(id)).toEqual(['finished']);
  });

  test('a console that is back soon after waking gets its run, and one that stays down gives one finding', async () => {
    const id = await rig.schedule('0 * * * *');
    const { fetch } = globalThis;
    const outage = () => vi.stubGlobal('fetch', () => Promise.reject(new TypeError('Failed to fetch')));
    outage();
    await rig.pass(3 * MINUTE).finally(() => vi.stubGlobal('fetch', fetch));
    await rig.pass(2 * MINUTE);
    expect(await titles()).toEqual(['Check: Finished']);
    outage();
    await rig.pass(2 * HOUR + 10 * MINUTE).finally(() => vi.stubGlobal('fetch', fetch));
    expect((await rig.findings()).at(-1)).toMatchObject({ title: 'Check: Could not run', count: 2 });
    expect((await rig.duty(id)).lastRun.status).toBe('failed');
  });

  test('a schedule for every minute keeps 20 runs and those that the person took up, and loses no spend', async () => {
    const id = await rig.schedule('* * * * *');
    await rig.pass(MINUTE);
    const [first] = await rig.runs(id);
    const [{ usage }] = await database.runs.toArray();
    await rig.settle(sendMessage(binding, first.id, 'And the queues?'));
    await rig.pass(29 * MINUTE);
    const kept = await rig.runs(id);
    expect([kept.length, kept[0].id, await database.findings.count()]).toEqual([21, first.id, 21]);
    expect(new Set((await database.events.toArray()).map(({ conversationId }) => conversationId)).size).toBe(21);
    const log = (await database.runs.toArray()).filter(({ dutyId }) => dutyId);
    expect(log).toHaveLength(22);
    expect(log.reduce((sum, run) => sum + run.usage.totalTokens, 0)).toBe(30 * usage.totalTokens);
  });
});

describe('on a console that does not say who is signed in', () => {
  const unread = async () => (await rig.findings()).filter((one) => !one.read).map(({ title, at }) => [title, at]);
  const expire = () => {
    ops.intercept = (_request, response) => response.writeHead(401).end();
  };
  const signIn = () => {
    ops.intercept = undefined;
    return rig.settle(lookForSignIn(ops.url));
  };
  const watchJob = () =>
    rig.save({
      kind: 'watcher',
      name: 'Backup',
      read: { operationId: 'GET /jobs/{id}', parameters: { path: { id: 'j1' } } },
      until: "state == 'ok'",
      everySeconds: 30,
      expiresAt: Date.now() + DAY,
    });

  test('refused reads give one notice, and the run and the watcher go on after the next sign-in', async () => {
    const [id, watcher] = [await rig.schedule(EIGHT), await watchJob()];
    rig.model.play(read('GET /jobs'), 'Done.');
    expire();
    await rig.pass(3 * MINUTE);
    const told = await unread();
    expect(told).toEqual([[expect.stringMatching(/^Sign in again/), expect.any(Number)]]);
    await rig.pass(30 * MINUTE);
    expect([await unread(), await statuses(id), rig.model.requests.length]).toEqual([told, ['paused'], 1]);
    expect((await rig.duty(watcher)).paused).toBe('sign_in');
    ops.jobs.get('j1').state = 'ok';
    await signIn();
    await rig.pass(MINUTE);
    expect((await titles()).sort()).toEqual(['Backup now holds', 'Check: Finished']);
  });

  test('a schedule alone gives the notice, and gives it again when a later sign-in expires', async () => {
    await rig.schedule(EIGHT);
    rig.model.play(read('GET /jobs'), 'Done.');
    for (const wait of [2 * MINUTE, DAY]) {
      expire();
      await rig.jump(wait);
      expect(await titles()).toContainEqual(expect.stringMatching(/^Sign in again/));
      await signIn();
      expect(new Set(await titles())).toEqual(new Set(['Check: Finished']));
    }
  });

  test('a watcher that is refused once says nothing', async () => {
    await watchJob();
    expire();
    await rig.pass(MINUTE / 2);
    ops.intercept = undefined;
    await rig.pass(MINUTE);
    expect(await titles()).toEqual([]);
  });
});

describe('a run that started by itself', () => {
  async function runWith(...replies) {
    await rig.open(ops.url, ops.cookie, { writeMode: 'write_without_asking' });
    await saveSettings({ unattendedWrites: true, injectionGuard: false, planFirst: true });
    const id = await rig.schedule(EIGHT, { prompt: `Look at ${site.url}/` });
    rig.model.play(...replies);
    await rig.pass(2 * MINUTE);
    return (await rig.runs(id))[0];
  }

  test('it reads with no tab open, and each write waits for a card that is answered a day later', async () => {
    const run = await runWith(read('GET /jobs'), retry, retry, 'Done.');
    expect(rig.model.requests.at(-1).messages.at(-1).content).toContain('Nightly backup');
    expect([ops.changes, await titles()]).toEqual([[], ['Check: Waiting for you']]);
    await rig.act({ kind: 'pause', id: run.dutyId });
    await rig.jump(DAY);
    await rig.restartBrowser();
    await answer(run, 'approve');
    expect([ops.changes.length, await statuses(run.dutyId)]).toEqual([1, ['waiting']]);
  });

  test('its card asks again if the target has changed overnight, and that second card runs out like any other', async () => {
    const run = await runWith(retry, 'Done.');
    await rig.act({ kind: 'pause', id: run.dutyId });
    await rig.jump(DAY);
    ops.jobs.get('j1').retries = 2;
    await answer(run, 'approve');
    expect([ops.changes, (await cardOf(run)).items[0].hasChanged]).toEqual([[], true]);
    await rig.jump(HOUR);
    await answer(run, 'approve');
    expect([ops.changes, (await cardOf(run)).items[0].reason]).toEqual([[], expect.stringContaining('90 seconds')]);
    await answer(run, 'approve');
    expect(ops.changes).toHaveLength(1);
  });

  const inSubAgent = ({ request }) =>
    JSON.stringify(request.messages).includes('You are a sub-agent') ? retry : call('delegate', { task: 'Retry j1' });
  test.each([
    ['a web page', () => call('open_page', { url: `${site.url}/` })],
    ['a read of an MCP server', () => read('tracker:list_tickets')],
    ['a write to an MCP server', () => write('tracker:create_ticket', { body: { title: 'Late', priority: 'high' } })],
    ["a sub-agent's write", inSubAgent],
    ['a goal of its own', () => call('set_goal', { objective: 'Fix everything' })],
  ])('%s waits as a card', async (_what, reply) => {
    await saveMcpServer({ name: 'Tracker', url: tracker.url, writeMode: 'write_without_asking' });
    await saveSettings({ webDomains: [site.host], serversAllowedData: [tracker.url] });
    const run = await runWith(reply);
    expect((await cardOf(run)).items[0].reason).toContain('started by itself');
    expect([ops.changes, site.received, tracker.calls, await titles()]).toEqual([
      [],
      [],
      [],
      ['Check: Waiting for you'],
    ]);
  });

  test("a goal's write waits too", async () => {
    await rig.open(ops.url, ops.cookie, { writeMode: 'write_without_asking' });
    await saveSettings({ unattendedWrites: true });
    const id = await rig.schedule(EIGHT, { prompt: '/goal No job is late' });
    rig.model.play(({ text }) => (text.includes('Round 2') ? retry : 'Not yet.'));
    await rig.pass(2 * MINUTE);
    expect([ops.changes, await statuses(id)]).toEqual([[], ['waiting']]);
  });

  test("it has no tool for the person's tab, and leaves that alone even after an approved write", async () => {
    rig.state.tabs = [tab];
    const run = await runWith(retry, 'Done.');
    await answer(run, 'approve');
    expect([ops.changes.length, await titles()]).toEqual([1, ['Check: Finished']]);
    expect(declared().filter((name) => /navigate|screen|set_field|schedule|ask_person/.test(name))).toEqual([]);
    expect(rig.state.asked.filter((type) => /navigate|refresh/.test(type))).toEqual([]);
  });

  test('it stops at its token limit', async () => {
    const id = await rig.schedule(EIGHT, { tokenLimit: 3000 });
    rig.model.play(read('GET /jobs'));
    await rig.pass(2 * MINUTE);
    expect(rig.model.requests.length).toBeLessThan(5);
    expect((await rig.duty(id)).lastRun).toMatchObject({
      status: 'round_limit',
      problem: { message: expect.stringContaining('3,000 tokens') },
    });
  });

  test("the day's tokens stop later runs until midnight, but not the person's own", async () => {
    await saveSettings({ dailyTokenLimit: 100 });
    const id = await rig.schedule('* * * * *');
    await rig.pass(4 * MINUTE);
    expect(await titles()).toEqual(['Check: Finished', 'Check: Could not run']);
    expect((await rig.play()).status).toBe('finished');
    await rig.jump(DAY);
    expect(await statuses(id)).toEqual(['finished', 'finished']);
  });

  test('the morning check calls check_health before any model is asked', async () => {
    const id = await rig.save(MORNING_CHECK);
    await rig.pass(2 * MINUTE);
    const events = await readEvents((await rig.runs(id))[0].id);
    expect(events.find(({ type }) => type.endsWith('_step')).call.name).toBe('check_health');
  });
});

describe('switches and policy', () => {
  test.each([
    ['the off switch', () => switchTo({ enabled: false }), 'switched_off'],
    ['its own switch', () => switchTo({ scheduledQuestions: false }), 'switched_off'],
    ['policy', () => setPolicy({ scheduledQuestions: false }), 'policy'],
  ])('%s pauses it, and the missed run follows when that ends', async (_what, turnOff, paused) => {
    const id = await rig.schedule(EIGHT);
    await turnOff();
    await rig.jump(2 * DAY);
    expect([(await rig.duty(id)).paused, await statuses(id)]).toEqual([paused, []]);
    setPolicy({});
    await switchTo({ enabled: true, scheduledQuestions: true });
    expect([(await rig.duty(id)).paused, await statuses(id)]).toEqual([undefined, ['finished']]);
  });

  test('a cap refuses one more, and pauses the newest when it is lowered', async () => {
    const older = await rig.schedule(EIGHT);
    await rig.jump(1000);
    const newer = await rig.schedule(EIGHT);
    setPolicy({ scheduleLimit: 1 });
    expect((await rig.play(schedule())).result.output).toContain('Your organization allows no more');
    await rig.pass(2 * MINUTE);
    expect([await statuses(older), await statuses(newer)]).toEqual([['finished'], []]);
  });

  test('policy also ends a run that has begun', async () => {
    const id = await rig.schedule(EIGHT);
    rig.model.play(async () => {
      setPolicy({ scheduledQuestions: false });
      await tick();
      return read('GET /jobs');
    });
    await rig.pass(2 * MINUTE);
    expect([await statuses(id), rig.model.requests.length]).toEqual([['cancelled'], 1]);
  });

  test('the tool is not declared when it is off', async () => {
    setPolicy({ scheduledQuestions: false });
    await rig.play();
    expect(declared()).not.toContain('schedule_question');
  });
});
