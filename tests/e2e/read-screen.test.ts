import { afterAll, beforeAll, expect, test } from 'vitest';
import { followRun } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { panelIn } from '../support/panel.ts';
import { call } from '../support/scripted-model.ts';
import { serve } from '../support/serve.ts';

const SECRET = 'Zq8vLm2XpT4nRw7KbY1cHd9S';
const PAGE = `<!doctype html><html lang="en"><title>Builds</title>
<nav><a href="/builds">All builds</a></nav>
<h1>Build 7</h1><p id="age">Ended a minute ago</p>
<table><tr><th>Step<th>State<tr><td><div>compile</div><td><b>fail</b>ed</table>
<pre>cc main.c\nERROR: disk quota exceeded\nexport API_TOKEN=${SECRET}</pre>
<a href="/builds/7/artifacts">Artifacts</a>
<input type="password" value="unseen-1"><input type="hidden" value="unseen-2"><input name="token" value="unseen-3">
<p hidden>unseen-4</p><p style="visibility: hidden">unseen-5</p><p style="opacity: 0">unseen-6</p>
<p style="position: absolute; left: -9999px">unseen-7</p><p style="-webkit-text-security: disc">unseen-8</p>
<p style="font-size: 0">unseen-9</p><details><summary>More</summary><p>unseen-10</p>unseen-11</details>
<button role="tab" onclick="setTimeout(() => this.after('Report: 3 tests failed'), 300)">Tests</button>
<form method="post"><button role="tab">Wipe</button></form><button onclick="document.title = 'pressed'">Delete</button>
<ul><li><span onclick="this.after('Link step: out of memory')">build.log</span><li><a href="/wipe"><b>old.log</b></a></ul>
<div><template shadowrootmode="open"><p>Runner linux-2</p></template></div>`;

let site;
let copilot;
let panel;
function echo({ result }) {
  copilot.read = result;
  return 'Read.';
}
const ask = (decision, input = {}) => {
  copilot.read = undefined;
  copilot.model.play(call('read_screen', input), echo);
  return copilot.ask('Why did this fail?', decision);
};
beforeAll(async () => {
  site = await serve(({ url }, _body, response) =>
    response.writeHead(url.startsWith('/builds') || url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end(PAGE),
  );
  copilot = await startCopilot(`${site.url}/builds/7`);
  panel = panelIn(copilot.page);
});
afterAll(() => Promise.all([copilot?.close(), site?.close()]));

test('the first read asks, showing the text, and a rejection gives the model none of it', async () => {
  const { cards } = await ask('reject');
  expect(cards).toEqual([expect.stringContaining('ERROR: disk quota exceeded')]);
  expect(cards[0]).not.toContain(SECRET);
  copilot.model.play('Nothing.');
  await copilot.ask('What did you see?');
  expect(JSON.stringify(copilot.model.requests)).not.toContain('disk quota');
});

test('the model gets the text that was approved: what is visible, with tables as rows and no secret', async () => {
  expect((await ask()).status).toBe('waiting');
  expect(await panel.violations()).toEqual([]);
  await copilot.page.evaluate(() => document.querySelector('#age').replaceChildren('Ended later'));
  await followRun(copilot.page, null, 'approve');
  expect(copilot.read).toContain('# Build 7\nEnded a minute ago\nStep | State |\ncompile | failed |\ncc main.c\nERROR');
  expect(copilot.read).toContain('Runner linux-2');
  expect(copilot.read).not.toMatch(new RegExp(`unseen|All builds|${SECRET}`));
});

test('once it is allowed for good there is no card, and a long screen keeps its error within bounds', async () => {
  expect((await ask()).status).toBe('waiting');
  await panel.button('Always allow here').click();
  await expect.poll(() => copilot.read).toContain('Ended later');
  await expect.poll(panel.status).toBe('finished');
  await copilot.page.evaluate(() => {
    const lines = Array.from({ length: 9000 }, (_, n) => (n === 4000 ? 'ERROR: linker died' : `Compiled unit ${n}`));
    document.querySelector('pre').replaceChildren(lines.join('\n'));
  });
  expect((await ask('reject')).cards).toEqual([]);
  expect(copilot.read).toContain('ERROR: linker died');
  expect(copilot.read.length).toBeLessThan(8000);
});

test('a tab or a listed file is opened and read, but no link, no other button and no tab that submits a form', async () => {
  await ask('reject', { tab: 'tests' });
  expect(copilot.read).toContain('Report: 3 tests failed');
  await ask('reject', { file: 'build.log' });
  expect(copilot.read).toContain('Link step: out of memory');
  for (const input of [{ tab: 'Wipe' }, { tab: 'Delete' }, { file: 'old.log' }, { file: 'Delete' }]) {
    await ask('reject', input);
    expect(copilot.read).toContain('no such tab or file');
  }
  expect(await copilot.page.title()).toBe('Builds');
  expect(site.received.filter(({ method, url }) => method === 'POST' && url.startsWith('/builds'))).toEqual([]);
});
