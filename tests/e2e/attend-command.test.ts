import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { askWorker, inNewPage } from '../../cli/browser/extension.ts';
import { openHome } from '../../cli/home.ts';
import { call, read, startScriptedModel } from '../support/scripted-model.ts';
import { sendJson, serve } from '../support/serve.ts';

const TOKEN = 'page-token-4f9c2b7e1d8a6035';
const document = {
  openapi: '3.1.0',
  info: { title: 'Jobs', version: '1' },
  paths: { '/api/jobs': { get: { operationId: 'listJobs', responses: { 200: { description: 'OK' } } } } },
};

/** Only /sign-in signs in: with a cookie and a token, both of which would end with the browser. */
function answerAsConsole({ url, headers }, _body, response) {
  if (url === '/openapi.json') return sendJson(response, document);
  if (url === '/api/jobs') {
    const isSignedIn = headers.cookie?.includes('session=open') && headers.authorization === `Bearer ${TOKEN}`;
    return isSignedIn ? sendJson(response, [{ log: 'the disk is full' }]) : sendJson(response, {}, 401);
  }
  const signsIn = url === '/sign-in';
  response.writeHead(200, { 'content-type': 'text/html', ...(signsIn && { 'set-cookie': 'session=open; HttpOnly' }) });
  response.end(`<title>Jobs</title>${signsIn ? `<script>sessionStorage.access_token = "${TOKEN}"</script>` : ''}`);
}

let home, site, hook, earlier, later;
beforeAll(async () => {
  [home, site, hook, earlier, later] = await Promise.all([
    mkdtemp(join(tmpdir(), 'attend-')),
    serve(answerAsConsole),
    serve((_request, _body, response) => sendJson(response, {})),
    startScriptedModel(),
    startScriptedModel(),
  ]);
});
afterAll(() => Promise.all([rm(home, { recursive: true }), ...[site, hook, earlier, later].map((one) => one.close())]));

const envOf = (model) => ({ ...process.env, OPENAI_BASE_URL: model.endpoint.baseUrl, OPENAI_MODEL: 'scripted' });
const run = (model, ...args) => promisify(execFile)(process.execPath, ['cli/main.ts', ...args], { env: envOf(model) });
const refusalOf = (...args) => run(earlier, ...args).catch(({ code, stderr }) => `${code} ${stderr}`);

/** Runs in an extension page. Moves the schedules' next times, by name, so that the test need not wait for them. */
async function moveTimes(fromNow) {
  const opening = indexedDB.open('studio-copilot');
  await new Promise((resolve) => opening.addEventListener('success', resolve));
  const transaction = opening.result.transaction('duties', 'readwrite');
  transaction.objectStore('duties').openCursor().onsuccess = ({ target: { result: cursor } }) => {
    cursor?.update({ ...cursor.value, nextAt: Date.now() + fromNow[cursor.value.name] });
    cursor?.continue();
  };
  await new Promise((resolve) => transaction.addEventListener('complete', resolve));
}

test('bad flags and an empty folder are refused with the cause', async () => {
  const refusals = await Promise.all([
    refusalOf('ask', '--url', site.url, '--stay', 'soon', 'Hello'),
    refusalOf('attend', '--home', home),
    refusalOf('attend', '--import', 'package.json'),
    refusalOf('attend', '--stay', '5'),
  ]);
  expect(refusals).toEqual([
    expect.stringMatching(/^1 --stay takes 0 to 86400 seconds/),
    expect.stringMatching(/^1 There is nothing to run: .* holds no browser profile/),
    expect.stringMatching(/^1 Nothing was imported: this is not an export of schedules/),
    expect.stringMatching(/^1 Unknown option '--stay'/),
  ]);
});

test('attend runs what ask --home scheduled, with that sign-in and its own model, and stops on a signal', async (t) => {
  const question = { prompt: 'How are the jobs?', cron: '0 8 29 2 *' };
  earlier.play(({ text }) => call('schedule_question', { ...question, name: text }), 'Scheduled.');
  const flags = ['--loopback', '--home', home];
  const asked = await run(
    earlier,
    'ask',
    ...flags,
    '--approve',
    '--stay',
    '1',
    '--url',
    `${site.url}/sign-in`,
    'Missed',
  );
  expect(JSON.parse(asked.stdout).turns).toMatchObject([{ status: 'finished', reply: 'Scheduled.' }]);
  await run(earlier, 'ask', ...flags, '--approve', '--url', `${site.url}/jobs`, 'Coming');
  expect(JSON.stringify(earlier.requests.at(-1).messages)).not.toContain('Missed');

  const browser = await openHome(home, { loopbackOnly: true });
  try {
    expect(await refusalOf('attend', ...flags)).toMatch(/^1 The profile in .* is in use by another browser/);
    await inNewPage(browser, '/popup.html', async (popup) => {
      const change = { kind: 'sign_in', signIn: { kind: 'storage', area: 'session', key: 'access_token' } };
      await askWorker(popup, { type: 'change_console', installationId: site.url, change });
      await popup.evaluate(moveTimes, { Missed: -60_000, Coming: 15_000 });
    });
  } finally {
    await browser.context.close();
  }

  const file = join(home, 'schedules.json');
  const entry = { id: 'a', installation: site.url, duty: { kind: 'question', name: 'Moved', ...question } };
  await writeFile(file, JSON.stringify({ format: 'studio-copilot-schedules', formatVersion: 1, entries: [entry] }));
  earlier.play('This model is no longer the one.');
  later.play(read('listJobs'), ({ result }) => result);
  const env = { ...envOf(later), STUDIO_COPILOT_WEBHOOK: `${hook.url}/secret-path` };
  const attend = spawn('npm', ['run', '-s', 'attend', '--', ...flags, '--import', file], { env });
  t.onTestFinished(() => void attend.kill());
  const said = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) attend[name].on('data', (text) => (said[name] += text));

  const lines = () => (attend.exitCode === null ? said.stdout.trim().split('\n') : said);
  await expect
    .poll(lines, { timeout: 60_000 })
    .toEqual(['Missed', 'Coming'].map((one) => expect.stringMatching(`^\\d{4}-\\S+Z \\[.+\\] ${one}: Finished$`)));
  await expect
    .poll(() => hook.received.map(({ body }) => JSON.parse(body)))
    .toMatchObject(
      ['Missed', 'Coming'].map((one) => ({ event: 'finished', title: `${one}: Finished`, url: site.url })),
    );
  expect(earlier.requests).toEqual([]);
  expect(later.requests.at(-1).messages.at(-1).content).toContain('the disk is full');
  expect(said.stderr).toMatch(/Imported: "Moved".*Attending 3 schedules/s);
  expect(JSON.stringify([said, hook.received.map(({ body }) => body)])).not.toMatch(
    /disk is full|page-token|secret-path/,
  );

  attend.kill('SIGTERM');
  expect(await once(attend, 'close')).toEqual([0, null]);
  const { stdout: processes } = await promisify(execFile)('ps', ['-Aww', '-o', 'args']);
  expect(processes).not.toContain(home);
});
