import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { saveSettings, setPolicy, startIntegrationsRig, world } from '../../support/integrations/rig.ts';
import { call, read, together, write } from '../../support/scripted-model.ts';
import { FAILED_RUN, route, startTestStudio } from '../../support/studio.ts';
import { tab } from '../../support/worker-rig.ts';

const { changeInstallation, peopleLastSeen } = await import('../../../lib/settings/installations.ts');
const { removeProvider } = await import('../../../lib/settings/providers.ts');
const { database } = await import('../../../lib/store/database.ts');
const { readConversation, readEvents } = await import('../../../lib/store/reads.ts');
const { panelStatus } = await import('../../../lib/worker/panel/status.ts');
const { appendEvents } = await import('../../../lib/store/writes/append-events.ts');
const { startScheduler, stopRun } = await import('../../../lib/worker/runs/scheduler.ts');
const { sendMessage } = await import('../../../lib/worker/runs/start-run.ts');
const { followSwitches } = await import('../../../lib/worker/runs/switch-off.ts');
const { checkPeople } = await import('../../../lib/worker/control/consoles.ts');
const { VIEW_CHANNEL } = await import('../../../lib/domain/channels.ts');

const [ops, studio] = await Promise.all([startOpsConsole(), startTestStudio({ ui: false })]);
const rig = await startIntegrationsRig(ops);
const notices = [];
const frames = Object.assign(new BroadcastChannel(VIEW_CHANNEL), { onmessage: ({ data }) => notices.push(data) });
afterAll(() => Promise.all([ops, studio, rig, frames].map((one) => one.close())));
beforeEach(() => {
  notices.length = 0;
  return rig.open(ops.url, ops.cookie, { writeMode: 'write_without_asking' });
});

let onRevoked = () => {};
chrome.permissions.onRemoved = { addListener: (listener) => (onRevoked = listener) };
chrome.alarms.onAlarm = { addListener() {} };
chrome.contextMenus = { removeAll() {}, create() {} };

const soon = (look) => expect.poll(look, { interval: 5, timeout: 10_000 });
const never = () => new Promise(() => {});
const rename = (name) => write('PATCH /jobs/j1', { body: { name } });
const endOf = async (id) => (await readEvents(id)).findLast(({ type, agentId }) => type === 'run_ended' && !agentId);

async function begin(text, ...replies) {
  const id = crypto.randomUUID();
  rig.model.play(...replies, 'Done.');
  await sendMessage({ tabId: tab.id, installationId: new URL(tab.url).origin }, id, text);
  return id;
}

const SWITCHES = [
  ['the switch', () => saveSettings({ enabled: false }), 'turned off in Settings'],
  ['policy', async () => setPolicy({ enabled: false }), "organization's policy"],
  ['a policy that bars own providers', async () => setPolicy({ allowOwnProviders: false }), 'has been removed'],
  ['disabling the site', () => changeInstallation(ops.url, { enabled: false }), 'turned off on this console'],
  ['removing the provider', () => removeProvider(rig.model.endpoint.baseUrl), 'has been removed'],
  [
    "revoking the site's permission",
    async () => {
      world.withheld.add(ops.url);
      onRevoked({ origins: [`${ops.url}/*`] });
    },
    'no longer lets the copilot reach',
  ],
];
const stoppedBy = (cause) => ({ ending: 'cancelled', problem: { message: expect.stringContaining(cause) } });

// These come before anything follows the switches, so they show that a run's own check is enough.
describe.each(SWITCHES)('a model that goes on writing after %s', (_name, switchOff, cause) => {
  test('has nothing sent, and is not asked again', async () => {
    const { id } = await rig.play(() => switchOff().then(() => together(rename('a'), read('GET /jobs'))));
    expect([ops.changes, rig.model.requests.length]).toEqual([[], 1]);
    expect(await endOf(id)).toMatchObject(stoppedBy(cause));
  });

  test('has the rest of a batch held back', async () => {
    ops.intercept = ({ method }, response) => {
      if (method !== 'PATCH') return false;
      ops.changes.push('PATCH');
      return switchOff().then(() => response.writeHead(204).end());
    };
    const { id } = await rig.play(together(rename('a'), rename('b'), rename('c')));
    expect([ops.changes, rig.model.requests.length]).toEqual([['PATCH'], 1]);
    expect(await endOf(id)).toMatchObject(stoppedBy(cause));
  });
});

describe('while the worker follows the switches', () => {
  let follows = false;
  beforeEach(() => {
    if (!follows) followSwitches();
    follows = true;
  });

  test.each(SWITCHES)('%s ends a reply, a sleeping goal, a card and a sub-agent at once', async (_name, off, cause) => {
    const last = async (id) => (await readEvents(id)).at(-1).type;
    const sleeping = await begin('/goal Watch', call('wait', { minutes: 10, reason: 'Later' }));
    await soon(() => last(sleeping)).toBe('wait_started');
    const { id: asking } = await rig.play(write('DELETE /jobs/j1'));
    const delegating = await begin('Split', ({ text }) =>
      text === 'Split' ? call('delegate', { task: 'x' }) : never(),
    );
    await soon(() => rig.model.requests.length).toBe(2);
    const thinking = await begin('Think', never);
    await soon(() => rig.model.requests.length).toBe(1);
    await off();
    for (const id of [sleeping, asking, delegating, thinking]) {
      await soon(() => endOf(id)).toMatchObject(stoppedBy(cause));
      expect((await readConversation(id)).work.subAgents).toEqual({});
    }
    expect([rig.model.requests.length, (await readConversation(sleeping)).work.goal.status]).toEqual([1, 'paused']);
  });

  test('leave to write unattended ends when it is taken back', async () => {
    await saveSettings({ unattendedWrites: true });
    const replies = [
      'Next round.',
      rename('a'),
      () => saveSettings({ unattendedWrites: false }).then(() => rename('b')),
    ];
    const next = (turn) => {
      const reply = replies.shift();
      return typeof reply === 'function' ? reply(turn) : reply;
    };
    const turn = await rig.ask('/goal Rename', next, next);
    expect([ops.changes.length, turn.item.reason]).toEqual([1, expect.stringContaining('nobody was here')]);
  });

  test('other settings stop nothing', async () => {
    const turn = await rig.play(async () => {
      await Promise.all([saveSettings({ enabled: true }), changeInstallation(ops.url, { colour: 'red' })]);
      onRevoked({ origins: ['https://other.example/*'] });
      return rename('a');
    });
    expect([turn.status, ops.changes.length]).toEqual(['finished', 1]);
  });
});

describe('when someone else signs in', () => {
  beforeEach(async () => rig.open(studio.url + FAILED_RUN, await studio.cookie('owner')));
  const statusIn = (tabId) => panelStatus({ tabId, installationId: studio.url }, { id: studio.url });

  test("a run reads nothing as them, and goes on for its own person's return", async () => {
    const [own, other] = [tab.cookie, await studio.cookie('viewer')];
    const turn = await rig.play(() => {
      tab.cookie = other;
      return read(route('GET /runs'));
    });
    expect([turn.status, turn.steps, rig.model.requests.length]).toEqual(['paused', [], 1]);
    tab.cookie = own;
    expect(await turn.resume()).toMatchObject({ status: 'finished', result: { status: 'done' } });
  });

  test('the popup and the run log learn of it, though no panel has been opened', async () => {
    const { person } = (await rig.play()).events[0].run.owner;
    tab.cookie = await studio.cookie('viewer');
    expect((await peopleLastSeen()).get(studio.url)).toBe(person);
    await checkPeople();
    expect((await peopleLastSeen()).get(studio.url)).toMatch(/viewer/i);
  });

  test('a second window pauses a reply in mid-stream and tells every frame, and half a reply is no answer', async () => {
    const id = await begin('Hello', { text: 'word '.repeat(2000), tokenMs: 10 });
    await soon(() => database.liveReplies.get(id)).toBeDefined();
    const own = tab.cookie;
    tab.cookie = await studio.cookie('viewer');
    const { owner } = await statusIn(2);
    await soon(async () => (await readConversation(id)).status).toBe('paused');
    await soon(() => notices).toContainEqual({ signedIn: { installationId: studio.url, person: owner.person } });
    rig.model.play('All of it.');
    tab.cookie = own;
    await statusIn(tab.id);
    await soon(() => endOf(id)).toMatchObject({ ending: 'finished' });
    expect((await readEvents(id)).flatMap(({ reply }) => reply?.text ?? [])).toEqual(['All of it.']);
  });
});

describe('while storage is full', () => {
  afterEach(() => vi.restoreAllMocks());
  const fill = () =>
    vi.spyOn(database, 'transaction').mockRejectedValue(new DOMException('No room', 'QuotaExceededError'));
  const stall = () => notices.findLast((notice) => 'stalled' in notice)?.stalled;

  test('a run says so, sends nothing unrecorded, and goes on when there is room', async () => {
    const id = await begin('Rename', () => fill() && rename('a'));
    await soon(() => stall()?.message).toContain('storage is full');
    expect(ops.changes).toEqual([]);
    vi.restoreAllMocks();
    await soon(() => endOf(id)).toMatchObject({ ending: 'finished' });
    expect([ops.changes.length, rig.model.requests.length, stall()]).toEqual([1, 2, null]);
  });

  test('a worker that starts meanwhile takes its runs up when there is room', async () => {
    const [{ run }, message] = (await rig.play()).events;
    const id = crypto.randomUUID();
    await appendEvents(id, id, [{ type: 'run_started', run: { ...run, id } }, message]);
    fill();
    const starting = startScheduler();
    await soon(stall).toBeTruthy();
    vi.restoreAllMocks();
    await starting;
    await soon(() => endOf(id)).toMatchObject({ ending: 'finished' });
  });

  test('Stop holds, and is stored when there is room', async () => {
    const id = await begin('Rename', () => fill() && rename('a'));
    await soon(stall).toBeTruthy();
    const stopping = stopRun(id);
    vi.restoreAllMocks();
    await stopping;
    expect([(await endOf(id)).ending, ops.changes]).toEqual(['cancelled', []]);
  });
});
