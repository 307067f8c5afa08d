// Builds the extension and the sample Studio when their sources have changed, and with --package the command too.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { buildStudio } from '../demo/build.ts';
import { EXTENSION_PATH, ROOT } from './paths.ts';
import { runProgram } from './programs.ts';

function isStale(output: string, sources: string[]): boolean {
  const builtAt = statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return globSync(sources, { cwd: ROOT, absolute: true }).some((source) => statSync(source).mtimeMs >= builtAt);
}

if (
  isStale(join(EXTENSION_PATH, 'manifest.json'), [
    '{bridge,entrypoints,lib,public}/**',
    'wxt.config.ts',
    'package*.json',
  ])
) {
  console.error('Building the extension…');
  await runProgram(process.execPath, [join(ROOT, 'node_modules/wxt/bin/wxt.mjs'), 'build', '--level', 'error', ROOT]);
}
await buildStudio();

// Node strips no types inside node_modules, so the installed package runs a bundle.
if (process.argv.includes('--package')) {
  const { build } = await import('vite');
  await build({
    root: ROOT,
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: ['playwright-core'] },
    build: { ssr: 'cli/main.ts', outDir: 'dist', rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } } },
  });
  await (await import('./build-bridge.ts')).bundleBridge(join(ROOT, 'dist/bridge'));
  await runProgram(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', join(ROOT, 'bridge')]);
}
