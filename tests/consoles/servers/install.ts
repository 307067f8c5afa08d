import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const isOnPath = (command) => spawnSync(command, ['--version']).status === 0;

function install(prefix, { name, conda, pypi, without = [] }) {
  const run = (command, ...args) => {
    if (spawnSync(command, args, { stdio: ['ignore', 2, 2] }).status === 0) return;
    throw new Error(`Installing ${name} failed at: ${command} ${args.join(' ')}`);
  };
  if (conda && isOnPath('micromamba')) {
    return run('micromamba', 'create', '-qy', '-p', prefix, '-c', 'conda-forge', ...conda);
  }
  if (!pypi || !isOnPath('python3')) {
    throw new Error(`${name} is not installed. Put ${pypi ? 'python3' : 'micromamba'} on PATH.`);
  }
  const python = join(prefix, 'bin/python');
  run('python3', '-m', 'venv', prefix);
  const excluded = join(prefix, 'excluded.txt');
  writeFileSync(excluded, without.join('\n'));
  const options = ['--quiet', '--compile-bytecode', '--python', python, '--excludes', excluded];
  // uv takes seconds where pip takes minutes. It does not compile unless told, and every start would then pay for that.
  run(python, '-m', 'pip', 'install', '--quiet', 'uv');
  run(python, '-m', 'uv', 'pip', 'install', ...options, ...pypi);
}

/** The path of a console's program, which is installed the first time that it is needed. */
export function installed(packages) {
  const prefix = join(homedir(), '.cache/studio-copilot', `${packages.name}-${packages.version}`);
  const complete = join(prefix, '.complete');
  if (!existsSync(complete)) {
    rmSync(prefix, { recursive: true, force: true });
    install(prefix, packages);
    writeFileSync(complete, '');
  }
  return join(prefix, 'bin', packages.name);
}
