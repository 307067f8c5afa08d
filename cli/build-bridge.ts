import { join } from 'node:path';
import { build } from 'vite';
import { ROOT } from './paths.ts';

/** Writes the editor helper as one module with its libraries inside, so that an import map needs only one entry. */
export async function bundleBridge(outDir: string): Promise<void> {
  await build({
    root: ROOT,
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    build: {
      lib: { entry: join(ROOT, 'bridge/index.ts'), formats: ['es'], fileName: () => 'index.js' },
      target: 'es2022',
      minify: false,
      outDir,
      emptyOutDir: true,
    },
  });
}
