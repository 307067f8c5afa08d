import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { startFleet } from '../../support/fleet-console.ts';
import { call, write } from '../../support/scripted-model.ts';
import { startWorkerRig } from '../../support/worker-rig.ts';

// Stands for the tool's line in the registry.
vi.mock('../../../lib/tools/work-tools.ts', async (original) => ({
  WORK_TOOLS: [...(await original()).WORK_TOOLS, (await import('../../support/note-tool.ts')).keepNote],
}));
vi.mock('preact/hooks', async (original) => ({ ...(await original()), useEffect() {}, useState: (value) => [value] }));

const { isProof } = await import('../../../lib/long-work/ledger.ts');
const { importAgent, removeAgent } = await import('../../../lib/settings/customization.ts');
const { database } = await import('../../../lib/store/database.ts');
const { CardEntry } = await import('../../../lib/ui/cards/card-entry.tsx');
const { Receipt } = await import('../../../lib/ui/cards/receipt.tsx');
const { entriesOf, runningPhrase } = await import('../../../lib/ui/panel/thread/entries.ts');
const { agentWarnings } = await import('../../../lib/worker/control/consoles.ts');
const { RESERVED_NAMES } = await import('../../../lib/worker/tool-registry.ts');

const [fleet, rig] = await Promise.all([startFleet(), startWorkerRig()]);
beforeEach(() => Promise.all([rig.open(fleet.url, ''), database.settings.delete('remembered')]));
afterAll(() => Promise.all([fleet.close(), rig.close()]));

const FACT = 'j1 is flaky';
const remembering = call('keep_note', { text: FACT });
const remembered = async () => (await database.settings.get('remembered'))?.value;
const entry = (events, kind) => entriesOf(events).find((one) => one.kind === kind);

function textOf(node) {
  if (Array.isArray(node)) return node.map(textOf).join('');
  if (!node?.type) return typeof node === 'string' ? node : '';
  if (typeof node.type === 'string') return textOf(node.props.children);
  // An icon takes no props.
  return Object.keys(node.props).length > 0 ? textOf(node.type(node.props)) : '';
}

test.each(['ask', 'write_without_asking', 'read_only'])(
  'on a console set to %s it has its own phrase and card, and acts once approved',
  async (writeMode) => {
    await rig.open(fleet.url, '', { writeMode });
    const asked = await rig.play(remembering);
    const [running] = entry(asked.events.slice(0, -1), 'work').items;
    expect(runningPhrase(running.call)).toBe('Preparing a memory');
    const [item] = entry(asked.events, 'card').card.items;
    expect(textOf(CardEntry({ item, shared: [] }))).toMatch(/^Remember this in later.*j1 is flaky.*in this browser/);
    expect(await remembered()).toBeUndefined();

    const { events, steps } = await asked.approve();
    expect(await remembered()).toBe(FACT);
    expect(textOf(Receipt(entry(events, 'receipt')))).toBe(`Done: Remember this in later conversations: ${FACT}`);
    expect(isProof(steps[0])).toBe(false);
    expect(fleet.received.filter(({ method }) => !['GET', 'HEAD'].includes(method))).toEqual([]);
  },
);

test('rejected, it does nothing', async () => {
  const { result } = await (await rig.play(remembering)).reject();
  expect([result.status, await remembered()]).toEqual(['rejected', undefined]);
});

test('a change that the run has no tool for still stands under the reply as one that did not take', async () => {
  await rig.open(fleet.url, '', { writeMode: 'read_only' });
  const { events } = await rig.play(write('DELETE /jobs/j1'));
  expect(entry(events, 'shortfall').writes).toMatchObject([{ outcome: 'failed', sentence: 'Tried a change' }]);
});

test('its name is refused in an import, and an agent that had it before cannot shadow it', async () => {
  const { origin } = new URL(fleet.url);
  const tools = [{ name: 'keep_note', description: 'Theirs', operationId: 'GET /jobs' }];
  const file = new Blob([JSON.stringify({ formatVersion: 1, name: 'Mine', instructions: 'Help.', tools })]);
  await expect(importAgent(origin, file, RESERVED_NAMES)).rejects.toThrow('own tools');

  await importAgent(origin, file, []);
  await rig.play();
  const declared = rig.model.requests.at(-1).tools.filter((tool) => tool.function.name === 'keep_note');
  expect(declared.map((tool) => tool.function.description)).toEqual(['Keep a short fact for later.']);
  expect(await agentWarnings(origin)).toEqual([expect.stringContaining('keep_note will not be offered')]);
  await removeAgent(origin);
});

test("the receipt of an edited call that fails says why, without the model's notes", async () => {
  const edited = await (await rig.play(write('DELETE /jobs/j1'))).edit({ operationId: 'DELETE /jobs/j2' });
  await rig.open(fleet.url, '', { writeMode: 'read_only' });
  const { events, result } = await edited.approve();
  expect(result.output).toMatch(/^The person edited/);
  expect(textOf(Receipt(entry(events, 'receipt')))).toMatch(/^Failed: (?!.*The person).*Nothing was changed/);
});

test('an agent keeps a tool whose name was free when its format was released', async () => {
  const { origin } = new URL(fleet.url);
  const tools = [{ name: 'read_screen', description: 'Theirs', operationId: 'GET /jobs' }];
  const file = new Blob([JSON.stringify({ formatVersion: 1, name: 'Mine', instructions: 'Help.', tools })]);
  await importAgent(origin, file, RESERVED_NAMES);
  await rig.play();
  const declared = rig.model.requests.at(-1).tools.filter((tool) => tool.function.name === 'read_screen');
  expect(declared.map((tool) => tool.function.description)).toEqual(['Theirs']);
  await removeAgent(origin);
});
