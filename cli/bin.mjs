#!/usr/bin/env node
// The installed command. On an older Node it fetches a recent one once, and runs on that.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const NODE = 24;
const main = new URL('../dist/main.js', import.meta.url);

if (Number.parseInt(process.versions.node, 10) >= NODE) {
  await import(main.href);
} else {
  const folder = join(process.env.STUDIO_COPILOT_HOME ?? join(homedir(), '.cache', 'studio-copilot'), 'node');
  const node = join(folder, 'node_modules', 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node');
  if (!existsSync(node)) {
    console.error(`Installing Node ${NODE} for Studio Copilot…`);
    mkdirSync(folder, { recursive: true });
    const manifest = { dependencies: { node: String(NODE) }, allowScripts: { node: true } };
    writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
    const { status } = spawnSync('npm install --prefix . --loglevel=error', {
      cwd: folder,
      shell: true,
      stdio: ['ignore', 2, 2],
    });
    if (status !== 0) process.exit(1);
  }
  const child = spawn(node, [fileURLToPath(main), ...process.argv.slice(2)], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
