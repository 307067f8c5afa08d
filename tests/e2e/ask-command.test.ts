import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startPlainConsole } from '../support/plain-console.ts';
import { call, read, startScriptedModel, write } from '../support/scripted-model.ts';
import { FAILED_RUN, startTestStudio } from '../support/studio.ts';

test('ask types each message into the real panel, rejects cards, and prints the turns', async ({ onTestFinished }) => {
  const [site, model] = await Promise.all([startPlainConsole(), startScriptedModel()]);
  onTestFinished(() => Promise.all([site.close(), model.close()]));
  const parameters = { path: { id: 'report' } };
  model.play(
    ({ text }) => (text.startsWith('Delete') ? write('deleteJob', { parameters }) : read('getJob', { parameters })),
    ({ result }) => /report is \w+/.exec(result)[0],
  );
  const env = { ...process.env, OPENAI_BASE_URL: model.endpoint.baseUrl, OPENAI_MODEL: 'scripted' };
  const args = ['cli/main.ts', 'ask', '--loopback', '--url', `${site.url}/jobs`, 'Delete the report', 'How is it?'];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env });
  expect(JSON.parse(stdout)).toEqual({
    url: `${site.url}/jobs`,
    turns: [
      {
        status: 'cancelled',
        reply: expect.any(String),
        cards: [expect.stringContaining('report')],
        receipts: [{ outcome: 'rejected', text: expect.stringMatching(/^Rejected: .*report/) }],
      },
      { status: 'finished', reply: 'report is late', cards: [], receipts: [] },
    ],
  });
});

test('ask prints what a diagnosis found, whatever the model makes of it', async ({ onTestFinished }) => {
  const [studio, model] = await Promise.all([startTestStudio(), startScriptedModel()]);
  onTestFinished(() => Promise.all([studio.close(), model.close()]));
  model.play(call('diagnose', {}), 'The network was down.');
  const env = { ...process.env, OPENAI_BASE_URL: model.endpoint.baseUrl, OPENAI_MODEL: 'scripted' };
  const url = `${studio.url}/sign-in?as=owner&next=${FAILED_RUN}`;
  const args = ['cli/main.ts', 'ask', '--loopback', '--url', url, 'What happened?'];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env });
  expect(JSON.parse(stdout).turns).toMatchObject([
    { reply: 'The network was down.', findings: [expect.stringMatching(/CHF.*Failed first/s)] },
  ]);
});

test('ask --attach adds files to the first message, and reports those that are refused', async ({ onTestFinished }) => {
  const [site, model] = await Promise.all([startPlainConsole(), startScriptedModel()]);
  const folder = await mkdtemp(join(tmpdir(), 'attach-'));
  onTestFinished(() => Promise.all([site.close(), model.close(), rm(folder, { recursive: true })]));
  await writeFile(join(folder, 'broken.json'), '{');
  await writeFile(join(folder, 'costs.csv'), 'city;cost\r\nKöln;1,5\r\nZürich;20\r\nSumme;21,5\r\n', 'latin1');
  const code = 'JSON.parse(readFile("costs.json")).map(({ city, cost }) => city + " " + cost).join(", ")';
  model.play(call('run_script', { code }), ({ result }) => result);
  const env = { ...process.env, OPENAI_BASE_URL: model.endpoint.baseUrl, OPENAI_MODEL: 'scripted' };
  const files = ['broken.json', 'missing.csv', 'costs.csv'].flatMap((name) => ['--attach', join(folder, name)]);
  const args = ['cli/main.ts', 'ask', '--loopback', '--url', `${site.url}/jobs`, ...files, 'What did it cost?'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env });
  expect(JSON.parse(stdout).turns).toMatchObject([{ status: 'finished', reply: 'Köln 1.5, Zürich 20' }]);
  expect(stderr).toMatch(/missing\.csv was not added: .*\nbroken\.json was not added: /);
  expect(model.requests[0].messages.at(-1).content).toContain('Left out as totals: row 4');
});
