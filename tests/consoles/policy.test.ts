import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { allowSite, enableConsole } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { askInPanel, openPanel } from '../../cli/browser/panel.ts';
import { EXTENSION_PATH } from '../../cli/paths.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { expectAccessible, openExtensionPage, openPopup, sees } from '../support/settings-pages.ts';

// The folder is machine-wide and needs root. The policy names this checkout's build alone, whose id comes from its path.
const digest = createHash('sha256').update(realpathSync(EXTENSION_PATH)).digest('hex').slice(0, 32);
const extensionId = digest.replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)));
const FOLDER = '/etc/chromium/policies/managed';
const FILE = `${FOLDER}/studio-copilot-test-${extensionId}.json`;
const example = JSON.parse(readFileSync('docs/examples/policy.json', 'utf8'))['3rdparty'].extensions.EXTENSION_ID;
const LOCK = 'Set by your organization';

let site;
let model;
let browser;
beforeAll(async () => {
  [site, model] = await Promise.all([startPlainConsole(), startScriptedModel()]);
});
afterEach(async () => {
  rmSync(FILE, { force: true });
  await browser?.context.close();
});
afterAll(() => Promise.all([site?.close(), model?.close()]));

async function openConsoleUnder(policy) {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(FILE, JSON.stringify({ '3rdparty': { extensions: { [extensionId]: policy } } }));
  browser = await launchBrowser({ loopbackOnly: true });
  await allowSite(browser, site.url);
  const page = await browser.context.newPage();
  await page.goto(`${site.url}/jobs`);
  return page;
}

test('the example policy gives a browser its gateway, instructions and consoles, and locks their fields', async () => {
  const page = await openConsoleUnder({
    ...example,
    providers: [{ ...example.providers[0], baseUrl: model.endpoint.baseUrl }],
    installations: [
      {
        ...example.installations[0],
        url: `${site.url}/jobs`,
        documentUrl: `${site.url}/openapi.json`,
        apiBase: site.url,
        instructions: 'Speak of jobs.',
      },
    ],
    profiles: [readFileSync('lib/profiles/consoles/prefect.json', 'utf8')],
  });
  await allowSite(browser, model.url);
  await enableConsole(browser, page);
  await openPanel(page);
  model.play('Through the gateway.');
  expect((await askInPanel(page, 'Hello')).reply).toBe('Through the gateway.');
  const [{ model: name, messages, tools }] = model.requests;
  expect(name).toBe('copilot-default');
  expect(messages[0].content).toContain(`${example.standingInstructions}\n\nSpeak of jobs.`);
  expect(tools.map((tool) => tool.function.name)).not.toContain('call_write_operation');
  expect(model.received.at(-1).headers).toMatchObject({
    authorization: `Bearer ${example.providers[0].apiKey}`,
    'x-team': 'data-platform',
  });

  const options = await openExtensionPage(browser, 'options.html');
  const installation = `installations/${encodeURIComponent(`${site.url}/jobs`)}`;
  for (const [address, label] of [
    ['general', 'Studio Copilot'],
    ['harness/instructions', 'Standing instructions'],
    ['harness/approvals', 'Prompt-injection guard'],
    [installation, 'Write mode'],
    ['profiles', 'Prefect'],
    ['models', 'Default model'],
  ]) {
    await options.goto(`chrome-extension://${extensionId}/options.html#/${address}`);
    const row = options.locator('.row', { hasText: label });
    await sees(row, LOCK);
    expect(await row.locator(':is(input, select, textarea, [role=switch]):enabled').count(), label).toBe(0);
  }
  expect(await options.getByRole('button', { name: /Add provider|Edit|Remove/ }).count()).toBe(0);
  expect(await options.content()).not.toContain(example.providers[0].apiKey);
  await expectAccessible(options, 'managed-models');
});

test('a mistyped value turns the copilot off and is named, instead of leaving the console open to writes', async () => {
  await openConsoleUnder({ installations: [{ url: site.url, writeMode: 'readonly' }] });
  const popup = await openPopup(browser, site.url);
  await sees(popup, 'installations[0].writeMode');
  expect(await popup.locator('button:not(.inbox *)').count()).toBe(0);
  const options = await openExtensionPage(browser, 'options.html#/general');
  await sees(options.getByRole('alert'), 'installations[0].writeMode');
  expect(await options.getByRole('switch').isChecked()).toBe(false);
  await expectAccessible(options, 'managed-error');
});
