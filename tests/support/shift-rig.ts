import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, beforeEach, vi } from 'vitest';
import { startIntegrationsRig } from './integrations/rig.ts';
import { sessionArea, tab } from './worker-rig.ts';

const { database } = await import('../../lib/store/database.ts');
const { startScheduler } = await import('../../lib/worker/runs/scheduler.ts');
const { actOnShift } = await import('../../lib/worker/shift/actions.ts');
const { tick, wake } = await import('../../lib/worker/shift/clock.ts');
const { readConsoleTab } = await import('../../lib/worker/console-tab.ts');

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/**
 * The worker with a clock that a test moves, and no console tab unless the test opens one. A worker that has been
 * killed can reach neither the store nor the network, so whatever it was at comes to nothing.
 */
export async function startShiftRig(home) {
  const rig = await startIntegrationsRig(home);
  const state = { alarm: undefined, writesLeft: Infinity, isDead: false, tabs: [], asked: [], kills: 0 };
  let [underway, activity] = [0, 0];
  const killed = () => new DOMException('The worker has been killed.', 'DataError');

  const { transaction } = IDBDatabase.prototype;
  IDBDatabase.prototype.transaction = function (names, mode, ...rest) {
    if (mode === 'readwrite' && state.writesLeft-- === 0) state.isDead = true;
    if (state.isDead) throw killed();
    const opened = transaction.call(this, names, mode, ...rest);
    underway++;
    activity++;
    for (const end of ['complete', 'abort']) opened.addEventListener(end, () => underway--);
    return opened;
  };
  // Dexie holds on to the method that it found when it opened.
  database.close({ disableAutoOpen: false });
  const { fetch } = globalThis;
  globalThis.fetch = async (...request) => {
    if (state.isDead) throw killed();
    underway++;
    return fetch(...request).finally(() => underway--);
  };
  const { sendMessage } = chrome.tabs;
  Object.assign(chrome.tabs, {
    query: async () => state.tabs,
    get: async (id) => (id < 0 ? Promise.reject(new Error('No such tab.')) : tab),
    sendMessage: (id, request) => state.asked.push(request.type) && sendMessage(id, request),
  });
  chrome.alarms = {
    create: async (name, { when }) => name === 'shift' && !state.isDead && Object.assign(state, { alarm: when }),
    clear: async () => state.isDead || Object.assign(state, { alarm: undefined }),
    onAlarm: { addListener() {} },
  };

  async function quiet() {
    for (let calm = 0, seen = activity; calm < 20; seen = activity) {
      await nextTurn();
      calm = underway === 0 && seen === activity ? calm + 1 : 0;
    }
  }

  /** Waits for `work` and every run that it starts. If the worker dies on the way, the next one takes over. */
  async function settle(work) {
    await work.catch((error) => state.isDead || Promise.reject(error));
    const isGoing = () =>
      database.conversations
        .where({ status: 'going' })
        .count()
        .catch(() => 0);
    while (await isGoing()) await new Promise((resolve) => setTimeout(resolve, 5));
    await quiet();
    if (!state.isDead) return;
    Object.assign(state, { isDead: false, writesLeft: Infinity, kills: state.kills + 1 });
    await settle(Promise.all([startScheduler(), wake()]));
  }

  async function reset(time = '2026-06-01T07:58:30Z', zone = 'UTC') {
    vi.stubEnv('TZ', zone);
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
    Object.assign(state, { alarm: undefined, writesLeft: Infinity, tabs: [], asked: [] });
    const names = ['duties', 'findings', 'conversations', 'events', 'runs', 'steps'];
    await Promise.all(names.map((name) => database.table(name).clear()));
    sessionArea.items.delete('shift-sign-in-probe');
    await readConsoleTab({ tabId: tab.id, installationId: home.url });
    rig.model.play('All is well.');
  }
  beforeEach(() => reset());
  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });

  const shift = {
    ...rig,
    state,
    reset,
    settle,
    async act(action, here = undefined) {
      const id = await actOnShift(action, here);
      await settle(tick());
      return id;
    },
    save: (draft) => shift.act({ kind: 'save', installationId: home.url, draft }),
    schedule: (cron, more) => shift.save({ kind: 'question', name: 'Check', prompt: 'Is all well?', cron, ...more }),
    /** Moves the clock at a stroke, as sleep does. The worker hears of it only if its alarm is then due. */
    async jump(ms) {
      vi.setSystemTime(Date.now() + ms);
      if (state.alarm <= Date.now()) await settle(wake());
    },
    /** Lets time pass with the browser open, from alarm to alarm. */
    async pass(ms) {
      const end = Date.now() + ms;
      while (Date.now() < end) await shift.jump(Math.max(1, Math.min(state.alarm ?? end, end) - Date.now()));
    },
    restartBrowser() {
      sessionArea.items.clear();
      state.alarm = undefined;
      return settle(Promise.all([startScheduler(), wake()]));
    },
    duty: (id) => database.duties.get(id),
    runs: (dutyId) => database.conversations.where({ dutyId }).sortBy('createdAt'),
    findings: () => database.findings.orderBy('at').toArray(),
  };
  return shift;
}
