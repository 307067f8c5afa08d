import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const isOnPath = (command) => spawnSync(command, ['--version']).status === 0;

function install(prefix, { name, conda, pypi }) {
  const run = (command, ...args) => {
    if (spawnSync(command, args, { stdio: ['ignore', 2, 2] }).status === 0) return;
    rmSync(prefix, { recursive: true, force: true });
    throw new Error(`Installing ${name} failed at: ${command} ${args.join(' ')}`);
  };
  if (isOnPath('micromamba')) return run('micromamba', 'create', '-qy', '-p', prefix, '-c', 'conda-forge', ...conda);
  if (!pypi || !isOnPath('python3')) {
    throw new Error(`${name} is not installed. Put micromamba on PATH, or the program at ${prefix}/bin/${name}.`);
  }
  run('python3', '-m', 'venv', prefix);
  run(join(prefix, 'bin/pip'), 'install', '--quiet', ...pypi);
}

/** The path of a console's program, which is installed the first time that it is needed. */
export function installed(packages) {
  const prefix = join(homedir(), '.cache/studio-copilot', packages.name);
  const program = join(prefix, 'bin', packages.name);
  if (!existsSync(program)) install(prefix, packages);
  return program;
}
