import { globSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { UI_PATH } from './app.ts';

const DEMO_PATH = fileURLToPath(new URL('.', import.meta.url));

function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Bundles the UI, unless the bundle is newer than every source. */
export async function buildStudio(): Promise<void> {
  const builtAt = changedAt(`${UI_PATH}index.html`);
  if (
    globSync(['**/*.*', '../bridge/*.ts'], { cwd: DEMO_PATH }).every(
      (source) => changedAt(DEMO_PATH + source) < builtAt,
    )
  )
    return;
  const { build } = await import('vite');
  await build({
    root: `${DEMO_PATH}ui`,
    configFile: false,
    logLevel: 'error',
    oxc: { jsx: { importSource: 'preact', development: false } },
    build: { outDir: UI_PATH, emptyOutDir: true },
  });
}

if (import.meta.main) await buildStudio();
