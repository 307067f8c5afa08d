import { join } from 'node:path';
import { ROOT } from '../../../cli/paths.ts';

const CALLS = 'lib/connections/console/calls/prepare-call.ts';

/** A module, its stand-in in this folder, and where given, the one importer that gets the stand-in. */
const ALIASES = [
  ['lib/agent/screen-context.ts', 'no-screen-operations.ts'],
  ['lib/catalog/results/shape.ts', 'no-shaping.ts', CALLS],
  ['lib/connections/console/calls/console-effect.ts', 'no-repair.ts', CALLS],
  ['lib/openapi/resolve-route.ts', 'no-repair.ts', CALLS],
  ['lib/openapi/search.ts', 'no-repair.ts', CALLS],
];

/** Builds the extension with its aids to the model swapped out, and gives its folder. */
export async function buildBaseline() {
  const unused = new Set(ALIASES);
  const aliases = {
    name: 'baseline-aliases',
    enforce: 'pre',
    resolveId(source, importer) {
      // A stand-in imports the module that it stands in for.
      if (!importer || importer.startsWith(import.meta.dirname)) return undefined;
      const wanted = join(importer, '..', source);
      const alias = ALIASES.find(
        ([path, , only]) => wanted === join(ROOT, path) && (!only || importer === join(ROOT, only)),
      );
      unused.delete(alias);
      return alias && join(import.meta.dirname, alias[1]);
    },
  };
  console.error('Building the baseline…');
  const { build } = await import('wxt');
  const outDir = join(ROOT, '.output', 'baseline');
  const logger = { ...console, debug() {}, log() {}, info() {}, success() {}, fatal: console.error, level: 0 };
  await build({ root: ROOT, outDir, logger, vite: () => ({ plugins: [aliases] }) });
  // Otherwise a moved module would quietly turn the baseline into the product.
  if (unused.size > 0) throw new Error(`The baseline found nothing to swap for ${[...unused].map(([path]) => path)}.`);
  return join(outDir, 'chrome-mv3');
}
