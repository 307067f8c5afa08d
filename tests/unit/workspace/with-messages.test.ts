import { afterAll, expect, test, vi } from 'vitest';
import { startPlainConsole } from '../../support/plain-console.ts';
import { call } from '../../support/scripted-model.ts';
import { startWorkerRig, tab } from '../../support/worker-rig.ts';

vi.mock('../../../lib/worker/offscreen/client.ts', async (original) => ({
  ...(await original()),
  ...(await import('../../support/jobs-in-node.ts')),
}));
const { database } = await import('../../../lib/store/database.ts');
const { readConversation } = await import('../../../lib/store/reads.ts');
const { sendMessage } = await import('../../../lib/worker/runs/start-run.ts');
const { actOnWork } = await import('../../../lib/worker/work-actions.ts');
const { answerWorkspace } = await import('../../../lib/worker/panel/requests.ts');

const [rig, jobs] = await Promise.all([startWorkerRig(), startPlainConsole()]);
await rig.open(jobs.url, 'session=open');
afterAll(() => Promise.all([rig.close(), jobs.close()]));
const binding = { tabId: tab.id, installationId: jobs.url };

const add = ({ events }, name, place) =>
  answerWorkspace(binding, events[0].run.owner, { type: 'add_file', name, dataUrl: 'data:,Some%20notes', ...place });
const filesOf = async (id) =>
  (await database.files.filter((file) => file.conversationId === id).toArray()).map(({ name, state }) => [name, state]);

test('a queued file stays from the model until its message is sent, and goes if that is removed', async () => {
  const turn = await rig.play(call('call_write_operation', { operationId: 'DELETE /jobs/j1' }));
  for (const name of ['gone.txt', 'sent.txt']) {
    await add(turn, name, { conversationId: turn.id });
    await turn.say(`See ${name}`);
  }
  expect(await filesOf(turn.id)).toEqual([
    ['gone.txt', 'queued'],
    ['sent.txt', 'queued'],
  ]);
  const [{ id }] = (await readConversation(turn.id)).work.queue;
  await actOnWork(binding, turn.id, { kind: 'change_queued', id, change: { kind: 'remove' } });
  rig.model.play(({ text }) => (text.startsWith('See') ? call('list_files', {}) : 'Done.'), 'Done.');
  const { result } = await turn.approve();
  expect([await filesOf(turn.id), result.output]).toEqual([
    [['sent.txt', 'kept']],
    expect.stringContaining('sent.txt'),
  ]);
});

test.each(['composer', 'card'])('a file goes with the answer to a question, from the %s', async (place) => {
  const turn = await rig.play(call('ask_person', { question: 'Which list?' }));
  await add(turn, 'list.txt', { conversationId: turn.id });
  const answer = { kind: 'answer', callId: turn.events.at(-1).callId, answer: { text: 'This' } };
  await (place === 'card' ? actOnWork(binding, turn.id, answer) : turn.say('This'));
  const { result, events } = await turn.rest();
  expect([result.output, await filesOf(turn.id)]).toEqual([
    expect.stringContaining('list.txt'),
    [['list.txt', 'kept']],
  ]);
  expect(events.find(({ type }) => type === 'wait_ended').addedFiles).toMatchObject([{ name: 'list.txt' }]);
});

test('a file that is added as the first message leaves waits in that conversation, not the next', async () => {
  const turn = await rig.play();
  await add(turn, 'late.txt', { becomes: turn.id });
  await add(turn, 'first.txt', { becomes: 'not-begun' });
  const next = await rig.play();
  expect(await Promise.all([turn.id, next.id, ''].map(filesOf))).toEqual([
    [['late.txt', 'unsent']],
    [['first.txt', 'kept']],
    [],
  ]);
});

test('an edited message keeps its file', async () => {
  await add(await rig.play(), 'notes.txt', {});
  const turn = await rig.play();
  await sendMessage(binding, turn.id, 'In other words', turn.events.find(({ type }) => type === 'message').seq);
  await turn.rest();
  expect(rig.model.requests.at(-1).messages.at(-1).content).toMatch(/notes\.txt.*In other words/s);
  expect(await filesOf(turn.id)).toEqual([['notes.txt', 'kept']]);
});
