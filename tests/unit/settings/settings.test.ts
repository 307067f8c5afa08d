import '../../support/managed-storage.ts';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { blankInstallation, originsAwaitingConsent } from '../../../lib/domain/installation.ts';
import { BUILT_IN_INSTRUCTIONS } from '../../../lib/settings/built-in-instructions.ts';
import {
  importAgent,
  pickModel,
  publishInstructions,
  readCustomization,
  removeAgent,
  saveInstructions,
} from '../../../lib/settings/customization.ts';
import { awaitingFirstVisit, readInstallation, saveInstallation } from '../../../lib/settings/installations.ts';
import { turnedOffAt } from '../../../lib/settings/on-switch.ts';
import { readPolicy } from '../../../lib/settings/policy.ts';
import {
  connectModel,
  listProviders,
  readProviderSecrets,
  removeProvider,
  saveProvider,
} from '../../../lib/settings/providers.ts';
import { runSettingsFor } from '../../../lib/settings/run-settings.ts';
import { readSettings, saveSettings } from '../../../lib/settings/settings.ts';
import { database } from '../../../lib/store/database.ts';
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
    await importAgent(site.id, agentFile({ model: 'of-the-agent' }));
    expect(await runSettingsFor(site)).toMatchObject({ agent: 'on-call', model: 'of-the-agent' });
    await pickModel(site.id, { providerId: own.baseUrl, model: 'picked' });
    expect((await runSettingsFor(site)).model).toBe('picked');
    await pickModel(site.id, undefined);
    await removeAgent(site.id);
    expect(await runSettingsFor(site)).toMatchObject({ agent: 'studio-copilot', model: 'default' });
  });

  const [tool] = JSON.parse(agentText).tools;
  test.each([
    [{ tools: [{ ...tool, name: 'confirm_operation' }] }, /confirm_operation.* own tools/],
    [{ tools: [tool, tool] }, /Two tools are named .*failed_runs/],
    [{ tools: [{ ...tool, arguments: {} }] }, /\{\{project\}\} is not one/],
    [{ formatVersion: 2 }, /reads formatVersion 1/],
    [{ access: 'read' }, /access/],
  ])('a bad definition is refused by name and leaves the agent as it was: %#', async (change, message) => {
    await importAgent(site.id, agentFile());
    await expect(importAgent(site.id, agentFile({ ...change, name: 'other' }))).rejects.toThrow(message);
    expect((await readCustomization(site.id)).agent.name).toBe('on-call');
  });

  test('a definition saved with a byte-order mark and CRLF reads the same', async () => {
    await importAgent(site.id, new Blob([`\uFEFF${agentText.replaceAll('\n', '\r\n')}`]));
    expect((await readCustomization(site.id)).agent.tools).toHaveLength(2);
  });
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
    await importAgent(site.id, agentFile());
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
