import { expect, test } from 'vitest';
import { importsOf, objectionTo } from '../../../cli/check-imports.ts';

test.each([
  ['lib/gate/gate.ts', '../domain/effect.ts'],
  ['lib/gate/rules/one.ts', '../gate.ts'],
  ['lib/ui/panel/app.tsx', '../../store/reads.ts'],
  ['lib/page/bridge/start.ts', '../../../bridge/protocol.ts'],
  ['lib/domain/zod.ts', 'zod'],
  ['entrypoints/background.ts', '../lib/worker/start.ts'],
])('%s may import %s', (file, specifier) => {
  expect(objectionTo(file, specifier)).toBeUndefined();
});

test.each([
  ['lib/domain/effect.ts', '../gate/gate.ts'],
  ['lib/worker/start.ts', '../../cli/paths.ts'],
  ['lib/ui/panel/app.tsx', '../../gate/gate.ts'],
  ['lib/ui/panel/app.tsx', '../../store/database.ts'],
  ['lib/ui/panel/app.tsx', '../../store/writes/files.ts'],
  ['lib/page/dock.ts', '../settings/settings.ts'],
  ['lib/page/dock.ts', 'zod'],
  ['lib/unlisted/one.ts', '../domain/effect.ts'],
])('%s may not import %s', (file, specifier) => {
  expect(objectionTo(file, specifier)).toBeDefined();
});

test('types, re-exports and imports that load later all count', () => {
  const source = `// “é”\nimport type { A } from './a.ts'; export { b } from './b.ts'; const c = <p>{import('./c.ts')}</p>;`;
  expect(importsOf('one.tsx', source)).toEqual(['./a.ts', './b.ts', './c.ts']);
});
