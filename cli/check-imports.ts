// The order of the folders in lib/, which `npm run lint` enforces. Biome forbids cycles between files.
import { globSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { parseSync } from 'vite';

/** A folder imports only from those before it. */
const ORDER = [
  'domain',
  'catalog',
  'openapi',
  'graphql',
  'profiles',
  'model',
  'store',
  'settings',
  'connections',
  'gate',
  'agent',
  'workspace',
  'long-work',
  'tools',
  'worker',
  'ui',
  'page',
];

/** Folders that import less than the order allows. */
const IMPORTS_ONLY: Record<string, string[]> = {
  ui: ['domain', 'profiles', 'settings', 'store/reads.ts', 'store/history.ts', 'store/files.ts', 'store/shift.ts'],
  page: ['domain'],
};

/** Folders that only these others may import. */
const IMPORTED_ONLY_BY: Record<string, string[]> = {
  // An HTTP-shaped operation stays within the OpenAPI connection, and so does whatever holds one.
  openapi: ['connections/console'],
  graphql: ['connections/console'],
  'connections/console/graphql': ['connections/console'],
  'connections/console/calls': ['connections/console'],
  'connections/console/session.ts': ['connections/console'],
  'connections/console/catalog-cache.ts': ['connections/console'],
  'connections/console/coverage.ts': ['connections/console'],
};

/** Page code loads with every page of a console, so it stays small. */
const TOO_LARGE_FOR_PAGES = ['zod', 'wxt/browser'];

const isIn = (path: string, places: string[]): boolean =>
  places.some((place) => `${path}/`.startsWith(`lib/${place}/`));
const folderOf = (path: string): string | undefined => /^lib\/([^/]+)/.exec(path)?.[1];

/** Why `file` may not import `specifier`, if it may not. */
export function objectionTo(file: string, specifier: string): string | undefined {
  const folder = folderOf(file);
  if (folder === 'page' && TOO_LARGE_FOR_PAGES.includes(specifier)) return 'it is too large for page code';
  if (!specifier.startsWith('.')) return undefined;
  const target = posix.join(posix.dirname(file), specifier);
  for (const [place, importers] of Object.entries(IMPORTED_ONLY_BY)) {
    if (isIn(target, [place]) && !isIn(file, [place, ...importers])) return `it is only for ${importers.join(', ')}`;
  }
  if (!folder || isIn(target, [folder]) || target.startsWith('bridge/')) return undefined;
  if (!ORDER.includes(folder)) return `${folder} has no place in the order`;
  const allowed = IMPORTS_ONLY[folder] ?? ORDER.slice(0, ORDER.indexOf(folder));
  return isIn(target, allowed) ? undefined : `${folder} imports only ${allowed.join(', ') || 'itself'}`;
}

export function importsOf(file: string, source: string): string[] {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  return [
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) => entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? [])),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => source.slice(start + 1, end - 1)),
  ];
}

if (import.meta.main) {
  for (const path of globSync('{lib,cli,entrypoints}/**/*.{ts,tsx}')) {
    const file = path.replaceAll('\\', '/');
    for (const specifier of importsOf(file, readFileSync(file, 'utf8'))) {
      const objection = objectionTo(file, specifier);
      if (!objection) continue;
      console.error(`${file} may not import ${specifier}: ${objection}. See cli/check-imports.ts.`);
      process.exitCode = 1;
    }
  }
}
