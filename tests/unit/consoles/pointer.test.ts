import { expect, test } from 'vitest';
import { attach, fakePage, jobsDocument, serveRoutes } from '../../support/console-site.ts';

const { locate } = await import('../../../lib/connections/console/pointer.ts');
const { destinationOf } = await import('../../../lib/connections/screen.ts');
const { profileSchema } = await import('../../../lib/profiles/schema/profile.ts');

const identity = { person: 'operator', role: 'viewer', grants: ['Jobs'] };

async function start(path, profile) {
  const paths = { '/flow_runs/{id}': { get: {} }, '/policies/{name}': { get: {} } };
  const site = await serveRoutes({ '/openapi.json': jobsDocument({ paths }) });
  const page = fakePage(site.url + path, {
    links: [`${site.url}/jobs?mine=1`, `${site.url}/jobs`, `${site.url}/#/queues`],
  });
  const session = { ...(await (await attach(page)).open()), profile };
  const { pointer, project } = await locate(session, page, identity);
  return {
    site,
    pointer,
    project,
    go: (screen, open = {}) => destinationOf({ session, identity, page, project }, screen, open),
  };
}

test.each([
  ['/jobs/nightly%20backup/logs?secret=1', { job_id: 'nightly backup' }],
  ['/#/job/7', { job_id: '7' }],
  ['/ui/flow-runs/abc', { 'flow-runs.id': 'abc' }],
  ['/policy/strict', { 'policy.name': 'strict' }],
  ['/widgets/42', { 'widgets.id': '42' }],
  ['/jobs/new', {}],
])("with no profile, the ids in %s are matched to the document's resources", async (path, open) => {
  const { pointer } = await start(path);
  expect(pointer.open).toEqual(open);
  expect(JSON.stringify(pointer)).not.toContain('secret');
});

test('with no profile, the reads about what is open come with the pointer', async () => {
  const { pointer } = await start('/jobs/7');
  expect(pointer.tag).toBe('jobs');
  expect(pointer.operations).toEqual([
    'read GET /jobs/{job_id}: parameters {"path":{"job_id":"7"}}',
    'read GET /jobs/{job_id}/logs: parameters {"path":{"job_id":"7"}}',
  ]);
});

test("with no profile, navigate goes only where the page's own navigation does", async () => {
  const { site, pointer, go } = await start('/');
  expect(pointer.screens).toEqual(['/jobs', '/#/queues']);
  expect(await go('/#/queues')).toMatchObject({ url: `${site.url}/#/queues`, by: 'link' });
  await expect(go('/logout')).rejects.toThrow('The screens are /jobs, /#/queues.');
});

const screen = (id, path, rest) => ({ id, title: id, path: `/teams/:team${path}`, example: '/', ...rest });
const profile = profileSchema.parse({
  formatVersion: 1,
  id: 'jobs',
  name: 'Jobs',
  document: { path: '/openapi.json', title: 'Jobs' },
  project: { id: 'team', parameter: 'team' },
  screens: [
    screen('job', '/jobs/:job', { grant: 'Jobs', operations: [{ route: 'GET /jobs/{job_id}', use: 'job {{job}}' }] }),
    screen('keys', '/keys', { roles: ['admin'] }),
    screen('audit', '/audit', { grant: 'Audit' }),
  ],
});

test('screens that the person cannot open are left out, and refused with why', async () => {
  const { pointer, go } = await start('/teams/red/jobs/7', profile);
  expect(pointer.screens).toEqual(['job(job)']);
  await expect(go('keys')).rejects.toThrow('The role viewer cannot open keys: it needs admin.');
  await expect(go('audit')).rejects.toThrow('does not grant it "Audit"');
});

test('navigate stays in the open project', async () => {
  const { site, project, go } = await start('/teams/red/jobs/7', profile);
  expect(project).toBe('red');
  expect((await go('job', { job: '8' })).url).toBe(`${site.url}/teams/red/jobs/8`);
  await expect(go('job', { team: 'blue', job: '8' })).rejects.toThrow('stays in the project red');
});

test('an id in the address cannot add a line to the pointer', async () => {
  const { pointer } = await start('/teams/red/jobs/7%0Awrite%20everything', profile);
  expect(pointer.operations).toEqual(['read GET /jobs/{job_id}: job 7\\nwrite everything']);
});
