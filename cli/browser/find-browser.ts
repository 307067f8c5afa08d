import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { findProgram, runProgram } from '../programs.ts';

// Branded Chrome is left out: it ignores --load-extension.
const onPath = (): string | undefined => findProgram('chromium', 'chromium-browser');

/** The path of a Chromium, which is installed first if there is none. */
export async function findBrowser(): Promise<string> {
  const named = process.env.CHROMIUM_PATH;
  if (named && !existsSync(named)) throw new Error(`CHROMIUM_PATH is ${named}, and there is no such file.`);
  const present = named || onPath();
  if (present) return present;
  if (existsSync(chromium.executablePath())) return chromium.executablePath();

  console.error('Installing Chromium…');
  if (process.getuid?.() === 0 && findProgram('apt-get')) {
    await runProgram('apt-get', ['update', '-qq']);
    await runProgram('env', ['DEBIAN_FRONTEND=noninteractive', 'apt-get', 'install', '-y', '-qq', 'chromium']);
    return onPath() ?? 'chromium';
  }
  const playwright = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
  await runProgram(process.execPath, [join(playwright, 'cli.js'), 'install', 'chromium', '--no-shell']);
  return chromium.executablePath();
}
