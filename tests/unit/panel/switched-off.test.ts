import '../../support/fake-extension.ts';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blankInstallation } from '../../../lib/domain/installation.ts';
import { changeInstallation, saveInstallation } from '../../../lib/settings/installations.ts';
import { importProfile } from '../../../lib/settings/profiles.ts';
import { ConsoleNotice, ProblemNotice } from '../../../lib/ui/panel/problem-notice.tsx';
import { status } from '../../../lib/ui/panel/state/status.ts';
import { readTabState } from '../../../lib/ui/popup/this-tab.tsx';
import { panelStatus } from '../../../lib/worker/panel/status.ts';
import { tab } from '../../support/fake-extension.ts';
import { sendJson, serve } from '../../support/serve.ts';

vi.mock('../../../lib/ui/panel/state/draft.ts', () => ({ sending: { value: false } }));

vi.mock('../../../lib/ui/kit/use-settings.tsx', () => ({}));

const document = { openapi: '3.1.0', info: { title: 'Queue', version: '3.0' }, paths: { '/jobs': { get: {} } } };
const textsOf = (node) => (typeof node === 'string' ? node : [node?.props?.children ?? []].flat().flatMap(textsOf));

/** The notice's heading, message and buttons, on a console that serves `served` as its document. */
async function noticeOn(served, settings) {
  const site = await serve(({ url }, _body, response) =>
    served && url === '/own.json' ? sendJson(response, served) : sendJson(response, {}, url === '/' ? 200 : 404),
  );
  onTestFinished(site.close);
  tab.url = site.url;
  const installation = { ...blankInstallation(site.url), enabled: true, ...settings?.(site.url) };
  await saveInstallation(installation);
  status.value = await panelStatus({ tabId: tab.id, installationId: installation.id }, installation);
  return textsOf(ProblemNotice());
}

const listeners = new Set();
chrome.storage.onChanged.addListener = (listener) => listeners.add(listener);

test('with no API document the panel lacks only a model', async () => {
  expect((await noticeOn())[0]).toBe('The copilot needs a model');
  expect(status.value.owner.person).toBe('local');
});

test('a document that cannot be read is not called missing', async () => {
  const [heading, cause] = await noticeOn({ ...document, openapi: '4.0.0' }, (url) => ({
    documentUrl: `${url}/own.json`,
  }));
  expect([heading, cause]).toEqual(['The API cannot be used yet', expect.stringContaining('version 4.0.0')]);
});

test.each([
  [{}, []],
  [{ documentRefusal: 'It has too many aliases.' }, ['It has too many aliases.']],
  [{ documentFile: 'api.yaml' }, []],
])('of the document of %j the popup says %j', async (settings, said) => {
  const url = 'https://console.test';
  await saveInstallation({ ...blankInstallation(url), enabled: true, ...settings });
  const { lacks } = await readTabState(`${url}/jobs`);
  expect(lacks.filter(({ href }) => href.endsWith('/connection')).map(({ text }) => text)).toEqual(said);
});

test('on a version that the profile is not for, the panel stays on and says so until that is dismissed', async () => {
  const profile = { id: 'queue', name: 'Queue', document: { path: '/own.json', title: 'Queue' } };
  await importProfile(JSON.stringify({ formatVersion: 1, ...profile, versions: { below: '2' } }));
  await noticeOn(document, (url) => ({ profileId: 'queue', documentUrl: `${url}/own.json`, apiBase: url }));
  const { installation, problem, owner } = status.value;
  expect(owner).toBeDefined();
  expect(problem?.cause ?? 'no_model').toBe('no_model');
  expect(textsOf(ConsoleNotice())).toEqual([expect.stringMatching(/Queue 3\.0.*below 2/), 'Got it']);
  await changeInstallation(installation.id, { dismissedNotice: status.value.notice });
  status.value = await panelStatus({ tabId: tab.id, installationId: installation.id }, installation);
  expect(ConsoleNotice()).toBeNull();
});

test('turned off by the organization, the panel offers no settings', async () => {
  chrome.storage.managed.get = async () => ({ enabled: false });
  for (const listener of listeners) listener({}, 'managed');
  expect(await noticeOn()).toEqual(['Turned off by your organization', expect.any(String), 'Check again']);
});
