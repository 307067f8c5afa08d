import { afterAll, beforeEach, expect, test } from 'vitest';
import { startOpsConsole } from '../../support/hostile/ops-console.ts';
import { startIntegrationsRig } from '../../support/integrations/rig.ts';
import { call, read, write } from '../../support/scripted-model.ts';

const { functionCatalog, functionOperations } = await import('../../../lib/catalog/functions.ts');
const { CONNECTION_KINDS } = await import('../../../lib/worker/connection-registry.ts');

const flags = new Map();
const sent = [];
let writeMode;

const input = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const name = { type: 'string' };
const catalog = functionCatalog([
  { name: 'get_flag', summary: 'Read a feature flag', access: 'read', input: input({ name }) },
  {
    name: 'set_flag',
    summary: 'Turn a feature flag on or off',
    access: 'write',
    input: input({ name, on: { type: 'boolean' } }),
  },
  { name: 'export_keys', summary: 'Give the keys of every feature flag', access: 'hidden', input: input({}) },
]);

/** All that a new kind of connection has to write. */
async function featureFlags({ home, handleFor }) {
  const source = {
    id: 'flags',
    name: 'Flags',
    handle: handleFor('Flags'),
    catalog: async () => catalog,
    writeMode: async () => writeMode,
  };
  const isOn = async (effect, gateRead) =>
    (await gateRead({ ...effect, access: 'read', operation: 'get_flag', request: { name: effect.request.name } })).data
      .on;
  const connection = {
    ...source,
    ...functionOperations(source),
    address: 'https://flags.example',
    identify: () => home.identify(),
    async preview(effect, gateRead) {
      const { name, on } = effect.request;
      const shown = { kind: 'server', name: source.name, secrets: [] };
      if (effect.access === 'read') return { ...shown, sentence: `Read ${name}.` };
      const before = await isOn(effect, gateRead);
      const changes = [{ field: 'on', before: String(before), after: String(on) }];
      return { ...shown, sentence: `Turn ${name} ${on ? 'on' : 'off'}.`, changes, baseline: before };
    },
    async send({ operation, request: { name, on } }) {
      sent.push(operation);
      if (operation === 'set_flag' && name !== 'locked') flags.set(name, on);
      return { status: 'done', data: { name, on: flags.get(name) ?? false } };
    },
    async readBack(effect, { baseline }, gateRead) {
      const { name, on } = effect.request;
      if ((await isOn(effect, gateRead)) !== on) return { outcome: 'unchanged' };
      const back = { operationId: `${source.handle}:set_flag`, body: { name, on: baseline } };
      return { outcome: 'done', inverse: { tool: 'call_write_operation', arguments: JSON.stringify(back) } };
    },
  };
  return [connection];
}
CONNECTION_KINDS.push(featureFlags);

const ops = await startOpsConsole();
const rig = await startIntegrationsRig(ops);
afterAll(() => Promise.all([ops.close(), rig.close()]));
beforeEach(() => {
  flags.clear();
  sent.length = 0;
  writeMode = 'ask';
});

const outputs = ({ steps }) => steps.map(({ result }) => result.output);
const turnOn = (name) => write('flags:set_flag', { body: { name, on: true } });

test('its operations are searched, described, checked and read, all but the hidden one', async () => {
  const [found, described, value, wrong, hidden] = outputs(
    await rig.play(
      call('list_operations', { query: 'feature flag' }),
      call('describe_operation', { operationId: 'flags:set_flag' }),
      read('flags:get_flag', { body: { name: 'beta' }, select: 'on' }),
      read('flags:get_flag'),
      write('flags:export_keys'),
    ),
  );
  expect(found).toMatch(/In Flags \(tag "flags"\): 2 matches/);
  expect(found).toContain('read flags:get_flag: Read a feature flag');
  expect(described).toMatch(/Use call_write_operation.*on: boolean/s);
  expect(value).toBe('false');
  expect(wrong).toContain('body.name is required');
  expect(hidden).toContain('Flags has no tool "export_keys"');
  expect(sent).toEqual(['get_flag']);
});

test('a write waits on a card, is read back for its receipt, and can be undone', async () => {
  const asked = await rig.play(turnOn('beta'));
  expect(asked.item.preview).toMatchObject({
    sentence: 'Turn beta on.',
    changes: [{ before: 'false', after: 'true' }],
  });
  expect(sent).not.toContain('set_flag');
  const done = await asked.approve();
  expect(done.steps.at(-1).result.receipt).toMatchObject({ outcome: 'done', sentence: 'Turn beta on' });
  expect(flags.get('beta')).toBe(true);
  await (await done.undo(done.steps.at(-1).call.id)).approve();
  expect(flags.get('beta')).toBe(false);
});

test('a write that did not take says so', async () => {
  const { steps } = await (await rig.play(turnOn('locked'))).approve();
  expect(steps.at(-1).result.receipt.outcome).toBe('unchanged');
});

test('its write mode holds', async () => {
  writeMode = 'read_only';
  expect(outputs(await rig.play(turnOn('beta')))).toEqual([expect.stringContaining('read only')]);
  expect(sent).toEqual([]);
});

test("a read that would tell it the console's data asks first", async () => {
  const asked = await rig.play(read('GET /jobs'), read('flags:get_flag', { body: { name: 'Nightly' } }));
  expect(asked.item.effect.disclosure).toMatchObject({ name: 'Flags', words: ['nightly'] });
  expect(sent).toEqual([]);
});
