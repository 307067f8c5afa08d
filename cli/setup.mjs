// Runs on whatever Node the person has. It installs the packages, and with them the Node that npm scripts then use.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);
const changedAt = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing packages…');
  // The flags undo those that `npm install --global` and `npm pack --dry-run` hand down.
  const install = spawnSync('npm ci --prefix . --global=false --dry-run=false --include=dev --loglevel=error', {
    cwd: fileURLToPath(root),
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  if (install.status !== 0) process.exit(1);
}

// `npm pack` and a git install run no "pre" script, so they name a script for the installed Node to run.
if (process.argv.length > 2) {
  const node = fileURLToPath(new URL('node_modules/node/bin/node', root));
  process.exit(spawnSync(node, process.argv.slice(2), { stdio: 'inherit' }).status ?? 1);
}
