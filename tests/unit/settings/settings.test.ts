import '../../support/managed-storage.ts';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { blankInstallation, originsAwaitingConsent } from '../../../lib/domain/installation.ts';
import {
  BUILT_IN_INSTRUCTIONS,
  importAgent,
  pickModel,
  publishInstructions,
  readCustomization,
  removeAgent,
  saveInstructions,
} from '../../../lib/settings/customization.ts';
import { settingsAddress } from '../../../lib/settings/fix-route.ts';
import { awaitingFirstVisit, readInstallation, saveInstallation } from '../../../lib/settings/installations.ts';
import { saveKey } from '../../../lib/settings/keys.ts';
import { listMcpServers, readMcpToken, saveMcpServer, saveMcpToken } from '../../../lib/settings/mcp-servers.ts';
import { turnedOffAt } from '../../../lib/settings/on-switch.ts';
import { readPolicy } from '../../../lib/settings/policy.ts';
import {
  connectModel,
  listProviders,
  readProviderSecrets,
  removeProvider,
  saveListedSizes,
  saveProvider,
} from '../../../lib/settings/providers.ts';
import { migrateContextSizes, runSettingsFor } from '../../../lib/settings/run-settings.ts';
import { readSettings, saveSettings } from '../../../lib/settings/settings.ts';
import { readSearchKey, saveSearchKey } from '../../../lib/settings/web-search.ts';
import { database } from '../../../lib/store/database.ts';
import { BUILT_IN_TOOLS, RESERVED_NAMES } from '../../../lib/worker/tool-registry.ts';
import { setPolicy } from '../../support/managed-storage.ts';

const site = { ...blankInstallation('https://console.test/airflow'), enabled: true };
const own = { id: 'own', name: 'Own', baseUrl: 'https://own.test/v1' };
const gateway = { id: 'gateway', name: 'Gateway', baseUrl: 'https://gateway.test/v1', apiKey: 'gateway-key' };
const agentText = readFileSync('docs/examples/agent.json', 'utf8');
const agentFile = (change = {}) => new Blob([JSON.stringify({ ...JSON.parse(agentText), ...change })]);
const connect = () => connectModel(own.baseUrl, 'default', { apiKey: 'own-key' });

describe('providers', () => {
  test('a saved key survives an edit, but does not follow its provider to another origin', async () => {
    await saveProvider(own, { apiKey: 'own-key' });
    await saveProvider({ ...own, baseUrl: 'https://own.test/v2' }, {});
    expect((await readProviderSecrets(own)).apiKey).toBe('own-key');
    const moved = { ...own, baseUrl: 'https://elsewhere.test/v1' };
    await saveProvider(moved, {});
    expect((await readProviderSecrets(moved)).apiKey).toBeUndefined();
    await saveProvider(own, {});
    expect((await readProviderSecrets(own)).apiKey).toBe('own-key');
  });

  async function sizeOn(model) {
    await saveSettings({ defaultModel: { providerId: 'own', model } });
    return (await runSettingsFor(site)).provider.contextTokens;
  }

  test("each model runs with its own context size: the person's, else the list's", async () => {
    await saveProvider(own, {}, new Map([['small', 8000]]));
    await saveListedSizes(
      own,
      ['small', 'large'].map((id) => ({ id, contextTokens: 200_000 })),
    );
    expect([await sizeOn('small'), await sizeOn('large'), await sizeOn('other')]).toEqual([8000, 200_000, undefined]);
  });

  test('a size that was stored for a whole provider stays with the model that ran on it', async () => {
    await saveProvider({ ...own, contextTokens: 8000 }, { apiKey: 'own-key' });
    expect(await sizeOn('small')).toBe(8000);
    await migrateContextSizes();
    expect([await sizeOn('large'), await sizeOn('small')]).toEqual([undefined, 8000]);
    expect((await readProviderSecrets(own)).apiKey).toBe('own-key');
  });

  test('removing a provider deletes its key, and a pick of it never falls to another provider', async () => {
    await connect();
    await saveProvider({ ...own, baseUrl: 'http://localhost:1234/v1' }, { apiKey: 'local-key' });
    await pickModel(site.id, { providerId: 'own', model: 'private' });
    await removeProvider('own');
    expect(JSON.stringify(await database.keys.toArray())).not.toContain('local-key');
    await expect(runSettingsFor(site)).rejects.toMatchObject({ cause: 'no_model' });
  });
});

describe('instructions and model', () => {
  test('the first edit is published at once, later ones from the history, and a reset keeps the history', async () => {
    const running = async () => (await readCustomization(site.id)).instructions;
    await saveInstructions(site.id, 'One');
    await saveInstructions(site.id, 'Two');
    expect(await running()).toBe('One');
    await publishInstructions(site.id, 2);
    expect(await running()).toBe('Two');
    await publishInstructions(site.id, undefined);
    expect(await readCustomization(site.id)).toMatchObject({
      instructions: BUILT_IN_INSTRUCTIONS,
      versions: { length: 2 },
    });
  });

  test("a pick outranks the agent's model, which outranks the default, and with none the error names the screen", async () => {
    await expect(runSettingsFor(site)).rejects.toThrow('Settings › Models');
    await connect();
    await importAgent(site.id, agentFile({ model: 'of-the-agent' }), RESERVED_NAMES);
    expect(await runSettingsFor(site)).toMatchObject({ agent: 'on-call', model: 'of-the-agent' });
    await pickModel(site.id, { providerId: own.baseUrl, model: 'picked' });
    expect((await runSettingsFor(site)).model).toBe('picked');
    await pickModel(site.id, undefined);
    await removeAgent(site.id);
    expect(await runSettingsFor(site)).toMatchObject({ agent: 'studio-copilot', model: 'default' });
  });

  test("removing an agent publishes the person's instructions again", async () => {
    await saveInstructions(site.id, 'Mine');
    await importAgent(site.id, agentFile(), RESERVED_NAMES);
    await importAgent(site.id, agentFile({ instructions: 'Theirs' }), RESERVED_NAMES);
    expect((await readCustomization(site.id)).instructions).toBe('Theirs');
    await removeAgent(site.id);
    expect((await readCustomization(site.id)).instructions).toBe('Mine');
    await publishInstructions(site.id, undefined);
    await importAgent(site.id, agentFile(), RESERVED_NAMES);
    await removeAgent(site.id);
    expect((await readCustomization(site.id)).instructions).toBe(BUILT_IN_INSTRUCTIONS);
  });

  const [tool] = JSON.parse(agentText).tools;
  test.each([
    [{ tools: [{ ...tool, name: 'confirm_operation' }] }, /confirm_operation.* own tools/],
    [{ tools: [tool, tool] }, /Two tools are named .*failed_runs/],
    [{ tools: [{ ...tool, arguments: {} }] }, /\{\{project\}\} is not one/],
    [{ formatVersion: 2 }, /reads formatVersion 1/],
    [{ access: 'read' }, /access/],
  ])('a bad definition is refused by name and leaves the agent as it was: %#', async (change, message) => {
    await importAgent(site.id, agentFile(), RESERVED_NAMES);
    await expect(importAgent(site.id, agentFile({ ...change, name: 'other' }), RESERVED_NAMES)).rejects.toThrow(
      message,
    );
    expect((await readCustomization(site.id)).agent.name).toBe('on-call');
  });

  test.each(['utf16le', 'latin1'])('a definition saved as %s keeps its letters', async (encoding) => {
    const text = await agentFile({ instructions: 'Köln first.' }).text();
    await importAgent(site.id, new Blob([Buffer.from(text, encoding)]), RESERVED_NAMES);
    expect((await readCustomization(site.id)).agent.instructions).toBe('Köln first.');
  });

  test('a definition saved with a byte-order mark and CRLF reads the same', async () => {
    await importAgent(site.id, new Blob([`\uFEFF${agentText.replaceAll('\n', '\r\n')}`]), RESERVED_NAMES);
    expect((await readCustomization(site.id)).agent.tools).toHaveLength(2);
  });
});

test("an MCP server's address is edited in place, and its token follows it only within its origin", async () => {
  const [first, second, third] = ['https://a.test/sse', 'https://a.test/mcp', 'https://b.test/mcp'];
  const at = (url) => ({ name: 'Tracker', auth: 'token', url });
  await saveMcpServer(at(first));
  await saveMcpToken(first, 'mcp-key');
  await saveMcpServer(at(second), first);
  expect(await readMcpToken(at(second))).toBe('mcp-key');
  await saveSettings({ serversAllowedData: [second] });
  await saveMcpServer(at(third), second);
  expect((await readSettings()).serversAllowedData).toEqual([]);
  expect(await listMcpServers()).toMatchObject([{ url: third }]);
  expect(JSON.stringify(await database.keys.toArray())).not.toContain('mcp-key');
  await saveMcpServer({ name: 'Other', url: first });
  await expect(saveMcpServer(at(first), third)).rejects.toThrow('added already, as Other');
});

test("one search service's key, of this release or the last, outlasts saving another's", async () => {
  const [brave, tavily] = [{ url: 'https://brave.test' }, { url: 'https://tavily.test' }];
  await saveKey('web-search', brave.url, 'old');
  await saveSearchKey(tavily, 'new');
  expect([await readSearchKey(brave), await readSearchKey(tavily)]).toEqual(['old', 'new']);
  await saveSearchKey(brave, '');
  expect([await readSearchKey(brave), await readSearchKey(tavily)]).toEqual([undefined, 'new']);
});

test('a fix button leads to the page and tab that cure the problem', async () => {
  const pageFor = async (cause) => (await settingsAddress(site.id, cause)).split('/').at(-1);
  expect([await pageFor('no_document'), await pageFor('no_model')]).toEqual(['connection', 'start']);
  await saveProvider(own, {});
  expect(await pageFor('no_model')).toBe('models');
  await pickModel(site.id, { providerId: 'gone', model: 'm' });
  expect(await pageFor('no_model')).toBe('agent');
  expect(await pageFor('turned_off')).toBe(encodeURIComponent(site.id));
  await saveSettings({ enabled: false });
  expect(await pageFor('turned_off')).toBe('general');
});

describe('policy', () => {
  test("a managed setting wins and cannot be saved, and the person's own returns when the policy goes", async () => {
    await saveSettings({ injectionGuard: false, planFirst: true });
    setPolicy({ injectionGuard: true, keyOfALaterRelease: 1 });
    expect(await readSettings()).toMatchObject({ enabled: true, injectionGuard: true, planFirst: true });
    await expect(saveSettings({ injectionGuard: false })).rejects.toThrow('set by your organization');
    setPolicy({});
    expect((await readSettings()).injectionGuard).toBe(false);
  });

  test("the gateway's key stays out of the run and goes to no other address", async () => {
    setPolicy({ providers: [gateway], defaultModel: { providerId: 'gateway', model: 'large' } });
    const settings = await runSettingsFor(site);
    expect(JSON.stringify([settings, await listProviders()])).not.toContain('gateway-key');
    expect(await readProviderSecrets(settings.provider)).toEqual({ apiKey: 'gateway-key' });
    expect(await readProviderSecrets({ ...settings.provider, baseUrl: own.baseUrl })).toEqual({});
  });

  test('with own providers forbidden, one saved earlier can neither start a run nor resume one', async () => {
    await connect();
    const { provider } = await runSettingsFor(site);
    setPolicy({ providers: [gateway], allowOwnProviders: false });
    await expect(runSettingsFor(site)).rejects.toMatchObject({ cause: 'no_model' });
    await expect(readProviderSecrets(provider)).rejects.toThrow('set by your organization');
    await expect(saveProvider(own, {})).rejects.toThrow('set by your organization');
  });

  test('an entry covers the consoles below its address, and leave to write ends with the policy', async () => {
    const entry = { url: 'https://console.test/', writeMode: 'write_without_asking', apiBase: 'https://api.test/v1' };
    setPolicy({ installations: [entry, { url: 'https://console.test/air', name: 'A neighbour' }] });
    await saveInstallation(site);
    const managed = await readInstallation(site.id);
    expect(managed).toMatchObject({ name: site.name, writeMode: 'write_without_asking' });
    expect(originsAwaitingConsent(managed)).toEqual([]);
    expect(awaitingFirstVisit(await readPolicy(), [managed]).map(({ name }) => name)).toEqual(['A neighbour']);
    await saveInstallation(managed);
    setPolicy({});
    expect((await readInstallation(site.id)).writeMode).toBe('ask');
  });

  test("the organization's agent and standing instructions displace the person's", async () => {
    await connect();
    await saveInstructions(site.id, 'Mine');
    setPolicy({ standingInstructions: 'First.', installations: [{ url: site.id, agent: agentText }] });
    expect((await runSettingsFor(site)).instructions).toBe(`First.\n\n${JSON.parse(agentText).instructions}`);
    await expect(saveInstructions(site.id, 'Again')).rejects.toThrow('set by your organization');
  });

  test('with own instructions forbidden, none that the person wrote is sent', async () => {
    await connect();
    await saveSettings({ standingInstructions: 'Mine' });
    await importAgent(site.id, agentFile(), RESERVED_NAMES);
    setPolicy({ allowOwnInstructions: false });
    expect(await runSettingsFor(site)).toMatchObject({ instructions: BUILT_IN_INSTRUCTIONS, agentTools: undefined });
  });

  test.each([
    [{ enabled: false }, 'keeps the copilot off on every site'],
    [{ allowOwnInstallations: false }, 'on this site'],
    [{ installations: [{ url: site.origin, enabled: false }] }, 'on this site'],
    [{ enabled: true, allowOwnProviders: 'no' }, 'allowOwnProviders'],
    [{ profiles: ['{'] }, 'profiles[0]: This is not JSON'],
    [{ installations: [{ url: 'console.test' }] }, 'installations[0].url'],
  ])('%j turns the copilot off and says why', async (policy, reason) => {
    await connect();
    expect(await turnedOffAt(site.id)).toBeUndefined();
    setPolicy(policy);
    await expect(runSettingsFor(site)).rejects.toMatchObject({
      cause: 'turned_off_by_policy',
      message: expect.stringContaining(reason),
    });
  });
});

test("no imported agent may take the name of an editor's tool, or of any other that the format has always had", async () => {
  const { importedAgentSchema } = await import('../../../lib/domain/agent-definition.ts');
  const names = BUILT_IN_TOOLS.map(({ name }) => name);
  const agent = { formatVersion: 1, name: 'Mine', instructions: 'Help.' };
  const isTaken = (name) =>
    importedAgentSchema(RESERVED_NAMES).safeParse({ ...agent, tools: [{ name, description: 'x', operationId: 'x' }] })
      .success;
  expect(names).toEqual(expect.arrayContaining(['add_step', 'read_form', 'navigate']));
  const newer = ['read_screen', 'diagnose', 'check_health', 'remember', 'schedule_question', 'watch', 'gather_shift'];
  expect(new Set([...names, 'my_tool'].filter(isTaken))).toEqual(new Set([...newer, 'my_tool']));
});
