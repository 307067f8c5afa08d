import { createWriteStream, existsSync, statSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Presets, SingleBar } from 'cli-progress';

const MEGABYTE = 1e6;

/** Fetches a file once, with a progress bar. An interrupted download goes on from where it stopped. */
export async function download(url: string, path: string): Promise<void> {
  if (existsSync(path)) return;
  const partPath = `${path}.part`;
  const had = statSync(partPath, { throwIfNoEntry: false })?.size ?? 0;
  const response = await fetch(url, { headers: had > 0 ? { range: `bytes=${had}-` } : {} });
  if (!response.ok || !response.body) throw new Error(`${new URL(url).host} answered ${response.status}`);

  let received = response.status === 206 ? had : 0;
  const total = received + Number(response.headers.get('content-length'));
  const format = `${basename(path)} {bar} {value}/{total} MB`;
  const bar = new SingleBar({ format, noTTYOutput: true, notTTYSchedule: 10_000 }, Presets.shades_classic);
  await mkdir(dirname(path), { recursive: true });
  const file = createWriteStream(partPath, { flags: received > 0 ? 'a' : 'w' });
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      received += chunk.length;
      bar.update(Math.ceil(received / MEGABYTE));
      yield chunk;
    }
  }
  bar.start(Math.ceil(total / MEGABYTE), 0);
  await pipeline(counted(response.body), file).finally(() => bar.stop());
  await rename(partPath, path);
}
