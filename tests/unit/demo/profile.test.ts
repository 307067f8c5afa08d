import { afterAll, expect, test } from 'vitest';
import { ROLES } from '../../../demo/roles.ts';
import file from '../../../lib/profiles/consoles/sample-studio.json' with { type: 'json' };
import { ruleFor } from '../../../lib/profiles/rules.ts';
import { profileSchema } from '../../../lib/profiles/schema/profile.ts';
import { startTestStudio } from '../../support/studio.ts';

const studio = await startTestStudio({ ui: false });
afterAll(() => studio.close());

const profile = profileSchema.parse(file);
const { paths } = await (await fetch(`${studio.url}/openapi.json`)).json();
const routes = Object.entries(paths).flatMap(([path, item]) =>
  Object.keys(item).map((method) => `${method.toUpperCase()} ${path}`),
);
const rules = routes.map((route) => ({ route, ...ruleFor(profile, { route }) }));
const short = ({ route }) => route.replace('/api/projects/{projectId}', '');

test('every route that the profile calls or describes is in the document', () => {
  const named = [
    ...profile.screens.flatMap(({ operations = [] }) => operations),
    ...profile.operations.flatMap(({ reads = {}, undo }) => [...Object.values(reads), ...(undo ? [undo.call] : [])]),
  ];
  expect(named.map(({ route }) => route).filter((route) => !routes.includes(route))).toEqual([]);
});

test('every pattern of a rule matches an operation', () => {
  const idle = profile.operations
    .flatMap(({ match }) => match)
    .filter((match) => !routes.some((route) => ruleFor({ operations: [{ match, verb: 'x' }] }, { route }).verb));
  expect(idle).toEqual([]);
});

test('every offered operation has a title, and every write a sentence and a verb', () => {
  const offered = rules.filter(({ access }) => access !== 'hidden');
  const bare = offered.filter(
    ({ access, title, sentence, verb }) => !title || (access !== 'read' && !(sentence && verb)),
  );
  expect(bare.map(short)).toEqual([]);
});

test('only six writes are routine whatever their arguments', () => {
  expect(
    rules
      .filter(({ routine }) => routine)
      .map(short)
      .sort(),
  ).toEqual([
    'PATCH /skills/{skillId}',
    'POST /agents/{agentId}/stop',
    'POST /datasets',
    'POST /knowledge-bases',
    'POST /skills',
    'POST /training-runs/{trainingRunId}/cancel',
  ]);
});

test.each(ROLES)('the profile offers the role %s exactly what the server allows it', async (role) => {
  const cookie = await studio.cookie(role);
  const disagreements = [];
  for (const { route, roles = ROLES } of rules.filter(({ access }) => access !== 'hidden')) {
    const [method, path] = route.replace(/\{\w+\}/g, 'none').split(' ');
    const { status } = await fetch(studio.url + path, { method, headers: { cookie } });
    if ((status !== 403) !== roles.includes(role)) disagreements.push(`${route}: ${status}`);
  }
  expect(disagreements).toEqual([]);
});
