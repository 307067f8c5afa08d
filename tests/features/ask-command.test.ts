import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startPlainConsole } from '../support/plain-console.ts';
import { read, startScriptedModel, write } from '../support/scripted-model.ts';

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
