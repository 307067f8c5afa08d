import 'fake-indexeddb/auto';
import { signal } from '@preact/signals';
import { beforeEach, expect, test, vi } from 'vitest';
import { blankInstallation } from '../../../lib/domain/installation.ts';

const installation = blankInstallation('https://console.test');
const worker = { binding: signal({ installation }), answer: undefined };
vi.stubGlobal('document', {});
vi.doMock('../../../lib/ui/panel/state/worker-port.ts', () => ({
  binding: worker.binding,
  request: async ({ type }) => (type === 'status' ? worker.answer.promise : undefined),
}));
const { draft, followDraft, setDraft } = await import('../../../lib/ui/panel/state/draft.ts');
const { leaveWhatIsGone } = await import('../../../lib/ui/panel/state/leave.ts');
const { checkStatus } = await import('../../../lib/ui/panel/state/status.ts');
const { view } = await import('../../../lib/ui/panel/state/view.ts');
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
