import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseProfile } from '../../../lib/profiles/parse-profile.ts';
import { addressWithQuery, idNames, linkPath, matchScreen, screenPath } from '../../../lib/profiles/screens.ts';
import { holdsAt, profileAt } from '../../../lib/profiles/versions.ts';

const FOLDER = 'lib/profiles/consoles';
const textOf = (name) => readFileSync(`${FOLDER}/${name}`, 'utf8');
const { screens: airflow } = parseProfile(textOf('airflow.json'));
const { screens: gitea } = parseProfile(textOf('gitea.json'));

describe.each(readdirSync(FOLDER))('%s', (name) => {
  const profile = parseProfile(textOf(name));

  test("each screen's example opens that screen, and its ids lead back to it", () => {
    for (const screen of profile.screens) {
      const version = screen.versions?.from ?? (screen.versions && profile.versions.from);
      const screens = profile.screens.filter((one) => holdsAt(one, version));
      const here = matchScreen(screens, addressWithQuery(`http://console${screen.example}`, ''));
      expect(here.screen).toBe(screen);
      expect(matchScreen(screens, screenPath(here))).toEqual(here);
    }
  });

  test('its screens and links name only ids that exist', () => {
    for (const screen of profile.screens) {
      const used = (screen.operations ?? []).flatMap(({ use }) => [...use.matchAll(/\{\{(\w+)\}\}/g)]);
      expect(idNames(screen)).toEqual(expect.arrayContaining(used.map(([, id]) => id)));
    }
    const linked = profile.operations.flatMap(({ links = {} }) => Object.values(links));
    expect(profile.screens.flatMap(idNames)).toEqual(expect.arrayContaining(linked));
  });

  test('saved with a BOM, CRLF and tabs, it is the same profile', () => {
    const saved = `\uFEFF${textOf(name).replaceAll('\n', '\r\n').replace(/^ +/gm, '\t')}`;
    expect(parseProfile(saved)).toEqual(profile);
  });
});

const minimal = { formatVersion: 1, id: 'jobs', name: 'Jobs', document: { path: '/openapi.json', title: 'Jobs' } };
const job = { id: 'job', title: 'Job', path: '/jobs/:jobId', example: '/jobs/7' };

test.each([
  [{ operations: [{ match: 'GET /a', access: 'never' }] }, 'operations[0].access'],
  [{ operations: [{ match: 'GET /a', acess: 'read' }] }, 'operations[0]: There is no field "acess".'],
  [{ operations: [{ match: 'GET /a', when: [{ if: 'body.a >' }] }] }, 'operations[0].when[0].if'],
  [{ operations: [{ match: 'GET /a', sentence: 'Delete {{target.}}.' }] }, 'operations[0].sentence'],
  [{ operations: [{ match: 'GET /a', when: [{ if: '!body.a' }] }] }, 'write !(body.a)'],
  [{ operations: [{ match: 'GET /a', sentence: 'Delete {{target.name}.' }] }, 'sentence: a {{ has no }}'],
  [{ screens: [{ ...job, example: '/runs/7' }] }, 'screens[0].example'],
  [{ screens: [job, { id: 'new', title: 'New', path: '/jobs/new', example: '/jobs/new' }] }, 'first match wins'],
  [{ screens: [job], project: { id: 'teamId', parameter: 'team' } }, 'project.id'],
  [{ identity: { path: '.elsewhere.test/me' } }, 'identity.path'],
  [{ apiBase: '.elsewhere.test' }, 'apiBase'],
  [{ routes: { '/runs': {} } }, 'routes'],
  [{ routes: { 'GET /runs': { required: ['id'] } } }, '"id" is in neither'],
  [{ document: undefined, apiBase: '/api' }, 'whole path'],
  [{ detect: { path: '/info', if: 'a ==' } }, 'detect.if'],
  [{ formatVersion: 2 }, 'formatVersion'],
])('a profile with %j is refused, naming %s', (fault, named) => {
  expect(() => parseProfile(JSON.stringify({ ...minimal, ...fault }))).toThrow(named);
});

test('a file that is not JSON is refused with the place of the fault', () => {
  expect(() => parseProfile('{\n"id": "a",\n}')).toThrow(/not JSON.*line 3/);
});

test('ids keep their plus signs, colons and stray percent signs', () => {
  const open = (run) => matchScreen(airflow, `/dags/a/runs/${run}`).open.dag_run_id;
  expect(open('manual__00:00+00:00')).toBe('manual__00:00+00:00');
  expect(open('manual__00%3A00%2B00%3A00')).toBe('manual__00:00+00:00');
  expect(open('100%&x')).toBe('100%&x');
});

describe('a screen with a query', () => {
  const run = { id: 'run', path: '/jobs/:job?run=:run_id', filters: ['state'] };
  const screens = [run, { id: 'job', path: '/jobs/:job' }, { id: 'list', path: '/#/list', filters: ['state'] }];
  const at = (address) => {
    const { screen, open } = matchScreen(screens, addressWithQuery(`http://console/app${address}`, '/app'));
    return [screen.id, open];
  };

  test.each([
    ['/jobs/a?code=x&run=1%2B2%3F&state=failed', ['run', { job: 'a', run_id: '1+2?', state: 'failed' }]],
    ['/jobs/a?run=&state=failed', ['job', { job: 'a' }]],
    [`/jobs/a?run=1&state=${'x'.repeat(300)}`, ['run', { job: 'a', run_id: '1' }]],
    ['/?state=old#/list?state=new', ['list', { state: 'new' }]],
  ])('%s gives only what the screen names', (address, expected) => {
    expect(at(address)).toEqual(expected);
  });

  test('its ids and filters lead back to it', () => {
    const open = { job: 'a?b', run_id: '1+2&x=y', state: 'a "b"' };
    expect(at(screenPath({ screen: run, open }))).toEqual(['run', open]);
    expect(linkPath(screens, 'run_id', { job: 'a', run_id: '7' })).toBe('/jobs/a?run=7');
  });
});

test('no id leads out of its screen', () => {
  const screen = gitea.find(({ id }) => id === 'file');
  const open = { owner: 'a', repo: 'b/c?d', branch: 'main', filepath: 'docs/x y.md' };
  expect(screenPath({ screen, open })).toBe('/a/b%2Fc%3Fd/src/branch/main/docs/x%20y.md');
  expect(() => screenPath({ screen, open: { ...open, filepath: '../../x' } })).toThrow('needs open.filepath');
});

test('an id links to the deepest screen that the known ids fill', () => {
  expect(linkPath(airflow, 'task_id', { dag_id: 'a', dag_run_id: 'r', task_id: 't' })).toBe('/dags/a/runs/r/tasks/t');
  expect(linkPath(airflow, 'task_id', { dag_id: 'a', task_id: 't' })).toBe('/dags/a/tasks/t');
  expect(linkPath(airflow, 'dag_run_id', { dag_run_id: 'r' })).toBeUndefined();
});

test.each([
  ['1.25.5', { run_number: '12' }],
  ['1.26.0', { run: '12' }],
])("on Gitea %s the number in an Actions run's address is %j", (version, ids) => {
  const { screens } = profileAt(parseProfile(textOf('gitea.json')), version);
  expect(matchScreen(screens, '/a/b/actions/runs/12/jobs/3').open).toEqual({ owner: 'a', repo: 'b', ...ids });
});

test('the examples in the guide are a valid profile', () => {
  const guide = readFileSync('docs/guides/profiles.md', 'utf8');
  const [profile, rule] = [...guide.matchAll(/```json\n(.+?)\n```\n/gs)].map(([, text]) => JSON.parse(text));
  expect(parseProfile(JSON.stringify({ ...profile, operations: [...profile.operations, rule] })).id).toBe('jobs');
});
