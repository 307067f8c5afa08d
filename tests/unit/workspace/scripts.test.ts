import { expect, test } from 'vitest';
import { runJob } from '../../support/jobs-in-node.ts';

const files = [{ name: 'runs.json', content: new Blob(['[{"flow":"é✓"},{"flow":"b"}]']) }];
const run = (code, seconds) => runJob({ kind: 'script', code, files }, undefined, seconds);

test.each([
  ['JSON.parse(readFile("runs.json")).map((run) => run.flow)', '["é✓","b"]'],
  ['const total = 2; ({ total })', '{"total":2}'],
  ['const total = 2; return total * 2', '4'],
  ['Promise.resolve(1).then((n) => n + 1)', '2'],
  ['new Map([["a", new Set([1n])]])', '{"a":["1"]}'],
  ['[typeof fetch, typeof chrome, typeof require, typeof std].join()', 'undefined,undefined,undefined,undefined'],
])('the result of %s is %s', async (code, text) => {
  expect(await run(code)).toMatchObject({ status: 'done', text });
});

test('a script prints, and writes text or data', async () => {
  const { printed, written } = await run('console.log("rows", [1]); writeFile("my out.json", [{ a: 1 }])');
  expect([printed, written[0].name, await written[0].content.text()]).toEqual([
    'rows [1]\n',
    'my-out.json',
    '[{"a":1}]',
  ]);
});

test.each([
  ['readFile("flows.json")', /no file flows.json. The files are runs.json/],
  ['1;\nnull.x', /TypeError.*\n.*script:2/],
  ['const down = () => down() + 1; down()', /stack overflow/],
  ['JSON.parse("[".repeat(1e6))', /stack/],
  ['const all = []; for (;;) all.push(new Uint8Array(2 ** 24))', /ran out of its 256 MB/],
  ['for (let n = 0; ; n++) writeFile("f" + n, "x")', /may write 50 files/],
  ['new Promise(() => {})', /never settles/],
  ['const loop = {}; loop.loop = loop; loop', /circular/],
])('%s fails with its cause, and writes nothing', async (code, cause) => {
  const outcome = await run(`writeFile("kept.txt", "no"); ${code}`);
  expect(outcome).toMatchObject({ status: 'failed', text: expect.stringMatching(cause), written: [] });
});

test.each([
  'for (;;) {}',
  'for (;;) try { for (;;) {} } catch {}',
  'const again = () => Promise.resolve().then(again); again()',
])('%s is stopped', async (code) => {
  expect(await run(code, 0.05)).toMatchObject({ status: 'failed', text: expect.stringContaining('was stopped') });
});
