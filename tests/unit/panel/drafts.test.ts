import 'fake-indexeddb/auto';
import { signal } from '@preact/signals';
import { beforeEach, expect, test, vi } from 'vitest';
import { blankInstallation } from '../../../lib/domain/installation.ts';

const installation = blankInstallation('https://console.test');
const worker = { binding: signal({ installation, status: { installation } }), answer: undefined, sends: [], saved: {} };
vi.stubGlobal('document', new EventTarget());
vi.stubGlobal('addEventListener', () => {});
vi.doMock('../../../lib/ui/panel/state/worker-port.ts', () => ({
  binding: worker.binding,
  Dropped: class {},
  async request(message) {
    if (message.type === 'status') return worker.answer.promise;
    if (message.type === 'save_draft') worker.saved[message.conversationId ?? ''] = message.text;
    if (message.type === 'send')
      await new Promise((resolve, reject) => worker.sends.push({ ...message, resolve, reject }));
  },
}));
const { draft, followDraft, sendDraft, setDraft } = await import('../../../lib/ui/panel/state/draft.ts');
const { leaveWhatIsGone } = await import('../../../lib/ui/panel/start.tsx');
const { checkStatus, followStatus } = await import('../../../lib/ui/panel/state/status.ts');
const { view } = await import('../../../lib/ui/panel/state/view.ts');
followStatus(() => true);
followDraft();
leaveWhatIsGone();

async function find(person, typedMeanwhile) {
  worker.answer = Promise.withResolvers();
  const checked = checkStatus();
  if (typedMeanwhile) setDraft(typedMeanwhile);
  worker.answer.resolve({ installation, owner: { installationId: installation.id, project: '', person } });
  await checked;
}

beforeEach(async () => {
  await find('owner');
  setDraft('Private. ');
});

test.each([
  ['after', 'Private. Mine', 'Mine'],
  ['over', 'Mine', 'Mine'],
  ['into', 'Privat', ''],
])(
  "of what a newcomer types %s someone's draft before the panel knows, only their own stays",
  async (_, typed, kept) => {
    await find('viewer', typed);
    await expect.poll(() => draft.value).toBe(kept);
  },
);

test("what was typed under someone else's conversation follows the view to the empty one", async () => {
  view.value = { open: true, history: false, conversationId: 'theirs' };
  await find('viewer', 'Mine');
  view.value = { open: true, history: false };
  expect(draft.value).toBe('Mine');
});

test('what is typed after Enter follows a first message into its conversation, and nothing is unsaved meanwhile', async () => {
  setDraft('First');
  const sent = sendDraft();
  setDraft(`${draft.value}Second`);
  await expect.poll(() => worker.saved['']).toBe('First\n\nSecond');
  const { conversationId, text, resolve } = worker.sends.pop();
  view.value = { open: true, history: false, conversationId };
  resolve();
  await sent;
  expect([text, draft.value]).toEqual(['First', 'Second']);
  await expect.poll(() => worker.saved).toMatchObject({ '': '', [conversationId]: 'Second' });
  view.value = { open: true, history: false };
});

test('a refused message comes back to the composer with all that followed it, none of which is sent', async () => {
  const sent = ['One', 'Two'].map((text) => {
    setDraft(text);
    return sendDraft();
  });
  setDraft('Three');
  await expect.poll(() => worker.sends.length).toBe(1);
  worker.sends.pop().reject(new Error('No model'));
  await Promise.all(sent);
  expect([draft.value, worker.sends]).toEqual(['One\n\nTwo\n\nThree', []]);
});
