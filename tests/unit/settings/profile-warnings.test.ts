import { expect, test } from 'vitest';
import { attach, fakePage, jobsDocument, serveRoutes } from '../../support/console-site.ts';

const { importProfile } = await import('../../../lib/settings/profiles.ts');
const { profileWarnings } = await import('../../../lib/connections/console/change-console.ts');

async function warningsOf(title, match) {
  const document = { path: '/openapi.json', title };
  const profile = { formatVersion: 1, id: 'own', name: 'Own', document, operations: [{ match, routine: true }] };
  return profileWarnings(await importProfile(JSON.stringify(profile)));
}

test("an imported profile is checked against its console's stored document, or said to be unchecked", async () => {
  const site = await serveRoutes({ '/openapi.json': jobsDocument(), '/jobs': [] });
  await (await attach(fakePage(`${site.url}/jobs`))).open();
  site.received.length = 0;
  expect(await warningsOf('jobs', 'GET /jobs')).toEqual([]);
  expect(await warningsOf('jobs', 'GET /jbos')).toEqual([
    expect.stringContaining('On Jobs, operations[0].match: "GET /jbos" fits no operation.'),
  ]);
  expect(await warningsOf('Queues', 'GET /jobs')).toEqual([expect.stringContaining('were not checked')]);
  expect(site.received).toEqual([]);
});
