import { afterAll, beforeAll, expect, test } from 'vitest';
import { startCopilot } from '../support/copilot.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { read, write } from '../support/scripted-model.ts';

let site;
let copilot;
beforeAll(async () => {
  site = await startPlainConsole();
  copilot = await startCopilot(`${site.url}/jobs`);
});
afterAll(async () => {
  await copilot?.close();
  await site?.close();
});

const deleteBackup = write('deleteJob', { parameters: { path: { id: 'backup' } } });

test('a console with no profile is read as the signed-in person', async () => {
  copilot.model.play(read('GET /api/jobs'), ({ result }) => /\w+ is late/.exec(result)[0]);
  expect(await copilot.ask('Which job is late?')).toEqual({
    status: 'finished',
    reply: 'backup is late',
    cards: [],
    receipts: [],
  });
});

test('a read that redirects to its own path with a slash is answered', async () => {
  copilot.model.play(read('GET /api/queues'), ({ result }) => result);
  expect((await copilot.ask('Which queues are there?')).reply).toContain('overnight');
});

test('a rejected write is not sent and ends the run', async () => {
  copilot.model.play(deleteBackup, 'Deleted.');
  expect((await copilot.ask('Delete backup', 'reject')).status).toBe('cancelled');
  expect(site.jobs.has('backup')).toBe(true);
  expect(copilot.model.requests).toHaveLength(1);
});

test('an approved write is sent once', async () => {
  copilot.model.play(deleteBackup, 'Deleted.');
  expect((await copilot.ask('Delete backup', 'approve')).status).toBe('finished');
  expect(site.received.filter(({ method }) => method === 'DELETE')).toHaveLength(1);
  expect(site.jobs.has('backup')).toBe(false);
});

test('a session cookie with an unusual name does not reach the model when the console repeats it', async () => {
  const [secret, readable] = ['q8w7e6r5t4y3u2i1o0p9', 'the-last-project-opened'];
  await copilot.browser.context.addCookies([
    { url: site.url, name: 'zork', value: secret, httpOnly: true },
    { url: site.url, name: 'recent', value: readable },
  ]);
  site.jobs.set('echo', { id: 'echo', state: `saw ${secret} in ${readable}` });
  copilot.model.play(read('GET /api/jobs/echo'), ({ result }) => result);
  expect((await copilot.ask('How is echo?')).reply).toContain(`saw [redacted] in ${readable}`);
});
