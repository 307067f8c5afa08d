import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { HOME } from '../paths.ts';
import { findProgram, runProgram } from '../programs.ts';
import { download } from './download.ts';

const FOLDER = join(HOME, 'llama');
const RELEASE = 'b9222';
const BUILDS: Record<string, string> = {
  'linux x64': 'ubuntu-x64.tar.gz',
  'linux arm64': 'ubuntu-arm64.tar.gz',
  'darwin x64': 'macos-x64.tar.gz',
  'darwin arm64': 'macos-arm64.tar.gz',
  'win32 x64': 'win-cpu-x64.zip',
};

async function install(): Promise<void> {
  console.error('Installing llama.cpp…');
  const conda = findProgram('micromamba', 'mamba', 'conda');
  if (conda) {
    const build = process.platform === 'darwin' ? 'llama.cpp' : 'llama.cpp=*=cpu*';
    return runProgram(conda, ['create', '-y', '-q', '-p', FOLDER, '--override-channels', '-c', 'conda-forge', build]);
  }
  const build = BUILDS[`${process.platform} ${process.arch}`];
  if (!build) throw new Error('llama.cpp has no build for this machine. Put llama-server on PATH.');
  const name = `llama-${RELEASE}-bin-${build}`;
  await download(`https://github.com/ggml-org/llama.cpp/releases/download/${RELEASE}/${name}`, join(HOME, name));
  await mkdir(FOLDER, { recursive: true });
  await runProgram('tar', ['-xf', join(HOME, name), '-C', FOLDER]);
}

/** One of llama.cpp's programs: from PATH, else installed from conda-forge, else from llama.cpp's own release. */
export async function llamaProgram(name: 'llama-server' | 'llama-quantize'): Promise<string> {
  const find = (): string | undefined =>
    findProgram(name) ?? globSync(`{,*/,*/bin/}${name}{,.exe}`, { cwd: FOLDER, absolute: true })[0];
  if (!find()) await install();
  const path = find();
  if (!path) throw new Error(`llama.cpp was installed in ${FOLDER}, but it has no ${name}.`);
  return path;
}
