import { mkdtempDisposable, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { consoleAddress, isOnConsole } from '../../../cli/browser/visit.ts';
import { modelFromEnvironment, runningModel } from '../../../cli/model/choose.ts';
import { convertToGguf } from '../../../cli/model/convert.ts';
import { download } from '../../../cli/model/download.ts';
import { sendJson, serve } from '../../support/serve.ts';

async function server(handle) {
  const started = await serve(handle);
  onTestFinished(started.close);
  return started;
}

async function folder() {
  const made = await mkdtempDisposable(join(tmpdir(), 'copilot-'));
  onTestFinished(() => made.remove());
  return made.path;
}

const listing = (...ids) =>
  server((_request, _body, response) => sendJson(response, { data: ids.map((id) => ({ id })) }));

test('the environment names the model, or its endpoint does', async () => {
  const { url } = await listing('nomic-embed-text', 'qwen3');
  expect(await modelFromEnvironment({ OPENAI_BASE_URL: `${url}/v1/` })).toEqual({
    baseUrl: `${url}/v1`,
    model: 'qwen3',
  });
  expect((await modelFromEnvironment({ OPENAI_BASE_URL: url, OPENAI_MODEL: 'mine' })).model).toBe('mine');
  expect(await modelFromEnvironment({})).toBeUndefined();
  await expect(modelFromEnvironment({ OPENAI_BASE_URL: 'gateway:4000' })).rejects.toThrow('must start with http');
});

test('the first local server that lists a chat model is taken', async () => {
  const other = await server((_request, _body, response) => response.end('<html>Some other app'));
  const [empty, ready] = [await listing(), await listing('llama')];
  expect(await runningModel([other.url, empty.url, ready.url])).toEqual({ baseUrl: ready.url, model: 'llama' });
});

test('an interrupted download goes on where it stopped, and happens once', async () => {
  const path = join(await folder(), 'model.gguf');
  await writeFile(`${path}.part`, 'abc');
  const hub = await server(({ headers }, _body, response) =>
    response.writeHead(206).end('abcdef'.slice(/\d+/.exec(headers.range)[0])),
  );
  await download(hub.url, path);
  await download(hub.url, path);
  expect([await readFile(path, 'utf8'), hub.received.length]).toEqual(['abcdef', 1]);
});

test("conversion joins shards, renames tensors, quantizes matrices and pairs each head's rotary rows", async () => {
  const path = await folder();
  async function writeShard(number, name, shape, values) {
    const index = JSON.stringify({ [name]: { shape, data_offsets: [0, 2 * values.length] } });
    const parts = [BigUint64Array.of(BigInt(index.length)).buffer, index, Uint16Array.from(values).buffer];
    const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
    await writeFile(join(path, `model-0000${number}-of-00002.safetensors`), bytes);
  }
  // As bfloat16, the rows hold 127, 254, 508 and 1016.
  const rows = [0x42fe, 0x437e, 0x43fe, 0x447e].flatMap((value) => Array(32).fill(value));
  await writeShard(1, 'model.layers.0.self_attn.q_proj.weight', [4, 32], rows);
  await writeShard(2, 'model.norm.weight', [1], [0x3fc0]);
  const counts = [
    'intermediate_size',
    'max_position_embeddings',
    'num_attention_heads',
    'num_key_value_heads',
    'num_hidden_layers',
    'bos_token_id',
    'eos_token_id',
  ];
  await writeFile(
    join(path, 'config.json'),
    JSON.stringify({ hidden_size: 4, ...Object.fromEntries(counts.map((name) => [name, 1])) }),
  );
  await writeFile(
    join(path, 'tokenizer.json'),
    JSON.stringify({ added_tokens: [{ id: 1, content: '<end>' }], model: { vocab: { a: 0 }, merges: [['a', 'a']] } }),
  );
  await convertToGguf(path, join(path, 'out.gguf'));

  const file = await readFile(join(path, 'out.gguf'));
  expect(file.toString('latin1')).toMatch(/^GGUF.*<end>.*a a.*blk\.0\.attn_q\.weight.*output_norm\.weight/s);
  const blocks = new DataView(Uint8Array.from(file.subarray(-128)).buffer);
  expect([0, 18, 36, 54].map((at) => blocks.getFloat16(at, true) * ((blocks.getUint8(at + 2) & 15) - 8))).toEqual([
    127, 508, 254, 1016,
  ]);
  expect(file.readFloatLE(file.length - 32)).toBe(1.5);
});

test('an address may be typed without its scheme', () => {
  expect(['localhost:8080/dags', 'airflow.test'].map((typed) => consoleAddress(typed).href)).toEqual([
    'http://localhost:8080/dags',
    'https://airflow.test/',
  ]);
  expect(() => consoleAddress('file:///notes')).toThrow('not an http or https address');
});

test("a sign-in provider's page is not taken for the console", () => {
  const on = (address) => isOnConsole(new URL(address), new URL('http://console.test/'));
  expect(['https://console.test/home', 'https://sso.test/', 'http://console.test:9000/'].map(on)).toEqual([
    true,
    false,
    false,
  ]);
});
