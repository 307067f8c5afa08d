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
  process.exit(install.status ?? 1);
}
