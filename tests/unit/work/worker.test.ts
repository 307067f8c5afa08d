import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { startPlainConsole } from '../../support/plain-console.ts';
import { call } from '../../support/scripted-model.ts';
import { sendJson, serve } from '../../support/serve.ts';
import { startWorkerRig, tab } from '../../support/worker-rig.ts';

const { isUnderway } = await import('../../../lib/domain/conversation.ts');
const { resetSettings, saveSettings } = await import('../../../lib/settings/settings.ts');
const { describeWebhook, postToWebhook, saveWebhook } = await import('../../../lib/settings/webhook.ts');
const { readConversation, readEvents } = await import('../../../lib/store/reads.ts');
const { updateConversation } = await import('../../../lib/store/writes/conversations.ts');
const { toJson } = await import('../../../lib/ui/panel/history/export.ts');
const { entriesOf } = await import('../../../lib/ui/panel/thread/entries.ts');
const { startNotifications } = await import('../../../lib/worker/notifications.ts');
const { notify } = await import('../../../lib/worker/notifications.ts');
const { importConversation } = await import('../../../lib/worker/panel/import.ts');
const { openConversation } = await import('../../../lib/worker/control/open-panel.ts');
const { sendMessage } = await import('../../../lib/worker/runs/start-run.ts');
const { actOnWork } = await import('../../../lib/worker/work-actions.ts');

vi.mock('../../../lib/worker/control/open-panel.ts', () => ({ openConversation: vi.fn(async () => {}) }));

const shown = new Map();
let [badge, click] = ['', undefined];
Object.assign(chrome, {
  action: { setBadgeText: ({ text }) => (badge = text) },
  windows: { getAll: async () => [{ focused: true }] },
  notifications: {
    create: (id, options) => shown.set(id, options),
    clear: (id) => shown.delete(id),
    onClicked: { addListener: (listener) => (click = listener) },
  },
});
const posts = [];
const hook = await serve((request, body, response) => {
  posts.push({ path: request.url, ...JSON.parse(body) });
  if (request.url === '/moved') response.writeHead(307, { location: '/secret-path' }).end();
  else sendJson(response, {}, request.url === '/busy' && postsOf('busy').length === 1 ? 503 : 200);
});
const [rig, jobs] = await Promise.all([startWorkerRig(), startPlainConsole()]);
await rig.open(jobs.url, 'session=open');
startNotifications();
const binding = { tabId: tab.id, installationId: jobs.url };
afterAll(() => Promise.all([rig.close(), jobs.close(), hook.close()]));
beforeEach(async () => {
  await Promise.all([saveWebhook(`${hook.url}/secret-path`), resetSettings(['planFirst', 'notifyByWebhook'])]);
});

const soon = (read) => expect.poll(read, { interval: 5, timeout: 10_000 });
const postsOf = (id) => posts.filter(({ conversationId }) => conversationId === id);
const ask = call('ask_person', { question: 'A private question' });

async function begin(text, reply, status = 'waiting') {
  const id = crypto.randomUUID();
  rig.model.play(reply);
  await sendMessage(binding, id, text);
  await soon(async () => (await readConversation(id)).status).toBe(status);
  return { id, act: (kind, more) => actOnWork(binding, id, { kind, ...more }), row: () => readConversation(id) };
}

test('a goal that waits is announced in all three ways, and reading it clears the badge', async () => {
  const { id } = await begin('/goal <!channel> password=hunter22', ask);
  await soon(() => shown.get(id)?.title).toMatch(/^Waiting for you/);
  await soon(() => postsOf(id)).toMatchObject([{ path: '/secret-path', event: 'waiting', url: jobs.url }]);
  expect(JSON.stringify(posts)).not.toMatch(/hunter22|private question/);
  expect(postsOf(id)[0].text).toContain('&lt;!channel&gt;');
  expect(badge).toBe('1');
  click(id);
  expect(openConversation).toHaveBeenCalledWith(id);
  await updateConversation(id, { unread: false });
  await soon(() => badge).toBe('');
});

test('a reply is announced only if it took a minute, and only to a webhook that is on', async () => {
  const { id } = await begin('Hello', 'Hi.', 'finished');
  const end = (await readEvents(id)).at(-1);
  await saveSettings({ notifyInBrowser: false });
  await notify(end);
  expect(postsOf(id)).toEqual([]);
  await notify({ ...end, at: end.at + 60_000 });
  await saveSettings({ notifyByWebhook: false });
  await notify({ ...end, at: end.at + 60_000 });
  expect([postsOf(id).map(({ event }) => event), shown.has(id)]).toEqual([['finished'], false]);
});

test('a webhook that redirects is not followed, and its failure is kept without its address', async () => {
  await saveWebhook(`${hook.url}/moved`);
  await expect(postToWebhook({ conversationId: 'moved' })).rejects.toThrow('redirected');
  expect(postsOf('moved')).toHaveLength(1);
  expect(await describeWebhook()).toEqual({ origin: hook.url, problem: expect.not.stringContaining('/moved') });
  await expect(saveWebhook('not an address')).rejects.toThrow('starts with https://');
});

test('a notice that the webhook was too busy for is posted again', async () => {
  await saveWebhook(`${hook.url}/busy`);
  await postToWebhook({ conversationId: 'busy' });
  expect([postsOf('busy').length, (await describeWebhook()).problem]).toEqual([2, undefined]);
});

test('a paused goal is not underway, and dropping it leaves nothing waiting', async () => {
  const { act, row } = await begin('/goal Watch', ask);
  await act('pause_goal');
  expect([(await row()).status, isUnderway(await row())]).toEqual(['paused', false]);
  await act('drop_goal');
  expect(await row()).toMatchObject({ status: 'cancelled', work: { goal: undefined } });
  await expect(act('resume_goal')).rejects.toThrow('no paused goal');
});

test('leaving plan mode stops the run, and is refused while every task needs a plan', async () => {
  const { act, row } = await begin('/plan Tidy', call('propose_plan', { steps: ['Delete'] }));
  await saveSettings({ planFirst: true });
  await expect(act('drop_plan')).rejects.toThrow('Plan first is on');
  await saveSettings({ planFirst: false });
  await act('drop_plan');
  expect(await row()).toMatchObject({ status: 'cancelled', work: { planning: false } });
});

test('an imported conversation offers nothing for its open question or goal, and takes no answer', async () => {
  const events = await readEvents((await begin('/goal Watch', ask)).id);
  const id = await importConversation(events[0].run.owner, toJson('Watch', events));
  expect(entriesOf(await readEvents(id)).filter(({ kind }) => kind === 'wait')).toMatchObject([{ isOpen: false }]);
  expect((await readConversation(id)).work).toBeUndefined();
  for (const action of [
    { kind: 'resume_goal' },
    { kind: 'answer', callId: events.at(-1).callId, answer: { text: 'x' } },
  ]) {
    await expect(actOnWork(binding, id, action)).rejects.toThrow('for reading only');
  }
});
