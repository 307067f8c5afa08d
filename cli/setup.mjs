// Runs on whatever Node the person has. It installs the packages, and with them the Node that npm scripts then use.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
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

// For a global install from git, npm links the package's place to this temporary clone, which it then deletes.
if (process.env.npm_config_global === 'true' && root.pathname.includes('/_cacache/')) {
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const place = join(process.env.npm_config_global_prefix, modules, 'studio-copilot');
  if (existsSync(place) && realpathSync(place) === realpathSync(root)) {
    unlinkSync(place);
    mkdirSync(place);
  }
}

// `npm pack` and a git install run no "pre" script, so they name a script for the installed Node to run.
if (process.argv.length > 2) {
  const node = fileURLToPath(new URL('node_modules/node/bin/node', root));
  process.exit(spawnSync(node, process.argv.slice(2), { stdio: 'inherit' }).status ?? 1);
}
