import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { followRun, typeMessage, waitForPanel } from '../../cli/browser/panel.ts';
import { readTable } from '../../cli/browser/stored.ts';
import { startCopilot } from '../support/copilot.ts';
import { write } from '../support/scripted-model.ts';
import { FAILED_RUN, startTestStudio } from '../support/studio.ts';

let profile;
let studio;
let copilot;
beforeAll(async () => {
  profile = await mkdtempDisposable(join(tmpdir(), 'copilot-'));
  studio = await startTestStudio();
  copilot = await startCopilot(studio.url + FAILED_RUN, { signIn: studio.signIn, profilePath: profile.path });
});
afterAll(async () => {
  await copilot?.close();
  await studio?.close();
  await profile?.remove();
});

const never = () => new Promise(() => {});

test('instructions and the core tools take at most 1,000 tokens, and with every default tool under 1,400', async () => {
  copilot.model.play('Hello.');
  await copilot.ask('Hello');
  const [{ messages, tools }] = copilot.model.requests;
  const core = tools.filter((tool) => /_operations?$|^navigate$/.test(tool.function.name));
  const cost = (declared) => countTokens(messages[0].content) + countTokens(JSON.stringify(declared));
  expect(core).toHaveLength(5);
  expect(cost(core)).toBeLessThanOrEqual(1000);
  expect(cost(tools)).toBeLessThan(1400);
});

test('a model that refuses gives its cause, and the message is kept for Retry', async () => {
  copilot.model.play({ status: 401, error: 'Incorrect API key provided' });
  expect(await copilot.ask('Is anything late?')).toMatchObject({
    status: 'failed',
    reply: expect.stringMatching(/key/),
  });
  copilot.model.play(({ text }) => `You asked: ${text}`);
  const panel = await waitForPanel(copilot.page);
  const failedRun = await panel.locator('main').getAttribute('data-run-id');
  await panel.getByRole('button', { name: 'Retry' }).click();
  expect((await followRun(copilot.page, failedRun)).reply).toBe('You asked: Is anything late?');
});

test('a worker that is killed in mid-reply takes the run up again', async () => {
  copilot.model.play(({ text }) => (copilot.model.requests.length === 1 ? never() : `You asked: ${text}`));
  const before = await typeMessage(copilot.page, 'Still there?');
  await expect.poll(() => copilot.model.requests.length).toBe(1);
  await copilot.killWorker();
  expect(await followRun(copilot.page, before)).toMatchObject({ status: 'finished', reply: 'You asked: Still there?' });
});

test('a write whose answer died with the worker is shown as unknown, and is not sent again', async () => {
  studio.intercept(({ url }) => (url.endsWith('/stop') ? never() : undefined));
  const path = { projectId: 'production', agentId: 'customer-support-bot' };
  copilot.model.play(write('stopAgent', { parameters: { path } }), ({ result }) => result);
  const before = await typeMessage(copilot.page, 'Stop the support bot');
  await expect.poll(() => studio.writes().length).toBe(1);
  await copilot.killWorker();
  expect((await followRun(copilot.page, before)).reply).toContain('its outcome is unknown');
  expect(studio.writes()).toHaveLength(1);
});

test('a browser restart loses no sent message and leaves nothing spinning', async () => {
  copilot.model.play(({ text }) => (copilot.model.requests.length === 1 ? never() : `You asked: ${text}`));
  await typeMessage(copilot.page, 'After the restart?');
  await expect.poll(() => copilot.model.requests.length).toBe(1);
  await copilot.restartBrowser();
  await studio.signIn(copilot.page, 'owner', FAILED_RUN);
  const panel = await copilot.openFirstTab();
  await panel.getByText('You asked: After the restart?').waitFor();
  await expect
    .poll(async () => (await readTable(copilot.browser, 'conversations')).map(({ status }) => status))
    .toEqual(['finished']);
});
